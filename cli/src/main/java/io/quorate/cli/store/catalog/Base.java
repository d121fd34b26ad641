package io.quorate.cli.store.catalog;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot that is exact at its zxid.
 *
 * @param millis a time at which it had been taken
 * @param suffix how the object is packed
 */
public record Base(History history, long zxid, long millis, String suffix) {
    private static final Pattern NAME = Pattern.compile("snapshot-([0-7][0-9a-f]{15})-([0-9]{1,18})(\\.gz(?:\\.age)?)");

    static @Nullable Base parse(History history, String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                ? new Base(history, Long.parseLong(parts.group(1), 16), Long.parseLong(parts.group(2)), parts.group(3))
                : null;
    }

    public String key() {
        return String.format(Locale.ROOT, "%s/snapshot-%016x-%d%s", history.folder(), zxid, millis, suffix);
    }
}
