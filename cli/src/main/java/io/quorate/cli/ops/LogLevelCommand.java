package io.quorate.cli.ops;

import io.quorate.agent.api.LogApi;
import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.cluster.Asked;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Style;
import io.quorate.cli.output.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "level",
        description = {
            "Shows or changes the level of the nodes' logs, without a restart.",
            "A change lasts until the node restarts. It needs the token."
        },
        footer = {"Example:", "  quorate -s zk1:2181 log level debug --logger Sessions --node 2 --for 10m"})
final class LogLevelCommand implements Command {
    enum Level {
        TRACE,
        DEBUG,
        INFO,
        WARN,
        ERROR,
        OFF,
        RESET
    }

    @Parameters(
            arity = "0..1",
            paramLabel = "LEVEL",
            description = "trace, debug, info, warn, error or off; or reset, for what the node started with.")
    private @Nullable Level level;

    @Option(names = "--logger", paramLabel = "NAME", description = "A name as the log shows it, or a package.")
    private @Nullable String logger;

    @Option(names = "--node", paramLabel = "ID", description = "Only this node. Default: all.")
    private @Nullable Long nodeId;

    @Option(names = "--for", paramLabel = "TIME", description = "Goes back to the configured level after this time.")
    private @Nullable Duration time;

    record Row(
            long node,
            String logger,
            String level,
            @Nullable Long remainingMillis) {}

    /** {@code failures} has the nodes that could not be asked, or have refused. */
    record Report(List<Row> levels, List<String> failures, boolean dryRun) implements Result {
        @Override
        public void print(Page page) {
            if (!levels.isEmpty()) {
                Page.Table table = page.table("NODE", "LOGGER", "LEVEL", "FOR");
                for (Row row : levels) {
                    Long left = row.remainingMillis();
                    table.row(
                            row.node(),
                            row.logger(),
                            row.level(),
                            left == null ? null : Text.duration(Duration.ofMillis(left)));
                }
                table.end();
            }
            failures.forEach(failure -> page.line(Style.BAD.of(failure)));
            if (dryRun) {
                page.line("Nothing was changed. These are the present levels.");
            }
        }

        @Override
        public ExitCode exitCode() {
            return failures.isEmpty() ? ExitCode.OK : ExitCode.FAILED;
        }
    }

    @Override
    public Effect effect() {
        return level == null ? Effect.READS : Effect.CHANGES;
    }

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException {
        LogApi.Order order = order();
        boolean dryRun = order != null && invocation.options().dryRun();
        Cluster cluster = Cluster.of(invocation);
        ClusterView view = cluster.observeMembers();
        List<String> failures = new ArrayList<>();
        Map<Long, AgentClient> agents = new LinkedHashMap<>();
        for (NodeReport node : nodeId == null ? view.nodes() : List.of(view.node(nodeId))) {
            AgentClient agent = cluster.agent(node);
            if (agent == null) {
                failures.add("node " + node.id() + ": " + whyNoAgent(node));
            } else {
                agent.requireToken();
                agents.put(node.id(), agent);
            }
        }
        Map<Long, Asked<LogApi.Levels>> asked = new LinkedHashMap<>();
        List<CliException> mistakes = new CopyOnWriteArrayList<>();
        agents.forEach((id, agent) -> asked.put(id, ask(id, agent, dryRun ? null : order, mistakes)));
        List<Row> rows = new ArrayList<>();
        for (Map.Entry<Long, Asked<LogApi.Levels>> each : asked.entrySet()) {
            LogApi.Levels answer = each.getValue().await(failures);
            for (LogApi.Level one : answer == null ? List.<LogApi.Level>of() : answer.levels()) {
                rows.add(new Row(each.getKey(), one.logger(), one.level(), one.remainingMillis()));
            }
        }
        if (rows.isEmpty() && !mistakes.isEmpty() && mistakes.size() == agents.size()) {
            // Every agent has turned the caller away, as for a wrong token, so nothing was changed.
            throw mistakes.get(0);
        }
        return new Report(rows, failures, dryRun);
    }

    private LogApi.@Nullable Order order() {
        if (level == null && (logger != null || time != null)) {
            throw CliException.usage("--logger and --for need a LEVEL");
        }
        if (time != null && (level == Level.RESET || time.toMillis() < 1)) {
            throw CliException.usage("--for needs a time above zero, and a level other than reset");
        }
        return level == null ? null : new LogApi.Order(Text.word(level), logger, time == null ? null : time.toMillis());
    }

    private static Asked<LogApi.Levels> ask(
            long id, AgentClient agent, LogApi.@Nullable Order order, List<CliException> mistakes) {
        return new Asked<>("node " + id, AgentClient.TIMEOUT, () -> {
            try {
                return order == null
                        ? agent.get(LogApi.LEVELS, LogApi.Levels.class)
                        : agent.post(LogApi.LEVELS, order, LogApi.Levels.class, AgentClient.TIMEOUT);
            } catch (CliException e) {
                if (e.exitCode() == ExitCode.USAGE) {
                    mistakes.add(e);
                }
                throw e;
            }
        });
    }

    private static String whyNoAgent(NodeReport node) {
        if (!node.reachable()) {
            return "it does not answer";
        }
        return node.implementation() == NodeReport.Implementation.APACHE
                ? "it runs Apache ZooKeeper, whose levels are in its logback.xml"
                : "its agent is off";
    }
}
