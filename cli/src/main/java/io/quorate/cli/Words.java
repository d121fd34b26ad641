package io.quorate.cli;

import java.util.ArrayList;
import java.util.List;

/**
 * A command line cut into words. A quote opens only at the start of a word or of an option's value, so that
 * {@code create /a {"x":1}} stores what zkCli would. Nothing is expanded.
 *
 * @param openQuote the quote that the last word left open, or 0
 */
public record Words(List<Word> words, char openQuote) {
    /** A word without its quotes, and the range of the line that it was typed in. */
    public record Word(String text, int start, int end) {}

    public static Words of(String line) {
        List<Word> words = new ArrayList<>();
        char quote = 0;
        int at = skipSpace(line, 0);
        if (line.startsWith("#", at)) {
            return new Words(List.of(), quote);
        }
        while (at < line.length()) {
            boolean assignment =
                    !words.isEmpty() && words.get(words.size() - 1).text().equals("--set");
            StringBuilder text = new StringBuilder();
            int start = at;
            for (; at < line.length() && (quote != 0 || !Character.isWhitespace(line.charAt(at))); at++) {
                char c = line.charAt(at);
                if (c == '\\' && at + 1 < line.length() && escapable(quote, line.charAt(at + 1))) {
                    text.append(line.charAt(++at));
                } else if (quote != 0 && c == quote) {
                    quote = 0;
                } else if (quote == 0 && (c == '\'' || c == '"') && opensQuote(line, start, at, assignment)) {
                    quote = c;
                } else {
                    text.append(c);
                }
            }
            words.add(new Word(text.toString(), start, at));
            at = skipSpace(line, at);
        }
        return new Words(List.copyOf(words), quote);
    }

    /** The spelling of {@code text} that reads back as one word. */
    public static String quote(String text) {
        boolean plain = !text.isEmpty()
                && text.chars().noneMatch(c -> Character.isWhitespace(c) || c == '\'' || c == '"' || c == '\\');
        if (plain) {
            return text;
        }
        return text.contains("'") ? '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"' : "'" + text + "'";
    }

    public List<String> texts() {
        return words.stream().map(Word::text).toList();
    }

    private static boolean opensQuote(String line, int start, int at, boolean assignment) {
        return at == start || (line.charAt(at - 1) == '=' && (assignment || line.charAt(start) == '-'));
    }

    private static boolean escapable(char quote, char c) {
        return quote == '"' ? c == '"' || c == '\\' : quote == 0 && c == ' ';
    }

    private static int skipSpace(String line, int from) {
        int at = from;
        while (at < line.length() && Character.isWhitespace(line.charAt(at))) {
            at++;
        }
        return at;
    }
}
