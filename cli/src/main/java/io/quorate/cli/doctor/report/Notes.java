package io.quorate.cli.doctor.report;

import io.quorate.cli.output.Page;
import io.quorate.cli.output.Style;
import java.util.List;

/** Prose on a page. */
public final class Notes {
    private static final int WIDTH = 110;

    private Notes() {}

    public static void unseen(Page page, List<String> unseen) {
        if (!unseen.isEmpty()) {
            page.line().line(Style.BOLD.of("Not seen"));
            unseen.forEach(note -> wrap(page, "  - ", note));
        }
    }

    /** Lines after the first are indented as far as the lead-in. */
    public static void wrap(Page page, String leadIn, String text) {
        StringBuilder line = new StringBuilder(leadIn);
        for (String word : text.split(" ", -1)) {
            if (line.length() > leadIn.length() && line.length() + word.length() > WIDTH) {
                page.line(line.toString().stripTrailing());
                line = new StringBuilder(" ".repeat(leadIn.length()));
            }
            line.append(word).append(' ');
        }
        page.line(line.toString().stripTrailing());
    }
}
