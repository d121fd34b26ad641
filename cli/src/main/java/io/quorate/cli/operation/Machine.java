package io.quorate.cli.operation;

import static java.util.Objects.requireNonNull;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.CommitCheck;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.operation.OperationState.Step;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Text;
import java.util.List;
import java.util.Map;

/** The one state machine of all operations. It begins each task, ends the run, and deals with failures. */
public final class Machine {

    private Machine() {}

    /**
     * The next state and action.
     *
     * @param nowMillis the time of day just before the view was taken, so that the view is no older than the time
     */
    public static Step next(OperationState state, Observation seen, long nowMillis) {
        if (state.attempt() instanceof Attempt.Halting) {
            return halt(state);
        }
        if (seen.reply() instanceof Reply.Cancelled) {
            return fail(state, Failure.of(cancelled(state)), false, nowMillis);
        }
        if (seen.reply() instanceof Reply.Failed failed) {
            return fail(state, failed.failure(), true, nowMillis);
        }
        if (seen.reply() instanceof Reply.Declined declined) {
            return fail(Restarts.unordered(state), declined.failure(), true, nowMillis);
        }
        OperationState known =
                seen.reply() instanceof Reply.Deferred ? Restarts.unordered(state) : afterEffects(state, seen.reply());
        try {
            return seen.reply() instanceof Reply.Deferred deferred
                    ? Restarts.putOff(known, deferred.reason().exception(), nowMillis)
                    : advance(known, seen, nowMillis);
        } catch (CliException failure) {
            return fail(known, Failure.of(failure), true, nowMillis);
        }
    }

    /** Notes a change as soon as one may have been made, since exit codes 2 and 3 promise that there was none. */
    private static OperationState afterEffects(OperationState state, Reply reply) {
        boolean changes = state.attempt() instanceof Attempt.Ordered
                || (reply instanceof Reply.Served && state.task().equals(new Task.Call(Task.Service.ADD_PODS)))
                || (reply instanceof Reply.Reconfigured answer && Reconfigurations.mayHaveCommitted(answer.result()))
                || (reply instanceof Reply.Transferred answer && !Transfers.refused(answer.result()));
        return changes && !state.ledger().changed() ? state.with(state.ledger().withChange()) : state;
    }

    private static Step advance(OperationState stored, Observation seen, long nowMillis) {
        OperationState state = stored.attempt() == null ? stored.begin(nowMillis) : stored;
        if (state.todo().isEmpty()) {
            return state.ledger().failure() == null ? conclude(state, seen, nowMillis) : rolledBack(state);
        }
        Task task = state.task();
        if (task instanceof Task.Soak soak) {
            return Soaks.next(state, soak, seen, nowMillis);
        }
        if (seen.reply() instanceof Reply.Served served) {
            return state.withUnchecked(served.unchecked()).finish(served.result(), nowMillis);
        }
        if (state.attempt() instanceof Attempt.Queued queued) {
            return Turns.queue(state, queued.sinceMillis(), seen, nowMillis);
        }
        if (state.attempt() instanceof Attempt.Starting starting) {
            return Turns.next(state, starting.sinceMillis(), seen, nowMillis);
        }
        if (task instanceof Task.Restart restart) {
            return Restarts.next(state, restart, seen, nowMillis);
        }
        return task instanceof Task.Reconfigure reconfigure
                ? Reconfigurations.next(state, reconfigure.change(), seen, nowMillis)
                : Transfers.next(state, (Task.Transfer) task, seen, nowMillis);
    }

    /** A leader that is elected and commits nothing is not healthy, so a run ends with a commit. */
    private static Step conclude(OperationState state, Observation seen, long nowMillis) {
        if (!(seen.reply() instanceof Reply.Probed probed)) {
            return state.then(new Action.ProbeCommit());
        }
        ClusterView view = seen.view().withCommit(probed.commit());
        boolean unchecked = probed.commit().outcome() == CommitCheck.Outcome.UNCHECKED;
        if (view.health() == ClusterView.Health.UNAVAILABLE || !(probed.commit().proved() || unchecked)) {
            String missing = probed.commit().proved()
                    ? "there is no quorum"
                    : probed.commit().detail();
            return state.awaitProgress(state.begunMillis(), nowMillis, "a commit", missing);
        }
        Goal goal = state.operation().goal();
        for (NodeReport node : view.nodes()) {
            if (goal != null && node.serving() && !goal.reachedBy(node)) {
                throw CliException.failed(
                                "node " + node.id() + " runs " + Goal.software(node) + ", not " + goal.words())
                        .advise("Run the command again to move it.");
            }
        }
        return state.withUnchecked(
                        unchecked
                                ? List.of("whether the cluster commits is not known: "
                                        + probed.commit().detail())
                                : List.of())
                .then(new Action.Done(view));
    }

    private static CliException cancelled(OperationState state) {
        return state.attempt() instanceof Attempt.Ordered ordered
                ? CliException.failed("cancelled while node " + ordered.stop().node() + " restarts")
                        .advise("That restart goes on. No command will stop another node until it is back.")
                : CliException.failed("cancelled");
    }

    private static Step fail(OperationState state, Failure cause, boolean mayRollBack, long nowMillis) {
        Ledger ledger =
                state.attempt() instanceof Attempt.Ordered ? state.ledger().withChange() : state.ledger();
        Failure first = ledger.failure();
        Failure failure = first == null ? cause : first.and("The rollback failed too: " + cause.message());
        Action release = Restarts.release(state, !mayRollBack, nowMillis);
        OperationState failed = state.with(ledger.withFailure(failure));
        if (first == null && mayRollBack && rollsBack(failed)) {
            List<Task> undoing = ledger.touched().keySet().stream()
                    .<Task>map(node -> new Task.Restart(node, Means.ROLLBACK))
                    .toList();
            Ledger promised = failed.ledger().withChange();
            return failed.with(promised)
                    .withTodo(undoing)
                    .at(null)
                    .then(release == null ? new Action.Wait(Action.Wait.Cause.PROGRESS, "the rollback") : release);
        }
        return release == null ? halt(failed) : failed.at(new Attempt.Halting()).then(release);
    }

    /** A run that is refused by its first checks has found nothing wrong with what an earlier run did. */
    private static boolean rollsBack(OperationState state) {
        Goal goal = state.operation().goal();
        return goal != null
                && goal.rollsBack()
                && !state.ledger().touched().isEmpty()
                && !state.todo().isEmpty()
                && !state.task().equals(new Task.Call(Task.Service.PREFLIGHT));
    }

    private static Step rolledBack(OperationState state) {
        Ledger ledger = state.ledger();
        Failure failure = requireNonNull(ledger.failure())
                .and("Rolled back: " + Text.nodes(ledger.touched().keySet()) + ".");
        return halt(state.with(new Ledger(ledger.done(), Map.of(), null, List.of(), true, failure)));
    }

    private static Step halt(OperationState state) {
        Failure failure = requireNonNull(state.ledger().failure());
        if (state.ledger().changed()) {
            String message = "the " + state.operation().name() + " halted: " + failure.message();
            failure = new Failure(ExitCode.FAILED, message, failure.advice());
        }
        return state.then(new Action.Halt(failure));
    }
}
