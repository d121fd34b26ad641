package io.quorate.cli.kube;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.operation.Downtime;
import io.quorate.cli.operation.Means;
import io.quorate.cli.operation.Operation;
import io.quorate.cli.operation.OperationState;
import io.quorate.cli.operation.Pod;
import io.quorate.cli.operation.Task;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Which pods a roll replaces. The pods' revisions are all its memory, so running it again goes on with it. It does no
 * I/O.
 *
 * @param all whether pods with the present template are replaced too
 */
public record Roll(Workload workload, boolean all) {

    /** The members' pods, which go behind the gate. */
    public OperationState start(
            String id, ClusterView view, Map<Long, Pod> members, Duration timeout, Downtime downtime) {
        Set<Long> nodes = new TreeSet<>();
        members.forEach((node, pod) -> {
            if (all || workload.outdated(pod)) {
                nodes.add(node);
            }
        });
        long stopsWithinMillis =
                Kubernetes.TIMEOUT.plusSeconds(workload.graceSeconds()).toMillis();
        OperationState state = OperationState.start(
                new Operation(
                        id, "roll of " + workload.name(), timeout.toMillis(), stopsWithinMillis, downtime, nodes, null),
                nodes.stream().map(node -> new Task.Restart(node, Means.POD)).toList());
        for (long node : nodes) {
            state = state.replacing(view.node(node));
        }
        return state;
    }

    /**
     * The outdated pods that no quorum can depend on, and that would stand in the roll's way. With a quorum they are those
     * of no member, which may have used up the disruption budget. Without one they are those in which nothing runs.
     *
     * @param view null if no member answers
     */
    List<Pod> ungated(@Nullable ClusterView view, List<Pod> pods) {
        List<Pod> outdated = pods.stream()
                .filter(pod -> workload.outdated(pod) && !pod.terminating())
                .toList();
        if (view == null || view.health() == ClusterView.Health.UNAVAILABLE) {
            return outdated.stream()
                    .filter(pod -> !pod.running() && workload.keepsData())
                    .toList();
        }
        Roster roster = new Roster(workload, view);
        boolean certain = view.leader() != null
                && view.pending() == null
                && view.nodes().stream().allMatch(node -> roster.podName(node.id()) != null);
        return outdated.stream()
                .filter(pod -> certain && !roster.among(pods).containsValue(pod))
                .toList();
    }

    /** Why the roll cannot be called done; null if every member's pod has the template and is synchronised. */
    @Nullable
    String unfinished(ClusterView view, Map<Long, Pod> members) {
        Roster roster = new Roster(workload, view);
        for (NodeReport node : view.nodes()) {
            Pod pod = members.get(node.id());
            String trouble = pod != null && workload.outdated(pod) ? "it has an older template" : view.trouble(node);
            if (roster.podName(node.id()) != null && trouble != null) {
                return "node " + node.id() + ": " + trouble;
            }
        }
        return null;
    }
}
