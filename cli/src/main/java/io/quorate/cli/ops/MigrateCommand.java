package io.quorate.cli.ops;

import io.quorate.agent.Startup;
import io.quorate.agent.api.NodeView;
import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.cluster.NodeReport.Implementation;
import io.quorate.cli.cluster.PasswordOutlook;
import io.quorate.cli.guards.DigestPasswords;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Result;
import io.quorate.cli.setup.WayBack;
import io.quorate.config.ConfigException;
import io.quorate.config.Differences;
import io.quorate.config.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "migrate",
        description = "Moves every node from Apache ZooKeeper to Quorate, or back, on the same files.",
        footer = {
            "Example:",
            "  quorate migrate --to quorate --config zoo.cfg --exec './switch quorate' --rollback './switch apache'"
        })
final class MigrateCommand implements Command.Changing {
    private static final String SESSION_SECRET = "quorate.sessionSecretFile";

    @Option(names = "--to", paramLabel = "quorate|apache", required = true, description = "The server to move to.")
    private Implementation goal = Implementation.QUORATE;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "A copy of an Apache node's zoo.cfg, to check the settings that it does not tell.")
    private List<Path> configs = new ArrayList<>();

    @Option(names = "--accept-session-loss", description = "Go ahead though " + SESSION_SECRET + " is set.")
    private boolean acceptSessionLoss;

    @Mixin
    private RolloutOptions options = new RolloutOptions();

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException {
        if (goal == Implementation.APACHE && !configs.isEmpty()) {
            throw CliException.usage("--config is for the way to Quorate. On the way back, the agents read the files");
        }
        Rollout rollout = new Rollout(invocation, options, goal, null);
        Cluster cluster = rollout.engine().cluster();
        if (goal == Implementation.APACHE) {
            cluster.expectApache();
        }
        ClusterView view = rollout.engine().view();
        List<String> lost = new ArrayList<>();
        List<String> unchecked = new ArrayList<>();
        try {
            for (Path config : configs) {
                Settings settings = Settings.read(config, Map.of());
                unchecked.addAll(checkStart(config, settings));
                checkSessions(config.toString(), settings.withPrefix(""), lost);
                lost.addAll(Differences.lostBy(settings));
            }
            for (NodeReport node : view.nodes()) {
                if (node.serving() && node.implementation() != goal) {
                    lost.addAll(lostBy(node, cluster.node(node).settings()));
                    unchecked.addAll(DigestPasswords.caveats(node));
                }
            }
        } catch (ConfigException e) {
            throw CliException.refused("Quorate would not start: " + e.getMessage())
                    .advise(
                            "Change that setting on every node first. If Quorate lacks what it turns on, stay on Apache.");
        }
        if (goal == Implementation.APACHE) {
            WayBack way = WayBack.of(cluster, view);
            if (!way.obstacles().isEmpty()) {
                throw CliException.refused("the cluster would not work on Apache ZooKeeper. Nothing was changed.")
                        .advise(String.join("\n", way.obstacles()) + "\nAn edit of zoo.cfg counts with no restart.");
            }
            lost.addAll(way.lost());
            NodeView.Passwords passwords = PasswordOutlook.of(view);
            if (passwords != null && passwords.state().equals("mixed")) {
                lost.add(PasswordOutlook.describe(passwords));
            }
            unchecked.addAll(way.unchecked());
        }
        return rollout.carryOut(unchecked.stream().distinct().toList(), plan -> {
            plan.fact("notCarriedOver", lost);
            lost.forEach(plan::warn);
            if (goal == Implementation.QUORATE && configs.isEmpty()) {
                plan.warn("Apache tells few of its settings. To check them all, give a copy of zoo.cfg with --config");
            }
        });
    }

    /** Runs the checks of a starting node, and returns what they could not try here. */
    private static List<String> checkStart(Path config, Settings settings) {
        if (settings.get("dataDir", "").isEmpty()) {
            return List.of(
                    config + " has no dataDir, so only its keys were checked, and not whether a node would start");
        }
        Startup.Verdict verdict = Startup.checkCopy(config, Map.of());
        if (verdict.refusal() != null) {
            throw verdict.refusal();
        }
        return verdict.unchecked();
    }

    private List<String> lostBy(NodeReport node, Map<String, String> settings) {
        String name = "node " + node.id();
        List<String> lost = new ArrayList<>();
        checkSessions(name, settings, lost);
        if (goal == Implementation.QUORATE) {
            lost.addAll(Differences.lostBy(name, settings));
        }
        return lost;
    }

    private void checkSessions(String where, Map<String, String> settings, List<String> lost) {
        if (!settings.containsKey(SESSION_SECRET)) {
            return;
        }
        String loss = where + ": with " + SESSION_SECRET + ", sessions cannot move between Quorate and Apache";
        if (!acceptSessionLoss) {
            throw CliException.refused(loss)
                    .advise("They would expire, and their ephemeral znodes go. To allow that: --accept-session-loss");
        }
        lost.add(loss);
    }
}
