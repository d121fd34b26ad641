package io.quorate.cli.ops;

import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.output.Text;
import io.quorate.cli.plan.Gate;
import io.quorate.cli.plan.Run;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The nodes that have yet to be restarted. The next is chosen afresh each time, so that the leader stays last. */
final class Roll {
    private static final Duration GATE_PATIENCE = Duration.ofSeconds(1);

    private final Set<Long> remaining;

    Roll(Collection<Long> ids) {
        this.remaining = new LinkedHashSet<>(ids);
    }

    /** The remaining nodes in the order that the view calls for. */
    List<NodeReport> order(ClusterView view) {
        remaining.forEach(view::node);
        return RollOrder.of(view).stream()
                .filter(node -> remaining.contains(node.id()))
                .toList();
    }

    /** Refuses a roll that could not start, or that could not finish whatever happens. */
    void check(Cluster cluster, ClusterView view, boolean acceptDowntime) throws IOException, InterruptedException {
        List<NodeReport> order = order(view);
        for (NodeReport node : order) {
            List<Long> alone = List.of(node.id());
            if (!acceptDowntime && Gate.needsDowntime(view, alone)) {
                Gate.judge(view, alone, false).enforce();
            }
        }
        if (!order.isEmpty()) {
            Gate.consult(cluster, List.of(order.get(0).id()), acceptDowntime, GATE_PATIENCE)
                    .verdict()
                    .enforce();
        }
    }

    long takeNext(Run run) throws InterruptedException {
        Long inherited = run.inheritedNode();
        long id = inherited != null && remaining.contains(inherited)
                ? inherited
                : order(run.cluster().observeMembers()).get(0).id();
        remaining.remove(id);
        return id;
    }

    /** {@code node 1 at host:2181 (following)}. */
    static String describe(ClusterView view, NodeReport node) {
        String trouble = view.trouble(node);
        return "node " + node.id() + (node.address() == null ? "" : " at " + node.address()) + " ("
                + (trouble == null ? Text.word(node.state()) : trouble) + ")";
    }
}
