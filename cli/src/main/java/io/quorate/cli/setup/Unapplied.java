package io.quorate.cli.setup;

import io.quorate.cli.output.Page;
import io.quorate.cli.output.Style;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is edited on the nodes' disks, and waits for a restart.
 *
 * @param refusals of the nodes that would not start from their files
 */
record Unapplied(List<Row> edits, List<String> refusals) {
    static final String NOT_SET = "(not set)";

    record Row(
            long node,
            String key,
            @Nullable String running,
            @Nullable String onDisk) {}

    static Unapplied of(List<NodeValues> nodes) {
        return new Unapplied(
                nodes.stream()
                        .flatMap(node -> node.edits().stream()
                                .map(edit -> new Row(node.id(), edit.key(), edit.running(), edit.onDisk())))
                        .toList(),
                nodes.stream()
                        .filter(node -> node.refusal() != null)
                        .map(node -> "node " + node.id() + " would not start from its files: " + node.refusal())
                        .toList());
    }

    void print(Page page) {
        if (!edits.isEmpty()) {
            page.line("Edited on disk, and applied at the next restart:");
            Page.Table table = page.table("NODE", "KEY", "RUNNING", "ON DISK");
            edits.forEach(edit -> table.row(
                    edit.node(),
                    edit.key(),
                    Objects.requireNonNullElse(edit.running(), NOT_SET),
                    Objects.requireNonNullElse(edit.onDisk(), NOT_SET)));
            table.end().line();
        }
        refusals.forEach(refusal -> page.line(Style.BAD.of("error: "), refusal));
    }
}
