package io.quorate.cli.runner;

import static java.util.Objects.requireNonNull;

import io.quorate.agent.api.Contact;
import io.quorate.agent.api.TransferOrder;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.ClientPorts;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.cluster.ProcessEvidence;
import io.quorate.cli.context.Setting;
import io.quorate.cli.guards.GuardTrials;
import io.quorate.cli.guards.Guards;
import io.quorate.cli.operation.Action;
import io.quorate.cli.operation.Failure;
import io.quorate.cli.operation.LocalProcess;
import io.quorate.cli.operation.Means;
import io.quorate.cli.operation.OperationState.Step;
import io.quorate.cli.operation.Reply;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Progress;
import io.quorate.cli.output.Style;
import io.quorate.cli.output.Text;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The real cluster, scripts, journal and terminal of one run. */
final class LiveWorld implements World, AutoCloseable {
    private static final long PAUSE_MILLIS = 200;

    private final Invocation invocation;
    private final Cluster cluster;
    private final Platform platform;
    private final Helpers helpers;
    private final Journal journal;
    private ClusterView latest;
    private @Nullable Script script;
    private @Nullable Progress progress;
    private boolean announced;
    private boolean failing;

    LiveWorld(
            Invocation invocation,
            Cluster cluster,
            Platform platform,
            ClusterView view,
            Helpers helpers,
            Journal journal) {
        this.invocation = invocation;
        this.cluster = cluster;
        this.platform = platform;
        this.latest = view;
        this.helpers = helpers;
        this.journal = journal;
    }

    ClusterView latest() {
        return latest;
    }

    @Override
    public long nowMillis() {
        return System.currentTimeMillis();
    }

    @Override
    public ClusterView look() throws InterruptedException {
        invocation.cancellation().check();
        latest = platform.look(cluster::observe);
        return latest;
    }

    @Override
    public void store(Step step) throws IOException {
        OperationLog.store(journal, step);
        Failure failure = step.state().ledger().failure();
        if (failure != null && !failing && step.state().attempt() == null) {
            say("rolling back, since " + failure.message());
        }
        failing = failure != null;
        if (step.action() instanceof Action.RecordStop || step.action() instanceof Action.Reconfigure) {
            cluster.expectNewMembers();
        }
    }

    @Override
    public Reply perform(Action action, ClusterView view) throws IOException, InterruptedException {
        if (action instanceof Action.Wait wait) {
            pause(wait, view);
        } else if (action instanceof Action.Say say) {
            say(say.remark());
        } else if (action instanceof Action.Report report) {
            Duration took = Duration.ofMillis(report.step().millis());
            remark(
                    Style.GOOD.of("[" + report.position() + "/" + report.total() + "] "),
                    report.step().result(),
                    Style.DIM.of(" (" + Text.duration(took) + ")"));
        } else if (action instanceof Action.Spawn spawn) {
            endScript();
            script = helpers.script(spawn.means(), spawn.node(), view.host(spawn.node()), journal.folder());
            return new Reply.Spawned(Processes.of(script.handle()));
        } else if (action instanceof Action.WatchScript watch) {
            return requireNonNull(script).watch(watch.kill());
        } else if (action instanceof Action.Call call) {
            return helpers.serve(call.service(), journal.folder());
        } else if (action instanceof Action.Disruptive order) {
            return give(order, view);
        } else {
            return examine(action, view);
        }
        return Reply.NONE;
    }

    private Reply give(Action.Disruptive action, ClusterView view) throws IOException, InterruptedException {
        if (action instanceof Action.Reconfigure change) {
            return new Reply.Reconfigured(
                    cluster.node(view.node(change.leader())).reconfigure(change.order()));
        }
        if (action instanceof Action.Transfer transfer) {
            TransferOrder.Result result =
                    cluster.node(view.node(transfer.leader())).transferLeadership(transfer.successor());
            return new Reply.Transferred(
                    result == null ? new TransferOrder.Result("refused", null, "it has no agent") : result);
        }
        Action.Order order = (Action.Order) action;
        NodeReport node = view.node(order.node());
        say("restarting node " + node.id() + " (" + Text.word(node.state()) + ")");
        if (order.means() == Means.POD) {
            return platform.replace(node, false);
        }
        if (order.means().scripted()) {
            requireNonNull(script).release();
            return Reply.NONE;
        }
        try {
            cluster.node(node).restart(view, order.acceptDowntime());
        } catch (CliException declined) {
            return new Reply.Declined(Failure.of(declined));
        } catch (IOException unanswered) {
            say("the order may not have arrived: " + unanswered.getMessage());
        }
        return new Reply.Ended(null);
    }

