package io.quorate.cli.simulation;

import io.quorate.agent.api.ReconfigureOrder;
import io.quorate.agent.api.TransferOrder;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.CommitCheck;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.cluster.ProcessEvidence;
import io.quorate.cli.operation.Action;
import io.quorate.cli.operation.Failure;
import io.quorate.cli.operation.LocalProcess;
import io.quorate.cli.operation.Means;
import io.quorate.cli.operation.Operation;
import io.quorate.cli.operation.OperationState;
import io.quorate.cli.operation.OperationState.Step;
import io.quorate.cli.operation.Reply;
import io.quorate.cli.operation.Stop;
import io.quorate.cli.operation.Task;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.runner.ClusterLock;
import io.quorate.cli.runner.LockStore;
import io.quorate.cli.runner.Platform;
import io.quorate.cli.runner.Runner;
import io.quorate.cli.runner.World;
import io.quorate.membership.Membership;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One run of the CLI: the production runner and lock, with the model behind their interfaces. */
final class Operator implements World, LockStore {
    static final long SESSION_MILLIS = 30_000;

    /** Unwinds the run from wherever it is, as SIGKILL would. */
    private static final class Killed extends Error {
        Killed() {
            super(null, null, false, false);
        }
    }

    private final Storm storm;
    private final Timeline time;
    private final ModelCluster cluster;
    private final Request request;
    private final String host;
    private final Platform platform;
    private final LocalProcess process;
    private final Operation operation;
    private final Runner runner;
    private final List<Task> done = new ArrayList<>();
    private OperationState stored;
    private ModelScript script;
    private long lookedMillis;
    private long suspendedUntilMillis;
    private boolean committed;
    private boolean busy;
    private boolean ended;
    private Action last;

    Operator(Storm storm, Request request, String host, Platform platform, OperationState state, ClusterView view) {
        this.storm = storm;
        this.time = storm.time;
        this.cluster = storm.cluster;
        this.request = request;
        this.host = host;
        this.platform = platform;
        this.operation = state.operation();
        this.stored = state;
        process = storm.lock.newProcess(host, () -> !ended);
        Holder holder = new Holder(operation.id(), operation.name(), process, "");
        runner = new Runner(state, view, this, new ClusterLock(this, holder, other -> storm.lock.life(other, host)));
    }

