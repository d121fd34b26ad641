package io.quorate.cli.setup;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Style;
import io.quorate.cli.output.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "diff",
        description = {
            "Shows where the nodes' running settings differ, and what is edited on disk but not yet applied.",
            "Secrets are compared, and not shown. Exits 1 if it finds either, or cannot ask a node."
        },
        footer = {"Example:", "  quorate config diff -s zk1"})
final class ConfigDiffCommand implements Command.ReadOnly {
    @Option(names = "--all", description = "Include what each node has for itself: paths, addresses and ports.")
    private boolean all;

    record Report(boolean ok, List<Comparison.Difference> differences, Unapplied unapplied, List<String> unseen)
            implements Result {
        @Override
        public void print(Page page) {
            if (!differences.isEmpty()) {
                Page.Table table = page.table("KEY", "NODES", "RUNNING");
                differences.forEach(difference -> difference
                        .values()
                        .forEach(group -> table.row(
                                difference.key(),
                                ConfigShowCommand.ids(group.nodes()),
                                Objects.requireNonNullElse(group.value(), Unapplied.NOT_SET))));
                table.end().line();
            }
            unapplied.print(page);
            unseen.forEach(what -> page.line(Style.WARN.of("not seen: "), what));
            page.line(
                    unseen.isEmpty() ? "Found " : "In what could be seen, found ",
                    Text.count(differences.size(), "difference"),
                    " between nodes and ",
                    Text.count(unapplied.edits().size(), "unapplied edit"),
                    ".");
        }

        @Override
        public ExitCode exitCode() {
            return ok ? ExitCode.OK : ExitCode.FAILED;
        }
    }

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException {
        Cluster cluster = Cluster.of(invocation);
        List<NodeValues> nodes = NodeValues.of(cluster, cluster.observeMembers().nodes());
        Comparison comparison = Comparison.of(nodes, all);
        Unapplied unapplied = Unapplied.of(nodes);
        List<String> unseen = new ArrayList<>(NodeValues.unseen(nodes));
        comparison
                .uncompared()
                .forEach(key -> unseen.add("whether " + key
                        + " is the same: that needs agents of this release, with the same token file"));
        boolean ok = comparison.differences().isEmpty()
                && unapplied.edits().isEmpty()
                && unapplied.refusals().isEmpty()
                && nodes.stream().noneMatch(node -> node.sight() == NodeValues.Sight.NOTHING);
        return new Report(ok, comparison.differences(), unapplied, unseen);
    }
}
