package io.quorate.cli.operation;

import static java.util.Objects.requireNonNull;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.cluster.ProcessEvidence;
import io.quorate.cli.operation.OperationState.Step;
import io.quorate.cli.output.CliException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One node's restart up to its order: the gate, the checks, the record in the cluster, and the gate again. {@link
 * Returns} takes it from there.
 */
final class Restarts {

    private Restarts() {}

    /** Passes the gate for the first time. {@code locked} is null in a cluster that has no quorum. */
    static Step begin(
            OperationState state, long sinceMillis, Reply.@Nullable Locked locked, ClusterView view, long nowMillis) {
        Task.Restart task = (Task.Restart) state.task();
        Stop earlier = locked == null ? null : locked.stop();
        NodeReport node = view.find(task.node());
        if (node != null && earlier == null && view.trouble(node) == null && doneAlready(state, task, node)) {
            return Returns.back(state, task, node, true, null, nowMillis);
        }
        CliException refusal = objection(state, task, view);
        if (refusal != null) {
            return awaitGate(state, task, sinceMillis, refusal, nowMillis);
        }
        Ledger.Original original =
                new Ledger.Original(Goal.software(view.node(task.node())), ProcessEvidence.NONE, null);
        return state.at(new Attempt.Preparing(sinceMillis, locked != null, earlier, original, null, null))
                .then(new Action.Check(task.node(), task.means()));
    }

    /** A drain may take a pod at any time, and that pod has as long to come back as one of the roll's own. */
    private static Step awaitGate(
            OperationState state, Task.Restart task, long sinceMillis, CliException refusal, long nowMillis) {
        return task.means() == Means.POD
                ? putOff(state, refusal, nowMillis)
                : state.awaitGate(sinceMillis, nowMillis, refusal);
    }

    /** Withdraws a restart that has not been ordered, and begins it again with every check. */
    static Step putOff(OperationState state, CliException refusal, long nowMillis) {
        if (nowMillis - state.begunMillis() >= state.operation().timeoutMillis()) {
            throw refusal;
        }
        Action release = release(state, false, nowMillis);
        OperationState afresh = state.at(new Attempt.Starting(nowMillis));
        return release == null ? afresh.await(Action.Wait.Cause.STOP, refusal.getMessage()) : afresh.then(release);
    }

    /** Whether the node has what this task is for, as it may after a run that was cut short. */
    static boolean doneAlready(OperationState state, Task.Restart task, NodeReport node) {
        Goal goal = state.operation().goal();
        Ledger.Original original = state.ledger().touched().get(node.id());
        if (task.means() == Means.ROLLBACK || task.means() == Means.STEP) {
            return false;
        }
        return goal == null
                ? original != null && original.process().compare(node.process()) == ProcessEvidence.Comparison.REPLACED
                : goal.reachedBy(node);
    }

    private static @Nullable CliException objection(OperationState state, Task.Restart task, ClusterView view) {
        NodeReport node = view.find(task.node());
        if (node == null) {
            return CliException.refused("node " + task.node() + " is no longer a member");
        }
        Gate.Verdict verdict =
                Gate.judge(view, List.of(node.id()), state.operation().downtime());
        if (!verdict.safe()) {
            return verdict.refusal();
        }
        // What a node ran must be known before it is moved, and only a running agent takes an order.
        boolean moves = task.means() == Means.EXEC && state.operation().goal() != null;
        return (moves ? view.trouble(node) != null : task.means() == Means.AGENT && !node.reachable())
                ? CliException.refused("node " + node.id() + " is not fit to be restarted: " + view.trouble(node))
                        .advise("Bring it back first: quorate restart " + node.id() + " --exec CMD")
                : null;
    }

    static Step next(OperationState state, Task.Restart task, Observation seen, long nowMillis) {
        if (!(state.attempt() instanceof Attempt.Preparing at)) {
            return Returns.next(state, task, seen, nowMillis);
        }
        Reply reply = seen.reply();
        Ledger.Original original = at.original();
        if (reply instanceof Reply.Checked checked) {
            Failure objection = checked.objection();
            if (objection != null) {
                Gate.Verdict verdict =
                        Gate.Verdict.refusal(List.of(task.node()), objection.message(), objection.advice());
                return state.at(new Attempt.Starting(at.sinceMillis()))
                        .awaitGate(at.sinceMillis(), nowMillis, verdict.refusal());
            }
            return state.withUnchecked(checked.unchecked())
                    .then(
                            Returns.comparesEnforcement(state, task)
                                    ? new Action.Inspect(task.node(), null)
                                    : equip(task));
        }
        if (reply instanceof Reply.Inspected inspected) {
            NodeReport node = seen.view().find(task.node());
            if (node == null || !node.serving()) {
                // Trials on a node that did not answer would leave nothing to compare with.
                return state.at(new Attempt.Starting(at.sinceMillis()))
                        .await(Action.Wait.Cause.GATE, "node " + task.node() + " does not serve");
            }
            original = new Ledger.Original(original.software(), original.process(), inspected.enforced());
            return state.at(with(at, at.sinceMillis(), original, null, null)).then(equip(task));
        }
        if (reply instanceof Reply.Spawned spawned) {
            return state.at(with(at, at.sinceMillis(), original, spawned.process(), null))
                    .then(new Action.Mark(task.node()));
        }
        if (reply instanceof Reply.Marked marked) {
            NodeReport node = seen.view().find(task.node());
            ProcessEvidence process = node != null && identifiable(node) ? marked.process() : ProcessEvidence.NONE;
            original = new Ledger.Original(original.software(), process, original.enforced());
            return record(state, task, with(at, nowMillis, original, at.script(), at.stop()), seen.view(), nowMillis);
        }
        return order(state, task, at, seen.view(), nowMillis);
    }

