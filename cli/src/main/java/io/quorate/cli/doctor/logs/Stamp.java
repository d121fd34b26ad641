package io.quorate.cli.doctor.logs;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import org.jspecify.annotations.Nullable;

/**
 * A time in the ISO shapes that log4j, logback and the JVM print. It is read by position because a formatter would
 * take most of the time spent on a large log.
 *
 * @param localMillis the reading of the writer's wall clock, as though it were UTC
 * @param zoneMillis how far that is ahead of UTC, if the stamp says
 * @param end the offset of the first character after it
 */
record Stamp(long localMillis, @Nullable Long zoneMillis, int end) {
    private static final String SHAPE = "0000-00-00 00:00:00";

    static @Nullable Stamp at(String line, int from) {
        if (!fits(line, from, SHAPE)) {
            return null;
        }
        int year = number(line, from, 4);
        int month = number(line, from + 5, 2);
        int day = number(line, from + 8, 2);
        if (month < 1 || month > 12 || day < 1 || day > Month.of(month).length(Year.isLeap(year))) {
            return null;
        }
        long seconds = LocalDate.of(year, month, day).toEpochDay() * 86_400
                + number(line, from + 11, 2) * 3600L
                + number(line, from + 14, 2) * 60L
                + number(line, from + 17, 2);
        int end = from + SHAPE.length();
        long millis = seconds * 1000;
        if (fits(line, end, ",000") || fits(line, end, ".000")) {
            millis += number(line, end + 1, 3);
            end += 4;
            while (fits(line, end, "0")) {
                end++;
            }
        }
        return withZone(line, millis, end);
    }

    private static Stamp withZone(String line, long millis, int at) {
        if (line.startsWith("Z", at)) {
            return new Stamp(millis, 0L, at + 1);
        }
        int sign = line.startsWith("+", at) ? 1 : line.startsWith("-", at) ? -1 : 0;
        int minutesAt = fits(line, at + 1, "00:00") ? at + 4 : at + 3;
        if (sign == 0 || !fits(line, at + 1, "00") || !fits(line, minutesAt, "00")) {
            return new Stamp(millis, null, at);
        }
        long minutes = number(line, at + 1, 2) * 60L + number(line, minutesAt, 2);
        return new Stamp(millis, sign * minutes * 60_000, minutesAt + 2);
    }

    /** UTC if the stamp has a zone, and the local reading if not. */
    long millis() {
        return zoneMillis == null ? localMillis : localMillis - zoneMillis;
    }

    /** In {@code shape} a 0 is any digit, and a space may be a T. */
    private static boolean fits(String line, int from, String shape) {
        if (from + shape.length() > line.length()) {
            return false;
        }
        for (int i = 0; i < shape.length(); i++) {
            char wanted = shape.charAt(i);
            char found = line.charAt(from + i);
            if (wanted == '0' ? found < '0' || found > '9' : found != wanted && !(wanted == ' ' && found == 'T')) {
                return false;
            }
        }
        return true;
    }

    private static int number(String line, int from, int digits) {
        return Integer.parseInt(line, from, from + digits, 10);
    }
}
