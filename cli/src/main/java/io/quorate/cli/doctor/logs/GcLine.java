package io.quorate.cli.doctor.logs;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A line of a GC log, split into its times and its text: {@code [time][uptime][level][tags] text} since Java 9, and
 * {@code time: uptime: text} before. Either time may be absent, but not both.
 *
 * @param unified whether it has the newer form, whose time is that of the end of a pause and not of its start
 */
record GcLine(@Nullable Stamp stamp, @Nullable Long uptimeMillis, boolean unified, String text) {
    private static final Pattern UPTIME = Pattern.compile("\\[ *(\\d{1,9})[.,](\\d{3})s *]|\\[ *(\\d{1,13})ms *]");
    private static final Pattern OLD_UPTIME = Pattern.compile("(\\d{1,9})[.,](\\d{3}): ");
    /** No JVM has been up for thirty years, so a larger count of milliseconds is a date. */
    private static final long EPOCH_MILLIS_FROM = 1_000_000_000_000L;

    static @Nullable GcLine parse(String line) {
        int from = line.startsWith("\uFEFF") ? 1 : 0;
        if (line.startsWith("[", from)) {
            return unified(line, from);
        }
        return from < line.length() && Character.isDigit(line.charAt(from)) ? old(line, from) : null;
    }

    private static @Nullable GcLine unified(String line, int from) {
        Stamp stamp = null;
        Long uptime = null;
        int at = from;
        for (int close = line.indexOf(']', at); line.startsWith("[", at) && close > 0; close = line.indexOf(']', at)) {
            Stamp found = Stamp.at(line, at + 1);
            Matcher elapsed = UPTIME.matcher(line).region(at, close + 1);
            if (found != null) {
                stamp = stamp == null ? found : stamp;
            } else if (elapsed.matches()) {
                long millis = elapsed.group(3) != null ? Long.parseLong(elapsed.group(3)) : millis(elapsed);
                if (millis < EPOCH_MILLIS_FROM) {
                    uptime = millis;
                } else if (stamp == null) {
                    stamp = new Stamp(millis, 0L, close);
                }
            }
            at = close + 1;
        }
        return stamp == null && uptime == null
                ? null
                : new GcLine(stamp, uptime, true, line.substring(at).strip());
    }

    private static @Nullable GcLine old(String line, int from) {
        Stamp stamp = Stamp.at(line, from);
        if (stamp != null && !line.startsWith(": ", stamp.end())) {
            return null;
        }
        int at = stamp == null ? from : stamp.end() + 2;
        Matcher elapsed = OLD_UPTIME.matcher(line).region(at, line.length());
        if (elapsed.lookingAt()) {
            return new GcLine(stamp, millis(elapsed), false, line.substring(elapsed.end()));
        }
        return stamp == null ? null : new GcLine(stamp, null, false, line.substring(at));
    }

    private static long millis(Matcher seconds) {
        return Long.parseLong(seconds.group(1)) * 1000 + Long.parseLong(seconds.group(2));
    }
}
