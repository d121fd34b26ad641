package io.quorate.cli.output;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Text for people, safe to show in a terminal whatever it was given. A part or cell is any object, a {@link
 * Style.Styled}, an enum constant, or null for a dash.
 */
public final class Page {
    private final StringBuilder text = new StringBuilder();
    private final boolean colour;

    public Page(boolean colour) {
        this.colour = colour;
    }

    /** One line, made of the parts with nothing between them. */
    public Page line(@Nullable Object... parts) {
        for (Object part : parts) {
            append(cell(part));
        }
        text.append('\n');
        return this;
    }

    /** Text that may have several lines, which are kept. */
    public Page lines(String lines) {
        lines.lines().forEach(this::line);
        return this;
    }

    /** Starts a table, which appears when {@link Table#end} is called. Without headers it only aligns. */
    public Table table(String... headers) {
        return new Table(headers);
    }

    @Override
    public String toString() {
        return text.toString();
    }

    private void append(Style.Styled cell) {
        text.append(colour ? cell.style().paint(cell.text()) : cell.text());
    }

    private static Style.Styled cell(@Nullable Object value) {
        if (value instanceof Style.Styled styled) {
            return styled.style().of(Text.safe(styled.text()));
        }
        if (value instanceof Enum<?> constant) {
            return Style.PLAIN.of(Text.word(constant));
        }
        return Style.PLAIN.of(value == null ? "-" : Text.safe(value.toString()));
    }

    /** Aligned columns. */
    public final class Table {
        /** One very long cell must not push every other row's columns out. */
        private static final int MAX_COLUMN_WIDTH = 80;

        private final List<List<Style.Styled>> rows = new ArrayList<>();
        private final List<Integer> widths = new ArrayList<>();

        private Table(String[] headers) {
            Object[] cells = new Object[headers.length];
            for (int i = 0; i < headers.length; i++) {
                cells[i] = Style.BOLD.of(headers[i]);
            }
            if (headers.length > 0) {
                row(cells);
            }
        }

        public Table row(@Nullable Object... values) {
            List<Style.Styled> row = new ArrayList<>(values.length);
            for (int i = 0; i < values.length; i++) {
                row.add(cell(values[i]));
                if (i == widths.size()) {
                    widths.add(0);
                }
                widths.set(i, Math.min(MAX_COLUMN_WIDTH, Math.max(widths.get(i), width(row.get(i)))));
            }
            rows.add(row);
            return this;
        }

        public Page end() {
            for (List<Style.Styled> row : rows) {
                int padding = 0;
                for (int i = 0; i < row.size(); i++) {
                    if (!row.get(i).text().isEmpty()) {
                        text.append(" ".repeat(padding));
                        append(row.get(i));
                        padding = 0;
                    }
                    padding += 2 + Math.max(0, widths.get(i) - width(row.get(i)));
                }
                text.append('\n');
            }
            return Page.this;
        }

        private static int width(Style.Styled cell) {
            return cell.text().codePointCount(0, cell.text().length());
        }
    }
}
