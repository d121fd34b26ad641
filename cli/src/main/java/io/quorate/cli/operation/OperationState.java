package io.quorate.cli.operation;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.output.CliException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the machine knows, and what the journal stores.
 *
 * @param todo the tasks that are left; the first is under way
 * @param begunMillis when the first task began
 * @param attempt null between two tasks
 */
public record OperationState(
        Operation operation,
        List<Task> todo,
        long begunMillis,
        @Nullable Attempt attempt,
        Ledger ledger) {

    /** The next state, which the runner stores, and the action that it then performs. */
    public record Step(OperationState state, Action action) {}

    public static OperationState start(Operation operation, List<? extends Task> tasks) {
        return new OperationState(operation, List.copyOf(tasks), 0, null, Ledger.EMPTY);
    }

    /**
     * Goes on from a stored state, with the options of the new command line. The task that was cut short begins again:
     * the cluster's record, not the journal, says whether its stop may still come.
     */
    public OperationState resume(Operation again, List<Task> tasks) {
        Ledger kept = new Ledger(List.of(), ledger.touched(), null, ledger.unchecked(), false, null);
        return new OperationState(again, tasks, 0, null, kept);
    }

    /** Says what ran as the node when the run was planned. If that is replaced meanwhile, it needs no restart. */
    public OperationState replacing(NodeReport node) {
        return with(ledger.withTouched(node.id(), new Ledger.Original(Goal.software(node), node.process(), null)));
    }

    /** Adds to what the answer will say could not be checked. */
    public OperationState withUnchecked(List<String> unchecked) {
        return unchecked.isEmpty() ? this : with(ledger.withUnchecked(unchecked));
    }

    Task task() {
        return todo.get(0);
    }

    OperationState at(@Nullable Attempt next) {
        return new OperationState(operation, todo, begunMillis, next, ledger);
    }

    OperationState with(Ledger next) {
        return new OperationState(operation, todo, begunMillis, attempt, next);
    }

    OperationState withTodo(List<Task> tasks) {
        return new OperationState(operation, tasks, begunMillis, attempt, ledger);
    }

    OperationState begin(long nowMillis) {
        return new OperationState(operation, todo, nowMillis, new Attempt.Starting(nowMillis), ledger);
    }

    OperationState withoutTask() {
        return withTodo(List.copyOf(todo.subList(1, todo.size()))).at(null);
    }

    Step then(Action action) {
        return new Step(this, action);
    }

    Step await(Action.Wait.Cause cause, String reason) {
        return then(new Action.Wait(cause, reason));
    }

    /** Waits for the gate, or refuses once that has taken too long. */
    Step awaitGate(long sinceMillis, long nowMillis, CliException refusal) {
        if (nowMillis - sinceMillis >= operation.patienceMillis()) {
            throw refusal;
        }
        return await(Action.Wait.Cause.GATE, refusal.getMessage());
    }

    /** Waits for something that is on its way, or fails after the timeout. */
    Step awaitProgress(long sinceMillis, long nowMillis, String subject, String missing) {
        if (nowMillis - sinceMillis >= operation.timeoutMillis()) {
            throw operation.gaveUp(subject, missing);
        }
        return await(Action.Wait.Cause.PROGRESS, subject + ": " + missing);
    }

    Step finish(String result, long nowMillis) {
        return finish(result, true, nowMillis);
    }

    Step finish(String result, boolean proved, long nowMillis) {
        FinishedStep step = new FinishedStep(result, nowMillis - begunMillis, proved);
        int before = ledger.done().size();
        return withoutTask()
                .with(ledger.withDone(step))
                .then(new Action.Report(step, before + 1, before + todo.size()));
    }

    /** If a restart is next, brings forward that of the safest node, or of the node that was being stopped already. */
    OperationState choose(ClusterView view, @Nullable Stop earlier) {
        if (!(task() instanceof Task.Restart first)) {
            return this;
        }
        int chosen = earlier == null ? -1 : todo.indexOf(new Task.Restart(earlier.node(), first.means()));
        List<NodeReport> order = RollOrder.of(view);
        for (int i = 0; chosen < 0 && i < order.size(); i++) {
            chosen = todo.indexOf(new Task.Restart(order.get(i).id(), first.means()));
        }
        List<Task> tasks = new ArrayList<>(todo);
        Collections.swap(tasks, 0, Math.max(0, chosen));
        return withTodo(tasks);
    }
}
