package io.quorate.cli.backup;

import io.quorate.agent.api.Network;
import io.quorate.cli.Failures;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.cluster.TreeFindings;
import io.quorate.cli.inspect.source.Source;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Console;
import io.quorate.cli.output.Progress;
import io.quorate.membership.Endpoint;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;

/** Chooses the running node that a backup comes from: one that has the tree of a quorum, and the leader if it has. */
record SourceChoice(Cluster cluster, ClusterView view, Console console, Progress progress) {
    /** A backup is often wanted in a hurry, so it waits less for a comparison than {@code consistency} does. */
    private static final Duration COMPARISON_TIMEOUT = Duration.ofMinutes(2);

    private static final String BY_HAND = "See the differences with: quorate consistency. Then choose with --node.";

    /** {@code agreeing} are the nodes that have the source's tree, if they are a quorum; otherwise it is empty. */
    record Chosen(Origin origin, List<Long> agreeing) {}

    /** The operator's choice stands, whatever is known against it. */
    Chosen named(long id) throws IOException, InterruptedException {
        NodeReport node = view.node(id);
        if (!node.serving()) {
            throw unreadable("node " + id + " is not serving");
        }
        TreeFindings findings = TreeFindings.of(view);
        if (findings.undecided().contains(id)) {
            console.warn("the tree of node " + id + " differs from another's, and no majority says which is right");
        }
        return new Chosen(firstReadable(List.of(node)), findings.agreed().contains(id) ? findings.agreed() : List.of());
    }

    Chosen byMajority() throws IOException, InterruptedException {
        // The leader comes first, since it is sure to have every write that was acknowledged.
        List<NodeReport> serving = ReplicaComparison.serving(view);
        if (serving.isEmpty()) {
            throw unreadable("no node is serving");
        }
        if (!anyWithinReach(serving)) {
            throw noneReadable();
        }
        List<Long> agreeing = view.standalone() ? List.of() : quorumThatAgrees();
        List<NodeReport> sound = serving.stream()
                .filter(node -> agreeing.isEmpty() || agreeing.contains(node.id()))
                .toList();
        return new Chosen(firstReadable(sound), agreeing);
    }

    /** Empty if no difference is known, and no agreement either. */
    private List<Long> quorumThatAgrees() throws InterruptedException {
        TreeFindings findings = TreeFindings.of(view);
        if (Majority.of(view).isFormedBy(findings.agreed())) {
            return findings.agreed();
        }
        Agreement agreement = compareFromHere();
        if (agreement != null && agreement.majority()) {
            if (!agreement.consistent()) {
                console.warn("not every replica has the tree of the majority. See: quorate consistency");
            }
            return agreement.agreeing();
        }
        if (agreement != null ? !agreement.consistent() : !findings.undecided().isEmpty()) {
            throw CliException.refused("the replicas differ, and no majority says which is right. Nothing was written.")
                    .advise(BY_HAND);
        }
        return List.of();
    }

    /** For servers that cannot compare their own trees. A comparison that fails is no reason to go without a backup. */
    private @Nullable Agreement compareFromHere() throws InterruptedException {
        try {
            Agreement agreement = new ReplicaComparison(cluster, view, progress).run(0, COMPARISON_TIMEOUT);
            if (agreement.unchecked() > 0) {
                console.warn(agreement.describeUnchecked());
            }
            return agreement;
        } catch (IOException | KeeperException | CliException e) {
            console.warn(
                    "the replicas could not be compared: " + Failures.explain(e).getMessage());
            return null;
        }
    }

    private Origin firstReadable(List<NodeReport> candidates) throws IOException, InterruptedException {
        for (NodeReport node : candidates) {
            AgentClient agent = cluster.agent(node);
            if (agent != null) {
                agent.requireToken();
                return new AgentOrigin(node.id(), agent, everyAgent(), progress);
            }
        }
        for (NodeReport node : candidates) {
            FilesOrigin local = onThisMachine(node);
            if (local != null) {
                return local;
            }
        }
        throw noneReadable();
    }

    private List<AgentClient> everyAgent() throws IOException {
        List<AgentClient> agents = new ArrayList<>();
        for (NodeReport node : view.nodes()) {
            Optional.ofNullable(cluster.agent(node)).ifPresent(agents::add);
        }
        return agents;
    }

    private static CliException noneReadable() {
        return unreadable("no serving node that may be copied has an agent, or shows files that can be read from here");
    }

    private static CliException unreadable(String why) {
        return CliException.failed(why).advise("On a node's own machine: quorate backup FILE --from ZOO_CFG");
    }

    /** Spares a comparison whose result could not be used. */
    private static boolean anyWithinReach(List<NodeReport> nodes) throws IOException {
        for (NodeReport node : nodes) {
            if (node.hasAgent() || isLocal(node)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isLocal(NodeReport node) throws IOException {
        Endpoint address = node.address();
        return address != null && Network.isLocal(address.host());
    }

    /** Apache names its directories. They count only if they hold what the node had applied just now. */
    private @Nullable FilesOrigin onThisMachine(NodeReport node) throws IOException, InterruptedException {
        Long applied = node.zxid();
        if (applied == null || !isLocal(node)) {
            return null;
        }
        Map<String, String> settings = cluster.node(node).settings();
        String data = settings.get("dataDir");
        String logs = settings.get("dataLogDir");
        if (data == null || logs == null || !Files.isReadable(Path.of(data)) || !Files.isReadable(Path.of(logs))) {
            return null;
        }
        FilesOrigin origin = FilesOrigin.read(Source.find(Path.of(data), Path.of(logs)), console);
        long reached = origin.tree().lastZxid();
        boolean current =
                Zxid.counter(applied) == 0 || (reached >= applied && Zxid.epoch(reached) == Zxid.epoch(applied));
        return current ? origin : null;
    }
}