    private Reply examine(Action action, ClusterView view) throws IOException, InterruptedException {
        if (action instanceof Action.Check check) {
            Reply rehearsed = check.means() == Means.POD ? platform.replace(view.node(check.node()), true) : Reply.NONE;
            return rehearsed instanceof Reply.Deferred || rehearsed instanceof Reply.Declined
                    ? rehearsed
                    : new StopChecks(cluster).check(view, check.node(), check.means());
        }
        if (action instanceof Action.Mark mark) {
            NodeReport node = view.find(mark.node());
            if (node == null) {
                return new Reply.Marked(ProcessEvidence.NONE);
            }
            return new Reply.Marked((node.process().pod() == null ? cluster.mark(node) : node).process());
        }
        if (action instanceof Action.Inspect inspect) {
            return inspect(inspect, view);
        }
        if (action instanceof Action.Ask ask) {
            return new Reply.Found(view, find(ask.member(), view));
        }
        return new Reply.Probed(cluster.probeCommit(view).commit());
    }

    private Reply inspect(Action.Inspect action, ClusterView view) throws InterruptedException {
        Guards now = GuardTrials.of(cluster, view.node(action.node()));
        if (action.before() == null) {
            return new Reply.Inspected(now.toMap(), List.of(), List.of());
        }
        Guards before = Guards.fromMap(action.before());
        List<String> uncompared = Guards.uncompared(before, now).stream()
                .map(clause -> "not compared before and after a node's move: " + clause)
                .toList();
        return new Reply.Inspected(now.toMap(), Guards.differences(before, now), uncompared);
    }

    private NodeReport find(Member member, ClusterView view) {
        NodeReport known = view.find(member.id());
        if (known != null) {
            return known;
        }
        if (member.client() != null) {
            // The port in a server line never speaks TLS.
            return new Cluster(cluster.target().with(Map.of(Setting.TLS, "false")), invocation.home())
                    .ask(member.client().on(member.host()));
        }
        Endpoint address = ClientPorts.ofNewcomer(view, member, cluster.target().tls());
        return address == null ? NodeReport.unanswered(member.id(), null, Contact.NO_ADDRESS) : cluster.ask(address);
    }

    private void pause(Action.Wait wait, ClusterView view) throws InterruptedException {
        if (wait.cause() == Action.Wait.Cause.STOP && !announced) {
            say("waiting: " + wait.reason());
            announced = true;
        }
        if (progress == null) {
            progress = invocation.console().progress("", 0);
        }
        progress.label("      waiting" + (wait.cause() == Action.Wait.Cause.PROGRESS ? " for " : ": ") + wait.reason());
        if (wait.cause() != Action.Wait.Cause.GATE || !cluster.waitLongerFor(view)) {
            Thread.sleep(PAUSE_MILLIS);
        }
    }

    private void say(String text) {
        remark(Style.DIM.of("      " + text));
    }

    private void remark(Object... parts) {
        endProgress();
        announced = false;
        invocation.console().remark(parts);
    }

    private void endProgress() {
        if (progress != null) {
            progress.close();
            progress = null;
        }
    }

    private void endScript() {
        if (script != null) {
            script.close();
            script = null;
        }
    }

    @Override
    public void cancel() {
        // The run has yet to tidy its record, which an interrupt that is still pending would prevent.
        Thread.interrupted();
        endScript();
    }

    @Override
    public void close() {
        endProgress();
        endScript();
    }

    @Override
    public boolean runsInside(LocalProcess process) {
        return Processes.isAncestor(process);
    }
}
