package io.quorate.cli.setup;

import io.quorate.agent.api.ConfigValues.Entry;
import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Style;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "show",
        description = {
            "Shows the settings that the nodes run with, where each came from, and what waits for a restart.",
            "Secrets are masked. Exits 1 if it cannot ask a node."
        },
        footer = {"Examples:", "  quorate config show --no-defaults", "  quorate config show ssl. tickTime --node 2"})
final class ConfigShowCommand implements Command.ReadOnly {
    @Parameters(paramLabel = "KEY", description = "Only the keys that start so. Default: all.")
    private List<String> starts = new ArrayList<>();

    @Option(names = "--node", paramLabel = "ID", description = "Only this node. Default: all.")
    private @Nullable Long nodeId;

    @Option(names = "--no-defaults", description = "Only the keys that are set.")
    private boolean noDefaults;

    /** As {@link Entry}, for one node. */
    record Row(
            long node,
            String key,
            String value,
            String source,
            @Nullable String place,
            @Nullable String remark) {
        /** Without the folder and the line, so that nodes which agree share a row. */
        String origin(boolean exact) {
            String origin = exact && source.equals("file") && place != null
                    ? place
                    : switch (source) {
                        case "file" -> "zoo.cfg";
                        case "env" -> "java.env";
                        case "jvm" -> "JVM option";
                        case "members" -> "member list";
                        case "unknown" -> "not told";
                        default -> source;
                    };
            return remark == null ? origin : origin + " (" + remark + ")";
        }
    }

    record Report(boolean ok, List<Row> values, Unapplied unapplied, List<String> unseen) implements Result {
        @Override
        public void print(Page page) {
            boolean oneNode = values.stream().map(Row::node).distinct().count() == 1;
            Map<List<String>, List<Long>> shared = values.stream()
                    .collect(Collectors.groupingBy(
                            row -> List.of(row.key(), row.value(), row.origin(oneNode)),
                            LinkedHashMap::new,
                            Collectors.mapping(Row::node, Collectors.toList())));
            if (!shared.isEmpty()) {
                Page.Table table = page.table("KEY", "NODES", "VALUE", "FROM");
                shared.forEach((cells, nodes) -> table.row(cells.get(0), ids(nodes), cells.get(1), cells.get(2)));
                table.end().line();
            }
            unapplied.print(page);
            unseen.forEach(what -> page.line(Style.WARN.of("not seen: "), what));
        }

        @Override
        public ExitCode exitCode() {
            return ok ? ExitCode.OK : ExitCode.FAILED;
        }
    }

    static String ids(List<Long> nodes) {
        return nodes.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException {
        Cluster cluster = Cluster.of(invocation);
        ClusterView view = cluster.observeMembers();
        List<NodeValues> nodes = NodeValues.of(cluster, nodeId == null ? view.nodes() : List.of(view.node(nodeId)));
        List<Row> rows = nodes.stream()
                .flatMap(node -> node.values().values().stream()
                        .filter(entry -> isWanted(entry.key())
                                && !(noDefaults && entry.source().equals("default")))
                        .map(entry -> new Row(
                                node.id(), entry.key(), entry.value(), entry.source(), entry.place(), entry.remark())))
                .sorted(Comparator.comparing(Row::key))
                .toList();
        Unapplied all = Unapplied.of(nodes);
        Unapplied unapplied = new Unapplied(
                all.edits().stream().filter(edit -> isWanted(edit.key())).toList(), all.refusals());
        List<String> unseen = NodeValues.unseen(nodes);
        if (rows.isEmpty() && unapplied.edits().isEmpty() && unseen.isEmpty()) {
            throw CliException.failed("no node has a value for a key that starts with " + String.join(" or ", starts))
                    .advise("Without KEY, the command lists them all.");
        }
        boolean ok = nodes.stream().noneMatch(node -> node.sight() == NodeValues.Sight.NOTHING);
        return new Report(ok, rows, unapplied, unseen);
    }

    private boolean isWanted(String key) {
        return starts.isEmpty()
                || starts.stream().anyMatch(start -> key.regionMatches(true, 0, start, 0, start.length()));
    }
}
