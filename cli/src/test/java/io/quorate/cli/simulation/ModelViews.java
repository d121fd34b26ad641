package io.quorate.cli.simulation;

import io.quorate.agent.api.Contact;
import io.quorate.agent.api.NodeView;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.CommitCheck;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.cluster.NodeReport.State;
import io.quorate.cli.cluster.ProcessEvidence;
import io.quorate.membership.Endpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What an operator is shown of the model, in the form that real nodes give. */
final class ModelViews {
    private static final NodeView.Vote VOTE = new NodeView.Vote(1, 1, "0x0", 1);
    private static final NodeView.Settings SETTINGS = new NodeView.Settings(2000, 10, 5, true, true);
    private static final NodeView.Load LOAD = new NodeView.Load(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0L);

    private final Timeline time;
    private final ModelCluster cluster;

    ModelViews(Timeline time, ModelCluster cluster) {
        this.time = time;
        this.cluster = cluster;
    }

    ClusterView look() {
        List<NodeReport> reports = new ArrayList<>();
        for (long id : cluster.members().members().keySet()) {
            reports.add(ask(cluster.node(id)));
        }
        return new ClusterView(cluster.members(), false, reports, List.of(), CommitCheck.NOT_TRIED);
    }

    NodeReport ask(ModelNode node) {
        Endpoint address = node.member().client();
        if (node.blip != null || node.paused || !node.listening) {
            Contact contact = node.blip != null ? node.blip : node.paused ? Contact.TIMED_OUT : Contact.REFUSED;
            return NodeReport.unanswered(node.id, address, contact);
        }
        node.received++;
        boolean serves = cluster.serves(node);
        State state = !serves
                ? State.LOOKING
                : node == cluster.leader()
                        ? State.LEADING
                        : cluster.members().isVoter(node.id) ? State.FOLLOWING : State.OBSERVING;
        Contact contact = serves ? Contact.SERVING : Contact.NOT_SERVING;
        boolean quorate = node.software.quorate();
        // Apache tells nothing of itself while it does not serve.
        String version = quorate || serves ? node.software.version() : null;
        ProcessEvidence process = new ProcessEvidence(
                quorate ? Integer.toString(node.process) : null,
                version == null ? null : quorate ? "quorate " + version : version,
                null,
                !quorate && node.markable ? Long.valueOf(node.mark) : null);
        Map<String, String> metrics = quorate || !serves
                ? Map.of()
                : node.markable
                        ? Map.of(
                                "uptime",
                                Long.toString(time.now() - node.joinedMillis),
                                "packets_received",
                                Long.toString(node.received))
                        : Map.of("packets_received", Long.toString(node.received));
        return new NodeReport(
                node.id,
                address,
                contact,
                state,
                version,
                serves ? Long.valueOf(cluster.epoch() << 32) : null,
                null,
                null,
                metrics,
                List.of(),
                quorate ? describe(node, serves) : null,
                process);
    }

    private NodeView describe(ModelNode node, boolean serves) {
        List<NodeView.Learner> learners = new ArrayList<>();
        if (node == cluster.leader()) {
            for (ModelNode other : cluster.nodes()) {
                if (other != node && other.able()) {
                    learners.add(new NodeView.Learner(other.id, "", false, true, true, "0x0", 0, 0, 1, 0, 0, null));
                }
            }
        }
        return new NodeView(
                node.id,
                node.software.version(),
                new NodeView.Jvm(node.process, "", node.startedMillis, true),
                "",
                "",
                serves,
                false,
                false,
                0,
                null,
                null,
                true,
                false,
                0,
                cluster.epoch(),
                cluster.epoch(),
                "0x0",
                "0x0",
                serves ? Long.valueOf(cluster.leader().id) : null,
                VOTE,
                null,
                "",
                null,
                List.of(),
                learners,
                SETTINGS,
                LOAD,
                null,
                null,
                null,
                null,
                null);
    }
}
