package io.quorate.cli.doctor.logs;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first line of a server's log entry. The layouts understood put the time first, then the level, then the message:
 * Apache's and Debian's, Kafka's, Hadoop's, and logback's default with a date.
 *
 * @param messageAt the offset of the message in {@code text}
 */
record LogLine(Stamp stamp, String text, int messageAt) {
    private static final List<String> LEVELS = List.of("INFO", "WARN", "ERROR", "DEBUG", "TRACE", "FATAL");
    private static final String LEARNER_THREAD = "LearnerHandler-";
    private static final int MAX_INDENT = 4;

    static @Nullable LogLine parse(String text) {
        int from = 0;
        while (from < MAX_INDENT && from < text.length() && " [\uFEFF".indexOf(text.charAt(from)) >= 0) {
            from++;
        }
        Stamp stamp = Stamp.at(text, from);
        int afterLevel = stamp == null ? -1 : afterLevel(text, stamp.end());
        return stamp == null || afterLevel < 0 ? null : new LogLine(stamp, text, messageAt(text, afterLevel));
    }

    private static int afterLevel(String text, int from) {
        for (int at = text.indexOf(' ', from); at >= 0; at = text.indexOf(' ', at + 1)) {
            for (String level : LEVELS) {
                int end = at + 1 + level.length();
                if (text.startsWith(level, at + 1) && text.startsWith(" ", end)) {
                    return skipSpaces(text, end);
                }
            }
        }
        return -1;
    }

    /** Steps over the thread and the logger, whichever of them the layout prints. */
    private static int messageAt(String text, int afterLevel) {
        int at = afterLevel;
        if (text.startsWith("[", at)) {
            int close = text.indexOf("] ", at);
            at = close < 0 ? at : skipSpaces(text, close + 2);
        }
        int wordEnd = text.indexOf(' ', at);
        if (wordEnd > at && isLogger(text, at, wordEnd)) {
            at = skipSpaces(text, wordEnd);
        }
        return text.startsWith("- ", at) ? at + 2 : at;
    }

    private static boolean isLogger(String text, int from, int to) {
        int dot = text.indexOf('.', from);
        return dot > from && dot < to && (text.charAt(to - 1) == ':' || text.startsWith(" - ", to));
    }

    private static int skipSpaces(String text, int from) {
        int at = from;
        while (text.startsWith(" ", at)) {
            at++;
        }
        return at;
    }

    long millis() {
        return stamp.millis();
    }

    boolean says(String start) {
        return text.startsWith(start, messageAt);
    }

    /** Whether the message is this word alone, but for the logger that Kafka's layout appends. */
    boolean is(String word) {
        int end = messageAt + word.length();
        return says(word) && (end == text.length() || text.startsWith(" (", end));
    }

    boolean mentions(String words) {
        return text.indexOf(words, messageAt) >= 0;
    }

    /** The decimal number that follows {@code label} in the message. */
    @Nullable
    Long numberAfter(String label) {
        return number(label, 10);
    }

    @Nullable
    Long hexAfter(String label) {
        return number(label, 16);
    }

    private @Nullable Long number(String label, int radix) {
        int at = text.indexOf(label, messageAt);
        if (at < 0) {
            return null;
        }
        int from = skipSpaces(text, at + label.length());
        int to = from;
        while (to < text.length() && text.charAt(to) < 128 && Character.digit(text.charAt(to), radix) >= 0) {
            to++;
        }
        int maxDigits = radix == 16 ? 16 : 18;
        return to == from || to - from > maxDigits ? null : Long.parseUnsignedLong(text, from, to, radix);
    }

    /** The learner's address, if a leader's thread for one wrote this line and the layout names threads. */
    String learnerThread() {
        int at = text.lastIndexOf(LEARNER_THREAD, messageAt);
        if (at < 0) {
            return "";
        }
        int from = at + LEARNER_THREAD.length();
        int to = from;
        // The address ends in a port; what follows it is a bracket, or a colon and the logger.
        for (int i = from; i < messageAt && text.charAt(i) != ' ' && text.charAt(i) != '@'; i++) {
            boolean endsNumber =
                    Character.isDigit(text.charAt(i)) && (text.startsWith(":", i + 1) || text.startsWith("]", i + 1));
            to = endsNumber ? i + 1 : to;
        }
        return text.substring(from, to);
    }
}
