package io.quorate.cli.store.catalog;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Lines of the nodes' session journals, as they were read up to a time. */
public record ClientNotes(long millis, int tag, String suffix) {
    private static final Pattern KEY = Pattern.compile("clients/([0-9]{1,18})-([0-9a-f]{8})(\\.gz(?:\\.age)?)");

    static @Nullable ClientNotes parse(String key) {
        Matcher parts = KEY.matcher(key);
        return parts.matches()
                ? new ClientNotes(
                        Long.parseLong(parts.group(1)), Integer.parseUnsignedInt(parts.group(2), 16), parts.group(3))
                : null;
    }

    public String key() {
        return String.format(Locale.ROOT, "clients/%d-%08x%s", millis, tag, suffix);
    }
}
