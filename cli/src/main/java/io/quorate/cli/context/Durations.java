package io.quorate.cli.context;

import io.quorate.cli.output.CliException;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as operators type them: {@code 500ms}, {@code 15s}, {@code 1.5h}, {@code 1m30s}; seconds if bare. */
public final class Durations {
    private static final Pattern TERM = Pattern.compile("\\G\\s*([0-9]{1,9}(?:\\.[0-9]{1,9})?)\\s*(ms|s|m|h|d|$)");
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private Durations() {}

    public static Duration parse(String text) {
        String terms = text.strip().toLowerCase(Locale.ROOT);
        Matcher term = TERM.matcher(terms);
        double millis = 0;
        int end = 0;
        while (term.find()) {
            millis += Double.parseDouble(term.group(1)) * unitMillis(term.group(2));
            end = term.end();
        }
        if (end == 0 || end < terms.length() || millis > LONGEST.toMillis()) {
            throw CliException.usage("'" + text + "' is not a length of time such as 500ms, 15s, 5m or 2h");
        }
        return Duration.ofMillis(Math.round(millis));
    }

    private static long unitMillis(String unit) {
        return switch (unit) {
            case "ms" -> 1;
            case "m" -> 60_000;
            case "h" -> 3_600_000;
            case "d" -> 86_400_000;
            default -> 1000;
        };
    }
}
