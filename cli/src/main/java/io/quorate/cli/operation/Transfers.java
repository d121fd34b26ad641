package io.quorate.cli.operation;

import static java.util.Objects.requireNonNull;

import io.quorate.agent.api.TransferOrder;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.operation.OperationState.Step;
import io.quorate.cli.output.CliException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A Quorate leader's hand-over. */
public final class Transfers {

    private Transfers() {}

    /** Returns the leader, or refuses a hand-over that could not work. */
    public static NodeReport check(ClusterView view, @Nullable Long successor) {
        NodeReport leader = view.leader();
        if (successor != null
                && !view.membership().hasWeight(view.node(successor).id())) {
            throw CliException.refused("node " + successor + " has no vote, so it cannot lead")
                    .advise("To give it one: quorate member promote " + successor);
        }
        if (leader == null
                || view.toleranceWithout(List.of()) < 0
                || view.leaders().size() > 1) {
            throw Gate.noSingleLeader(view);
        }
        if (successor != null && !view.node(successor).serving()) {
            throw CliException.refused("node " + successor + " cannot lead: " + view.trouble(view.node(successor)))
                    .advise("Bring it back first, or name another successor.");
        }
        if (successor == null
                && view.inSync().stream().filter(view.membership()::hasWeight).count() < 2) {
            throw CliException.refused("there is no other voter to hand over to")
                    .advise("To add one: quorate member add");
        }
        return leader;
    }

    static Step begin(
            OperationState state,
            Task.Transfer task,
            long sinceMillis,
            Reply.Locked locked,
            ClusterView view,
            long nowMillis) {
        long leader;
        try {
            leader = check(view, task.successor()).id();
        } catch (CliException refusal) {
            return state.awaitGate(sinceMillis, nowMillis, refusal);
        }
        if (Objects.equals(task.successor(), leader)) {
            return state.finish("node " + leader + " leads already", nowMillis);
        }
        return state.at(new Attempt.HandingOver(nowMillis, leader, view.inSync(), null))
                .then(new Action.Transfer(leader, task.successor(), locked.askedMillis() + Action.FRESH_MILLIS));
    }

    static boolean refused(TransferOrder.Result result) {
        return result.outcome().equals("refused");
    }

    static Step next(OperationState state, Task.Transfer task, Observation seen, long nowMillis) {
        Attempt.HandingOver at = (Attempt.HandingOver) requireNonNull(state.attempt());
        if (seen.reply() instanceof Reply.Transferred answer) {
            at = new Attempt.HandingOver(nowMillis, at.leader(), at.live(), answer.result());
        }
        TransferOrder.Result result = requireNonNull(at.result());
        if (refused(result)) {
            throw CliException.refused("node " + at.leader() + " does not hand over: " + result.detail());
        }
        ClusterView view = seen.view();
        NodeReport successor = view.leader();
        String missing = unsettled(view, at.live());
        if (successor == null || missing != null) {
            return state.at(at)
                    .awaitProgress(
                            at.sinceMillis(), nowMillis, "the new leader", missing == null ? "there is none" : missing);
        }
        if (successor.id() == at.leader()) {
            throw CliException.failed("node " + at.leader() + " still leads: " + result.detail());
        }
        return state.finish(
                result.outcome().equals("transferred") && Objects.equals(result.leader(), successor.id())
                        ? "node " + at.leader() + " handed over to node " + successor.id()
                        : "node " + successor.id() + " was elected. Before that, node " + at.leader() + " reported: "
                                + result.detail(),
                nowMillis);
    }

    private static @Nullable String unsettled(ClusterView view, Set<Long> live) {
        if (view.health() == ClusterView.Health.UNAVAILABLE) {
            return "there is no quorum";
        }
        for (NodeReport node : view.nodes()) {
            if (live.contains(node.id()) && node.reachable() && view.trouble(node) != null) {
                return "node " + node.id() + ": " + view.trouble(node);
            }
        }
        return null;
    }
}
