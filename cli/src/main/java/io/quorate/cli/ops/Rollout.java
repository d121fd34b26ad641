package io.quorate.cli.ops;

import static java.util.Objects.requireNonNull;

import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.operation.Downtime;
import io.quorate.cli.operation.Goal;
import io.quorate.cli.operation.Means;
import io.quorate.cli.operation.Operation;
import io.quorate.cli.operation.OperationState;
import io.quorate.cli.operation.Plan;
import io.quorate.cli.operation.Reply;
import io.quorate.cli.operation.Rollouts;
import io.quorate.cli.operation.Task;
import io.quorate.cli.output.Result;
import io.quorate.cli.runner.Engine;
import io.quorate.cli.runner.Helpers;
import io.quorate.cli.runner.Script;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Moves every node to other software: checks, a backup, a canary, the rest, a comparison, and the way back. */
final class Rollout implements Helpers {
    private final Invocation invocation;
    private final RolloutOptions options;
    private final Engine engine;
    private final Operation operation;
    private final boolean needsApachesPasswords;

    /** Either the implementation or the version is given. */
    Rollout(
            Invocation invocation,
            RolloutOptions options,
            NodeReport.@Nullable Implementation implementation,
            @Nullable String version)
            throws IOException, InterruptedException {
        RollOptions.checkGiven("--exec", options.exec);
        RollOptions.checkGiven("--rollback", options.rollback);
        Goal goal = new Goal(implementation, version, options.rollback != null);
        String name = implementation == null ? "upgrade" : "migration";
        this.invocation = invocation;
        this.options = options;
        this.needsApachesPasswords = Unkeying.isNeededFor(goal);
        this.engine = new Engine(invocation, name + " to " + goal.words());
        this.operation = options.roll.operation(name, true, Downtime.of(options.roll.acceptDowntime), Set.of(), goal);
    }

    Engine engine() {
        return engine;
    }

    /**
     * Plans the run and carries it out.
     *
     * @param unchecked what the answer must say could not be checked
     * @param remarks adds the command's own to the plan
     */
    Result carryOut(List<String> unchecked, Consumer<Plan> remarks) throws IOException, InterruptedException {
        OperationState state = Rollouts.start(
                operation, engine.view(), !options.noBackup, options.soak.toMillis(), engine.unfinished(false));
        if (!state.ledger().touched().isEmpty()) {
            engine.resume();
        }
        Plan plan = engine.plan(state, engine.forecast(state));
        remarks.accept(plan);
        unchecked.forEach(plan::warn);
        plan.note(
                options.rollback == null
                        ? "On a failure it halts."
                        : "On a failure it runs --rollback for each node that it has touched.");
        if (invocation.options().dryRun() && !state.todo().isEmpty()) {
            Preflight.check(engine.cluster()).forEach(plan::note);
        }
        return engine.carryOut(state.withUnchecked(unchecked), plan, this);
    }

    @Override
    public Script script(Means means, long node, String host, Path folder) throws IOException {
        String command = means == Means.ROLLBACK ? requireNonNull(options.rollback) : options.exec;
        return options.roll.script(invocation, command, node, host, folder);
    }

    @Override
    public Reply.Served serve(Task.Service service, Path folder) throws IOException, InterruptedException {
        Cluster cluster = engine.cluster();
        Reply.Served served = switch (service) {
            case PREFLIGHT -> new Reply.Served("the checks passed", Preflight.check(cluster));
            case BACKUP ->
                new Reply.Served(
                        Safeguards.backUp(invocation, cluster, folder, options.backup, invocation.console()::remark),
                        List.of());
            case COMPARE -> new Reply.Served(Safeguards.compare(invocation), List.of());
            case ADD_PODS, REMOVE_PODS -> throw new IllegalStateException("a rollout has no " + service);
        };
        if (needsApachesPasswords && service == (options.noBackup ? Task.Service.PREFLIGHT : Task.Service.BACKUP)) {
            Unkeying.await(cluster, options.roll.timeout);
        }
        return served;
    }
}
