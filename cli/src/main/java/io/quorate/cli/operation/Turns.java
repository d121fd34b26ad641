package io.quorate.cli.operation;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.operation.OperationState.Step;
import io.quorate.cli.output.CliException;
import java.util.List;

/** The start of every task but a soak: the cluster's lock, and the end of whatever stop an earlier run left. */
final class Turns {
    private Turns() {}

    static Step next(OperationState state, long sinceMillis, Observation seen, long nowMillis) {
        ClusterView view = seen.view();
        if (state.task() instanceof Task.Call call && call.service() == Task.Service.COMPARE) {
            return state.then(new Action.Call(call.service()));
        }
        if (!(seen.reply() instanceof Reply.Locked locked)) {
            return view.health() == ClusterView.Health.UNAVAILABLE
                    ? withoutQuorum(state, sinceMillis, view, nowMillis)
                    : state.then(new Action.Lock());
        }
        return locked.stop() == null || mayTakeOver(state, locked.stop(), stage(locked, locked.stop(), view, nowMillis))
                ? begin(state, sinceMillis, locked, view, nowMillis)
                : queue(state.at(new Attempt.Queued(nowMillis)), nowMillis, seen, nowMillis);
    }

    /** Waits long enough to outlast any stop that the same command can have left. */
    static Step queue(OperationState state, long sinceMillis, Observation seen, long nowMillis) {
        ClusterView view = seen.view();
        Operation operation = state.operation();
        boolean timeIsUp = nowMillis - sinceMillis
                >= 2 * Action.FRESH_MILLIS + operation.timeoutMillis() + operation.stopsWithinMillis();
        OperationState afresh = state.at(new Attempt.Starting(nowMillis));
        if (!(seen.reply() instanceof Reply.Locked locked)) {
            return view.health() == ClusterView.Health.UNAVAILABLE
                    ? afresh.await(Action.Wait.Cause.GATE, "the cluster has no quorum")
                    : state.then(new Action.Lock());
        }
        Stop earlier = locked.stop();
        if (earlier == null) {
            return afresh.then(new Action.Lock());
        }
        Stop.Stage stage = stage(locked, earlier, view, nowMillis);
        if (stage == Stop.Stage.OVER) {
            return Rollouts.confirming(afresh, view, earlier.node()).then(new Action.ClearStop(earlier));
        }
        if (locked.script() == LocalProcess.Life.ENDED && earlier.command() != null && !timeIsUp) {
            return state.then(new Action.AmendStop(earlier.endedBy(nowMillis)));
        }
        if (mayTakeOver(state, earlier, stage)) {
            return afresh.then(new Action.Lock());
        }
        String reason = earlier.explain(view, locked.script());
        long overdueMillis = nowMillis - Math.max(sinceMillis, earlier.dueMillis());
        if (timeIsUp || (stage == Stop.Stage.OVERDUE && overdueMillis >= operation.patienceMillis())) {
            boolean stuckPod = stage == Stop.Stage.OVERDUE
                    && state.task() instanceof Task.Restart restart
                    && restart.means() == Means.POD;
            throw CliException.refused(reason)
                    .advise(stuckPod ? Returns.POD_STUCK : earlier.advice(locked.script(), nowMillis));
        }
        return state.await(Action.Wait.Cause.STOP, reason);
    }

    /** A script that still runs may yet do anything to its node. */
    private static Stop.Stage stage(Reply.Locked locked, Stop earlier, ClusterView view, long nowMillis) {
        return locked.script() == LocalProcess.Life.RUNNING ? Stop.Stage.AWAITED : earlier.stage(view, nowMillis);
    }

    /** Acting on a node that is out already costs the cluster nothing more. */
    private static boolean mayTakeOver(OperationState state, Stop earlier, Stop.Stage stage) {
        boolean out = stage == Stop.Stage.OVERDUE || (stage == Stop.Stage.UNDER_WAY && earlier.command() == null);
        boolean mends = state.operation().mends().contains(earlier.node());
        if (state.task() instanceof Task.Restart restart) {
            return out
                    && (mends || restart.means() == Means.ROLLBACK)
                    && state.todo().contains(new Task.Restart(earlier.node(), restart.means()));
        }
        return out && mends && state.task() instanceof Task.Reconfigure;
    }

    private static Step begin(
            OperationState state, long sinceMillis, Reply.Locked locked, ClusterView view, long nowMillis) {
        Task task = state.task();
        if (task instanceof Task.Restart) {
            return Restarts.begin(state.choose(view, locked.stop()), sinceMillis, locked, view, nowMillis);
        }
        if (task instanceof Task.Reconfigure reconfigure) {
            return Reconfigurations.begin(state, reconfigure.change(), view, nowMillis);
        }
        return task instanceof Task.Transfer transfer
                ? Transfers.begin(state, transfer, sinceMillis, locked, view, nowMillis)
                : state.then(new Action.Call(((Task.Call) task).service()));
    }

    /** There is no lock to take, so all that may be done is to restart a voter of a cluster that cannot do without it. */
    private static Step withoutQuorum(OperationState state, long sinceMillis, ClusterView view, long nowMillis) {
        OperationState chosen = state.choose(view, null);
        long waited = nowMillis - sinceMillis;
        if (chosen.task() instanceof Task.Restart restart
                && state.operation().downtime().accepted()
                && Gate.needsDowntime(view, List.of(restart.node()))
                && waited >= state.operation().patienceMillis()) {
            return Restarts.begin(chosen, sinceMillis, null, view, nowMillis);
        }
        if (waited >= state.operation().timeoutMillis()) {
            throw CliException.refused(Gate.noQuorum(view)).advise(Gate.WITHOUT_QUORUM);
        }
        return state.await(Action.Wait.Cause.GATE, "the cluster has no quorum");
    }
}
