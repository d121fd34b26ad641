package io.quorate.cli.simulation;

import io.quorate.cli.operation.Action;
import io.quorate.cli.operation.Stop;
import io.quorate.cli.operation.Task;
import io.quorate.membership.Membership;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** What must hold in every seed. Each failure's message begins with the name of the invariant. */
final class Invariants {
    /** A broken invariant. */
    static final class Violation extends AssertionError {
        Violation(String message) {
            super(message);
        }
    }

    private final ModelCluster cluster;
    private final ModelLock lock;
    private String firstBreach;

    Invariants(ModelCluster cluster, ModelLock lock) {
        this.cluster = cluster;
        this.lock = lock;
    }

    /**
     * QUORUM: no order, together with those already given, can leave fewer than a quorum. Nodes that failed by
     * themselves count too, if they had done so when the operator last looked.
     */
    void quorumSurvives(Membership members, ModelNode stopping, long lookedMillis) {
        List<Long> left = new ArrayList<>();
        for (ModelNode node : cluster.nodes()) {
            boolean out = !node.able() && (node.outByOrder || node.outSinceMillis < lookedMillis);
            if (node != stopping && node.pendingStops == 0 && node.evictedMillis >= lookedMillis && !out) {
                left.add(node.id);
            }
        }
        require(
                members.isQuorum(left),
                () -> "QUORUM: of the voters " + members.voters() + " only " + left + " would be left");
    }

    /** DRAIN: the pods that rolls and drains have taken away, in whatever order they came, leave a quorum. */
    void takenPodsLeaveAQuorum(ModelNode latest) {
        List<Long> left = cluster.members().voters().stream()
                .filter(id -> !cluster.node(id).takenAway)
                .toList();
        require(cluster.members().isQuorum(left), () -> "DRAIN: without " + latest + " only " + left + " are left");
    }

    /** PODS: members leave before their pods do. */
    void membersHavePods(int replicas) {
        Set<Long> members = cluster.members().members().keySet();
        require(
                members.stream().allMatch(id -> id <= replicas),
                () -> "PODS: " + replicas + " replicas are too few for the members " + members);
    }

    /** RECORD: a stop that is still to come is on record, so that every other operator knows of it. */
    void pendingStopsAreOnRecord() {
        Stop recorded = lock.contents().stop();
        for (ModelNode node : cluster.nodes()) {
            boolean matters = node.pendingStops > 0
                    && cluster.members().member(node.id) != null
                    && cluster.members().voters().size() > 2;
            note(
                    !matters || (recorded != null && recorded.node() == node.id),
                    () -> "RECORD: " + node + " was about to stop, and the record was " + recorded);
        }
    }

    /** DONE: what a command reports has happened. */
    void happened(boolean holds, String what) {
        note(holds, () -> "DONE: it was not so that " + what);
    }

    /** These breaches are thrown only at the end, so that a seed goes on to show whether they cost the quorum. */
    private void note(boolean holds, Supplier<String> message) {
        if (!holds && firstBreach == null) {
            firstBreach = message.get();
        }
    }

    void requireNoneNoted() {
        require(firstBreach == null, () -> firstBreach);
    }

    /** FINISH: once the faults have ended, running the command again finishes it. */
    static void finished(Action last) {
        require(last instanceof Action.Done, () -> "FINISH: without faults the command ended in " + last);
    }

    /** PLAN: without faults, a run does what its plan showed. */
    static void followedPlan(List<Task> planned, List<Task> done) {
        require(planned.equals(done), () -> "PLAN: it showed " + planned + " and did " + done);
    }

    private static void require(boolean holds, Supplier<String> message) {
        if (!holds) {
            throw new Violation(message.get());
        }
    }
}
