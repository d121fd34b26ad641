package io.quorate.cli.store.catalog;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A log of every transaction above {@code after} and up to {@code last}. Segments may overlap, and then agree.
 *
 * @param minMillis the lowest stamp in it, which is not the first if a clock went back
 * @param fingerprint of the last transaction, by which a writer without the key can tell that a node has the same one
 * @param suffix how the object is packed
 */
public record Segment(
        History history, long after, long last, long minMillis, long maxMillis, int fingerprint, String suffix) {
    private static final String ZXID = "([0-7][0-9a-f]{15})-";
    private static final String MILLIS = "(-?[0-9]{1,18})-";
    private static final Pattern NAME =
            Pattern.compile("log-" + ZXID + ZXID + MILLIS + MILLIS + "([0-9a-f]{8})(\\.gz(?:\\.age)?)");

    static @Nullable Segment parse(History history, String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                ? new Segment(
                        history,
                        Long.parseLong(parts.group(1), 16),
                        Long.parseLong(parts.group(2), 16),
                        Long.parseLong(parts.group(3)),
                        Long.parseLong(parts.group(4)),
                        Integer.parseUnsignedInt(parts.group(5), 16),
                        parts.group(6))
                : null;
    }

    /** This and the one that comes straight after it, as one. */
    public Segment and(Segment next) {
        return new Segment(
                history,
                after,
                next.last,
                Math.min(minMillis, next.minMillis),
                Math.max(maxMillis, next.maxMillis),
                next.fingerprint,
                suffix);
    }

    public String key() {
        return String.format(
                Locale.ROOT,
                "%s/log-%016x-%016x-%d-%d-%08x%s",
                history.folder(),
                after,
                last,
                minMillis,
                maxMillis,
                fingerprint,
                suffix);
    }
}