    private static Action equip(Task.Restart task) {
        return task.means().scripted() ? new Action.Spawn(task.node(), task.means()) : new Action.Mark(task.node());
    }

    private static Attempt.Preparing with(
            Attempt.Preparing at,
            long sinceMillis,
            Ledger.Original original,
            @Nullable LocalProcess script,
            @Nullable Stop stop) {
        return new Attempt.Preparing(sinceMillis, at.locked(), at.earlier(), original, script, stop);
    }

    /** The record must outlast a script that is released at the last moment and uses all of its time. */
    private static Step record(
            OperationState state, Task.Restart task, Attempt.Preparing at, ClusterView view, long nowMillis) {
        Operation operation = state.operation();
        Stop earlier = at.earlier();
        NodeReport node = view.find(task.node());
        boolean overlaps = earlier != null && nowMillis < earlier.dueMillis() && (node == null || !earlier.spent(node));
        long earlierDue = overlaps ? requireNonNull(earlier).dueMillis() : 0;
        long scriptMillis = task.means().scripted() ? operation.timeoutMillis() : 0;
        Stop stop = new Stop(
                operation.id() + "-" + task.node() + "-" + nowMillis,
                task.node(),
                operation.name(),
                // A restart during a playbook's script, such as a package manager's, need not be the script's last.
                task.means() == Means.STEP
                        ? ProcessEvidence.NONE
                        : at.original().process(),
                Math.max(earlierDue, nowMillis + Action.FRESH_MILLIS + scriptMillis + operation.stopsWithinMillis()),
                at.script(),
                operation.stopsWithinMillis(),
                earlierDue);
        Stop replaced = at.stop() == null ? earlier : at.stop();
        OperationState recorded = state.at(with(at, nowMillis, at.original(), at.script(), stop));
        return at.locked()
                ? recorded.then(new Action.RecordStop(stop, replaced == null ? null : replaced.token()))
                : recorded.await(Action.Wait.Cause.PROGRESS, "node " + task.node());
    }

    /** The record was a commit, which a follower that is cut off cannot have applied, so this view shows more. */
    private static Step order(
            OperationState state, Task.Restart task, Attempt.Preparing at, ClusterView view, long nowMillis) {
        CliException refusal = objection(state, task, view);
        if (refusal != null) {
            return awaitGate(state, task, at.sinceMillis(), refusal, nowMillis);
        }
        NodeReport node = view.node(task.node());
        ProcessEvidence before = at.original().process();
        if (outdated(before, node)) {
            return state.then(new Action.Mark(node.id()));
        }
        Ledger ledger = state.ledger();
        return state.with(
                        ledger.touched().containsKey(node.id()) ? ledger : ledger.withTouched(node.id(), at.original()))
                .at(new Attempt.Ordered(
                        nowMillis,
                        at.locked(),
                        at.earlier() != null,
                        before,
                        requireNonNull(at.stop()),
                        null,
                        node.down(),
                        null))
                .then(new Action.Order(
                        node.id(),
                        task.means(),
                        state.operation().downtime().accepted(),
                        at.sinceMillis() + Action.FRESH_MILLIS));
    }

    /**
     * Whether the record must name another process. A node that is down may be starting by itself, and that process would
     * end the record while the order is still on its way. So the record of such a node names none, and runs its full time.
     */
    private static boolean outdated(ProcessEvidence recorded, NodeReport node) {
        if (recorded.equals(ProcessEvidence.NONE)) {
            return identifiable(node) && !node.process().equals(ProcessEvidence.NONE);
        }
        return !identifiable(node) || recorded.compare(node.process()) == ProcessEvidence.Comparison.REPLACED;
    }

    private static boolean identifiable(NodeReport node) {
        return node.reachable() || node.process().pod() != null;
    }

    /** The state as it was before an order that turned out never to have been given. */
    static OperationState unordered(OperationState state) {
        if (!(state.attempt() instanceof Attempt.Ordered at)) {
            return state;
        }
        long node = at.stop().node();
        Ledger.Original original = requireNonNull(state.ledger().touched().get(node));
        boolean firstOrder =
                original.process().equals(at.before()) && ((Task.Restart) state.task()).means() != Means.ROLLBACK;
        return state.with(firstOrder ? state.ledger().withTouched(node, null) : state.ledger())
                .at(new Attempt.Preparing(0, at.locked(), at.overlaps() ? at.stop() : null, original, null, at.stop()));
    }

    /**
     * What a failing run does with its record, if anything. The record of an order stays, even if the script failed:
     * {@code ssh HOST reboot} fails, and reboots.
     */
    static @Nullable Action release(OperationState state, boolean cancelled, long nowMillis) {
        if (state.attempt() instanceof Attempt.Preparing at
                && at.locked()
                && at.earlier() == null
                && at.stop() != null) {
            return new Action.ClearStop(at.stop());
        }
        if (!(state.attempt() instanceof Attempt.Ordered at) || !at.locked()) {
            return null;
        }
        // Once the script has ended, the record need not stand for as long as it might have run.
        // Ctrl-C kills the script of a playbook's step.
        boolean killed = cancelled && ((Task.Restart) state.task()).means() == Means.STEP;
        return killed || at.endedMillis() != null
                ? new Action.AmendStop(at.stop().endedBy(nowMillis))
                : null;
    }
}
