package io.quorate.cli.runner;

import io.quorate.agent.api.Deadline;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.cluster.ProcessEvidence;
import io.quorate.cli.cluster.StopCheck;
import io.quorate.cli.operation.Action;
import io.quorate.cli.operation.Failure;
import io.quorate.cli.operation.Forecast;
import io.quorate.cli.operation.Gate;
import io.quorate.cli.operation.Means;
import io.quorate.cli.operation.OperationState;
import io.quorate.cli.operation.OperationState.Step;
import io.quorate.cli.operation.Outcome;
import io.quorate.cli.operation.Plan;
import io.quorate.cli.operation.Reply;
import io.quorate.cli.operation.Task;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Where a command hands over its operation: to be forecast and checked, confirmed, and then carried out. */
public final class Engine {
    /** A refusal is put off for this long, since a follower may be a moment from catching up. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    /** The restart that a killed run left behind may have caused an election. */
    private static final Duration PATIENCE_ON_RESUMING = Duration.ofSeconds(10);

    /** A run that was left for longer is resumed only if the operator says so. */
    private static final Duration RECENT = Duration.ofDays(1);

    private final Invocation invocation;
    private final Cluster cluster;
    private final Platform platform;
    private final OperationLog.Request request;
    private ClusterView view;
    private OperationLog.@Nullable Unfinished resumed;

    /**
     * Looks at the cluster.
     *
     * @param command the words that make two runs the same command, such as "migrate quorate"
     */
    public Engine(Invocation invocation, String command) throws IOException, InterruptedException {
        this(invocation, command, Platform.HOSTS);
    }

    public Engine(Invocation invocation, String command, Platform platform) throws IOException, InterruptedException {
        this.invocation = invocation;
        this.platform = platform;
        this.cluster = Cluster.of(invocation).trackProcesses();
        this.request = new OperationLog.Request(cluster.target().connectString(), command);
        this.view = platform.look(cluster::observeMembers);
    }

    public static String newId() {
        return UUID.randomUUID().toString();
    }

    public Cluster cluster() {
        return cluster;
    }

    /** The cluster as it was last seen. */
    public ClusterView view() {
        return view;
    }

    /** The state in which the last run of this command was killed, cancelled or halted; null if it finished. */
    public @Nullable OperationState unfinished(boolean howeverOld) throws IOException {
        OperationLog.Unfinished last;
        try {
            last = OperationLog.unfinished(journals(), request);
        } catch (CliException damaged) {
            // An old journal must not stand between an operator and a restart.
            invocation.console().warn(damaged.getMessage() + ", so that run cannot be resumed");
            return null;
        }
        return last != null && (howeverOld || last.time().plus(RECENT).isAfter(Instant.now())) ? last.state() : null;
    }

    /** Has the run go on in the journal of the {@link #unfinished} one. */
    public void resume() throws IOException {
        resumed = OperationLog.unfinished(journals(), request);
    }

    /** Refuses a run that could not finish. */
    public Forecast forecast(OperationState state) throws InterruptedException {
        Deadline deadline = Deadline.after(resumed == null ? PATIENCE : PATIENCE_ON_RESUMING);
        while (true) {
            try {
                return Forecast.of(state, view);
            } catch (CliException refusal) {
                if (refusal.exitCode() != ExitCode.REFUSED || !(cluster.waitLongerFor(view) || deadline.pause())) {
                    throw refusal;
                }
                view = platform.look(cluster::observeMembers);
            }
        }
    }

    /** The plan, once every restart in it has passed the checks that are made again before each. */
    public Plan plan(OperationState state, Forecast forecast) throws IOException, InterruptedException {
        Plan plan = new Plan(state.operation(), forecast);
        if (resumed != null) {
            plan.note("This goes on from the unfinished run in " + resumed.folder());
        }
        Set<String> unchecked = new LinkedHashSet<>();
        List<Long> unprovable = new ArrayList<>();
        StopChecks checks = new StopChecks(cluster);
        List<Long> nodes = forecast.restarts();
        List<Task.Restart> restarts = forecast.tasks().stream()
                .filter(Task.Restart.class::isInstance)
                .map(Task.Restart.class::cast)
                .toList();
        for (Task.Restart restart : restarts) {
            if (restart.means() == Means.AGENT) {
                requireAgent(view.node(restart.node()));
            }
        }
        List<StopCheck.Finding> findings = nodes.isEmpty() ? List.of() : checks.inspect(view, nodes);
        for (Task.Restart restart : restarts) {
            long id = restart.node();
            Reply.Checked checked = checks.judge(view, List.of(id), StopChecks.relevant(findings, id, restart.means()));
            if (checked.objection() != null) {
                throw Gate.Verdict.refusal(
                                List.of(id),
                                checked.objection().message(),
                                checked.objection().advice())
                        .refusal();
            }
            unchecked.addAll(checked.unchecked());
            if (state.operation().goal() == null
                    && view.node(id).serving()
                    && restart.means() != Means.POD
                    && !cluster.canProveRestart(view.node(id))) {
                unprovable.add(id);
            }
        }
        unchecked.forEach(plan::warn);
        if (!unprovable.isEmpty()) {
            Duration wait = Duration.ofMillis(state.operation().stopsWithinMillis());
            plan.warn("nothing can prove a restart of " + Text.nodes(unprovable) + ", so the run waits "
                    + Text.duration(wait) + " after each (--stops-within). " + ProcessEvidence.WHAT_TO_ENABLE);
        }
        return plan;
    }

    private void requireAgent(NodeReport node) throws InterruptedException {
        try {
            cluster.node(node).checkRestartable();
        } catch (IOException e) {
            throw CliException.refused("node " + node.id() + " could not be ordered to restart: " + e.getMessage())
                    .advise("Give --exec with the command that restarts it.");
        }
    }

    /** Asks, and runs the operation. Returns an {@link Outcome}, or on a dry run the plan. */
    public Result carryOut(OperationState state, Plan plan, Helpers helpers) throws IOException, InterruptedException {
        if (state.todo().isEmpty() && resumed == null) {
            return Outcome.of(state, cluster.probeCommit(view), null);
        }
        if (!invocation.confirm(plan, "Go ahead?")) {
            return plan;
        }
        String name = state.operation().name();
        try (Journal journal = resumed == null
                        ? Journal.create(journals(), Journal.newId(name), StateJson.write(request))
                        : Journal.open(resumed.folder());
                LiveWorld world = new LiveWorld(invocation, cluster, platform, view, helpers, journal);
                LockZnodes znodes = new LockZnodes(cluster, world::latest)) {
            Step last = new Runner(state, view, world, SharedLock.lock(invocation, znodes, name)).run();
            if (last.action() instanceof Action.Done done) {
                return Outcome.of(last.state(), done.view(), journal.folder().toString());
            }
            Failure failure = ((Action.Halt) last.action()).failure();
            throw (last.state().ledger().changed() ? failure.and("The journal is in " + journal.folder()) : failure)
                    .exception();
        }
    }

    private Path journals() {
        return invocation.home().resolve("journals");
    }
}
