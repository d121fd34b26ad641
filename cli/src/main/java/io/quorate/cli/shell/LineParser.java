package io.quorate.cli.shell;

import io.quorate.cli.Words;
import java.util.ArrayList;
import java.util.List;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Gives JLine the same words that commands get. */
final class LineParser implements Parser {
    private record Line(
            String line,
            int cursor,
            List<String> words,
            int wordIndex,
            int wordCursor,
            int rawWordCursor,
            int rawWordLength)
            implements CompletingParsedLine {
        @Override
        public String word() {
            return words.get(wordIndex);
        }

        /** An escaped space, unlike a closed quote, lets the next Tab go on with the same word. */
        @Override
        public CharSequence escape(CharSequence candidate, boolean complete) {
            String text = candidate.toString();
            return text.matches("[^'\"\\\\]*") ? text.replace(" ", "\\ ") : Words.quote(text);
        }
    }

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
        List<String> texts = new ArrayList<>();
        for (Words.Word word : Words.of(line).words()) {
            if (word.start() > cursor) {
                break;
            }
            texts.add(word.text());
            if (cursor <= word.end()) {
                List<String> typed = Words.of(line.substring(0, cursor)).texts();
                int wordCursor = typed.size() == texts.size()
                        ? typed.get(typed.size() - 1).length()
                        : 0;
                return new Line(
                        line,
                        cursor,
                        texts,
                        texts.size() - 1,
                        Math.min(wordCursor, word.text().length()),
                        cursor - word.start(),
                        word.end() - word.start());
            }
        }
        texts.add("");
        return new Line(line, cursor, texts, texts.size() - 1, 0, 0, 0);
    }

    /** Otherwise JLine would strip backslashes from the line before {@link Words} sees it. */
    @Override
    public boolean isEscapeChar(char c) {
        return false;
    }
}