    /** Takes one step, unless it has ended or is in the middle of one. */
    void step() {
        if (busy || ended) {
            return;
        }
        busy = true;
        try {
            Step step = runner.step();
            if (step != null) {
                last = step.action();
                end(0);
            }
        } catch (Killed e) {
            time.note(this, "is killed");
            end(SESSION_MILLIS);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        busy = false;
    }

    private void end(long sessionMillis) {
        ended = true;
        if (script != null) {
            script.abandon();
        }
        time.after(sessionMillis, () -> storm.lock.endSession(this));
    }

    boolean ended() {
        return ended;
    }

    boolean suspended() {
        return time.now() < suspendedUntilMillis;
    }

    /** Null if it was killed. */
    Action last() {
        return last;
    }

    List<Task> done() {
        return done;
    }

    /** Any call takes time. Meanwhile the CLI may be killed or suspended, and another operator may act. */
    private void call() {
        call(150);
    }

    private void call(int suspendedOneIn) {
        time.advance(time.between(1, 60));
        if (cluster.calm()) {
            return;
        }
        if (storm.strikes(Storm.Fault.KILLED_CLI, 250)) {
            throw new Killed();
        }
        if (storm.strikes(Storm.Fault.SUSPENDED_CLI, suspendedOneIn)) {
            long until = time.now() + time.between(1000, 150_000);
            time.note(this, "is suspended");
            suspendedUntilMillis = until;
            time.after(SESSION_MILLIS, () -> {
                if (time.now() < until) {
                    storm.lock.endSession(this);
                }
            });
            while (time.now() < until) {
                storm.stepRival(this);
                time.advance(time.between(50, 1500));
            }
        } else if (time.oneIn(6)) {
            storm.stepRival(this);
        }
    }

    @Override
    public long nowMillis() {
        return time.now();
    }

    @Override
    public ClusterView look() throws InterruptedException {
        call();
        lookedMillis = time.now();
        ClusterView view = platform.look(this::survey);
        call();
        return view;
    }

    /** Pods may come and go while their nodes are asked. */
    private ClusterView survey() {
        ClusterView view = storm.views.look();
        if (storm.kubernetes != null) {
            time.advance(time.between(1, time.oneIn(10) ? 1500 : 60));
        }
        return view;
    }

    @Override
    public void store(Step step) {
        Action action = step.action();
        time.note(this, action);
        storm.journalled.accept(step);
        if (action instanceof Action.Report report) {
            done.add(stored.todo().get(0));
            request.reported(stored.todo().get(0), report.step(), step.state().ledger());
        } else if (action instanceof Action.Done end) {
            storm.invariants.happened(committed, "the cluster committed at the end");
            request.done(end.view());
        }
        if (!(action instanceof Action.Done)) {
            request.journal(step);
        }
        stored = step.state();
        call();
    }

    @Override
    public Reply perform(Action action, ClusterView view) {
        // An order leaves at once after the runner's last look at the clock. Nothing can close that gap.
        if (!(action instanceof Action.Disruptive)) {
            call();
        }
        Reply reply = action instanceof Action.Disruptive order ? give(order, view) : answer(action, view);
        call();
        return reply;
    }

    private Reply answer(Action action, ClusterView view) {
        if (action instanceof Action.Wait) {
            time.advance(time.between(300, 3000));
        } else if (action instanceof Action.WatchScript watch) {
            time.advance(time.between(100, 2000));
            if (watch.kill()) {
                script.kill();
            }
            return script.ended()
                    ? new Reply.Ended(script.failed() ? new Failure(ExitCode.FAILED, "the script failed", null) : null)
                    : Reply.NONE;
        } else if (action instanceof Action.Spawn spawn) {
            ModelScript spawned = new ModelScript(time, cluster, cluster.node(spawn.node()), operation);
            script = spawned;
            return new Reply.Spawned(storm.lock.newProcess(host, () -> !spawned.ended()));
        } else if (action instanceof Action.Mark mark && storm.kubernetes != null) {
            NodeReport node = view.find(mark.node());
            return new Reply.Marked(node == null ? ProcessEvidence.NONE : node.process());
        } else if (action instanceof Action.Mark mark) {
            ModelNode node = cluster.node(mark.node());
            if (storm.views.ask(node).reachable() && node.mark == ProcessEvidence.UNMARKED) {
                node.mark = time.between(1, Integer.MAX_VALUE);
            }
            return new Reply.Marked(storm.views.ask(node).process());
        } else if (action instanceof Action.Check check) {
            Reply rehearsed = check.means() == Means.POD ? platform.replace(view.node(check.node()), true) : Reply.NONE;
            if (rehearsed instanceof Reply.Deferred || rehearsed instanceof Reply.Declined) {
                return rehearsed;
            }
            time.advance(time.between(10, 2000));
            return new Reply.Checked(null, List.of());
        } else if (action instanceof Action.Inspect) {
            return new Reply.Inspected(Map.of(), List.of(), List.of());
        } else if (action instanceof Action.Ask ask) {
            return new Reply.Found(
                    view, storm.views.ask(cluster.node(ask.member().id())));
        } else if (action instanceof Action.Call call) {
            request.serve(call.service(), platform);
            return new Reply.Served("served", List.of());
        } else if (action instanceof Action.ProbeCommit) {
            committed = cluster.commits();
            return new Reply.Probed(
                    committed ? CommitCheck.COMMITTED : new CommitCheck(CommitCheck.Outcome.STALLED, "stalled"));
        }
        return Reply.NONE;
    }

    private Reply give(Action.Disruptive action, ClusterView view) {
        if (action instanceof Action.Reconfigure change) {
            return new Reply.Reconfigured(reconfigure(change));
        }
        if (action instanceof Action.Transfer transfer) {
            List<Long> successors = cluster.ableVoters().stream()
                    .filter(id -> id != transfer.leader())
                    .toList();
            if (cluster.leader() != cluster.node(transfer.leader()) || successors.isEmpty()) {
                return new Reply.Transferred(new TransferOrder.Result("refused", null, "it does not lead"));
            }
            cluster.lead(cluster.node(time.oneOf(successors)));
            return new Reply.Transferred(new TransferOrder.Result("transferred", cluster.leader().id, ""));
        }
        Action.Order order = (Action.Order) action;
        if (order.means() == Means.POD) {
            storm.kubernetes.lookedMillis = lookedMillis;
            return platform.replace(view.node(order.node()), false);
        }
        ModelNode node = cluster.node(order.node());
        if (!order.acceptDowntime()) {
            storm.invariants.quorumSurvives(cluster.members(), node, lookedMillis);
        }
        ModelNode.Software next = request.softwareAfter(node, order.means());
        if (order.means() == Means.AGENT) {
            new ModelScript(time, cluster, node, operation).orderAgent();
        } else {
            script.release(order.means(), next, storm.strikes(Storm.Fault.BAD_SCRIPT, 2));
        }
        storm.invariants.pendingStopsAreOnRecord();
        return order.means() == Means.AGENT ? new Reply.Ended(null) : Reply.NONE;
    }

    private ReconfigureOrder.Result reconfigure(Action.Reconfigure change) {
        Membership members = cluster.members();
        Membership next = ((Task.Reconfigure) stored.todo().get(0))
                .change()
                .applyTo(members)
                .withVersion(members.version() + 1);
        if (change.order().fromVersion() != members.version()) {
            return new ReconfigureOrder.Result("BAD_VERSION", "");
        }
        // A newcomer that fails after it was seen to catch up is no member, so no later view shows it.
        if (members.members().keySet().containsAll(next.members().keySet())) {
            storm.invariants.quorumSurvives(next, null, lookedMillis);
        }
        boolean commits =
                cluster.commits() && cluster.leader().id == change.leader() && (cluster.calm() || !time.oneIn(8));
        if (commits) {
            cluster.reconfigure(next);
        }
        return new ReconfigureOrder.Result(
                commits && (cluster.calm() || !time.oneIn(5)) ? "OK" : null, "the connection was lost");
    }

    @Override
    public void cancel() {}

    /** A call to the lock waits for the cluster to commit, as the real session does. */
    private void reachLock() {
        call();
        for (long until = time.now() + SESSION_MILLIS; !cluster.commits(); time.advance(500)) {
            if (time.now() > until) {
                throw CliException.failed("lost touch with the cluster");
            }
        }
    }

    @Override
    public Contents read() {
        reachLock();
        Contents contents = storm.lock.contents();
        call();
        return contents;
    }

    @Override
    public boolean setHolder(Contents seen, Holder holder) {
        reachLock();
        return acknowledge(storm.lock.setHolder(seen, holder, this));
    }

    @Override
    public boolean setStop(Contents seen, Stop stop) {
        // Between a read and a write is where a suspension does the most harm.
        call(12);
        reachLock();
        return acknowledge(storm.lock.setStop(seen, stop));
    }

    private boolean acknowledge(boolean applied) {
        storm.invariants.pendingStopsAreOnRecord();
        call();
        return applied && (cluster.calm() || !time.oneIn(20));
    }

    @Override
    public boolean reachable() {
        return cluster.commits();
    }

    @Override
    public String toString() {
        return request.kind + " " + operation.id();
    }
}
