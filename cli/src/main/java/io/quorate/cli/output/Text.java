package io.quorate.cli.output;

import java.time.Duration;
import java.util.Collection;
import java.util.Locale;
import java.util.StringJoiner;

/** Values as people read them. */
public final class Text {
    private Text() {}

    /** Spells out whatever could move the cursor, break the line or reorder text in a terminal. */
    public static String safe(String text) {
        int plain = 0;
        while (plain < text.length() && !unsafe(text.charAt(plain))) {
            plain++;
        }
        if (plain == text.length()) {
            return text;
        }
        StringBuilder escaped = new StringBuilder(text.length() + 16).append(text, 0, plain);
        for (int i = plain; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '\n' -> escaped.append("\\n");
                case '\r' -> escaped.append("\\r");
                case '\t' -> escaped.append("\\t");
                default -> {
                    if (unsafe(c)) {
                        escaped.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
                    } else {
                        escaped.append(c);
                    }
                }
            }
        }
        return escaped.toString();
    }

    private static boolean unsafe(char c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    }

    /** {@code 340 ms}, {@code 2.5 s}, {@code 4m 10s}, {@code 3h 5m}, {@code 2d 1h}. */
    public static String duration(Duration duration) {
        long millis = duration.toMillis();
        if (millis < 1000) {
            return millis + " ms";
        }
        if (millis < 60_000) {
            return millis / 1000 + (millis % 1000 < 100 ? "" : "." + millis % 1000 / 100) + " s";
        }
        if (duration.toHours() == 0) {
            return duration.toMinutes() + "m " + duration.toSecondsPart() + "s";
        }
        return duration.toDays() == 0
                ? duration.toHours() + "h " + duration.toMinutesPart() + "m"
                : duration.toDays() + "d " + duration.toHoursPart() + "h";
    }

    /** {@code 512 B}, {@code 1.5 KiB}. */
    public static String bytes(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int unit = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, unit), " KMGTPE".charAt(unit));
    }

    /** {@code 1,234,567}. */
    public static String number(long number) {
        StringBuilder digits = new StringBuilder(Long.toString(number));
        for (int at = digits.length() - 3; at > (number < 0 ? 1 : 0); at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    /** {@code 1 node}, {@code 2 nodes}. */
    public static String count(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** {@code 1, 2, 3}, or {@code none}. */
    public static String list(Collection<?> items) {
        StringJoiner joined = new StringJoiner(", ").setEmptyValue("none");
        for (Object item : items) {
            joined.add(String.valueOf(item));
        }
        return joined.toString();
    }

    /** The public spelling of a constant: {@code WRONG_PEER} is {@code wrong-peer}. */
    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** {@code node 1}, or {@code nodes 1, 2}. */
    public static String nodes(Collection<Long> ids) {
        return (ids.size() == 1 ? "node " : "nodes ") + list(ids);
    }
}
