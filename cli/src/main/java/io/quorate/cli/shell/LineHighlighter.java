package io.quorate.cli.shell;

import io.quorate.cli.Words;
import io.quorate.cli.output.Text;
import org.jline.reader.LineReader;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;
import picocli.CommandLine.Model.CommandSpec;

/** Commands in bold, options in cyan, quoted text in yellow, and what does not exist in red. */
final class LineHighlighter extends DefaultHighlighter {
    private final CommandSpec root;

    LineHighlighter(CommandSpec root) {
        this.root = root;
    }

    @Override
    public AttributedString highlight(LineReader reader, String buffer) {
        if (reader.getSearchTerm() != null || !Text.safe(buffer).equals(buffer)) {
            return super.highlight(reader, buffer);
        }
        AttributedStringBuilder painted = new AttributedStringBuilder();
        Cursor cursor = new Cursor(root);
        for (Words.Word word : Words.of(buffer).words()) {
            String typed = buffer.substring(word.start(), word.end());
            AttributedStyle style = switch (cursor.advance(word.text())) {
                case COMMAND -> AttributedStyle.BOLD;
                case OPTION -> colour(AttributedStyle.CYAN);
                case UNKNOWN -> colour(AttributedStyle.RED);
                case VALUE -> typed.equals(word.text()) ? AttributedStyle.DEFAULT : colour(AttributedStyle.YELLOW);
            };
            painted.append(buffer, painted.length(), word.start()).append(typed, style);
        }
        return painted.append(buffer, painted.length(), buffer.length()).toAttributedString();
    }

    private static AttributedStyle colour(int colour) {
        return AttributedStyle.DEFAULT.foreground(colour);
    }
}
