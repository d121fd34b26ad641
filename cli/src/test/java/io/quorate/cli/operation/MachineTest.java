package io.quorate.cli.operation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.CommitCheck;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.cluster.Views;
import io.quorate.cli.operation.OperationState.Step;
import io.quorate.cli.output.ExitCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What the simulation's model does not vary: digests, checks and Ctrl-C. */
class MachineTest {
    private static final Task MOVE = new Task.Restart(1, Means.EXEC);

    /** Runs the tasks on a cluster that always obeys. The test answers those actions for which it returns a reply. */
    private static List<Action> run(Goal goal, ClusterView moved, Function<Action, Reply> answers, Task... tasks) {
        Operation operation = new Operation("id", "test", 5000, 5000, Downtime.NONE, Set.of(), goal);
        OperationState state = OperationState.start(operation, List.of(tasks));
        List<Action> actions = new ArrayList<>();
        ClusterView view = Views.of("FFL");
        Reply reply = Reply.NONE;
        for (long now = 0; ; now += 100) {
            Step step = Machine.next(state, new Observation(reply, view), now);
            state = step.state();
            Action action = step.action();
            actions.add(action);
            if (action instanceof Action.Done || action instanceof Action.Halt) {
                return actions;
            }
            view = action instanceof Action.Order ? moved : view;
            reply = Objects.requireNonNullElse(answers.apply(action), obey(action, view, now));
        }
    }

    private static Reply obey(Action action, ClusterView view, long now) {
        return switch (action.getClass().getSimpleName()) {
            case "Lock" -> new Reply.Locked(now, null, LocalProcess.Life.ENDED);
            case "Check" -> new Reply.Checked(null, List.of());
            case "Inspect" -> new Reply.Inspected(Map.of("sasl", "required"), List.of(), List.of());
            case "Spawn" -> new Reply.Spawned(new LocalProcess("host", 1));
            case "Mark" -> new Reply.Marked(view.node(1).process());
            case "WatchScript" -> new Reply.Ended(null);
            case "ProbeCommit" -> new Reply.Probed(CommitCheck.COMMITTED);
            default -> Reply.NONE;
        };
    }

    private static ClusterView upgraded(String mismatches) {
        ClusterView view = Views.of("FFL");
        return view.with(NodeReport.apache(1, view.node(1).address(), NodeReport.State.FOLLOWING, "4.0.0", Views.ZXID)
                .withMetrics(Map.of("digest_mismatches_count", mismatches)));
    }

    private static Failure failure(List<Action> actions) {
        return ((Action.Halt) actions.get(actions.size() - 1)).failure();
    }

    @Test
    void aCanaryWithADigestMismatchHaltsTheRun() {
        List<Action> actions = run(
                new Goal(null, "4.0.0", false),
                upgraded("2.0"),
                action -> null,
                MOVE,
                new Task.Soak(1000),
                new Task.Restart(2, Means.EXEC));

        assertThat(failure(actions).message()).contains("node 1, reports a digest mismatch");
        assertThat(actions).filteredOn(Action.Order.class::isInstance).hasSize(1);
    }

    @Test
    void anObjectionBeforeTheOrderChangesNothing() {
        Failure damaged = new Failure(ExitCode.REFUSED, "its log is damaged", "Mend it.");
        List<Action> actions = run(
                null,
                null,
                action -> action instanceof Action.Check ? new Reply.Checked(damaged, List.of()) : null,
                MOVE);

        assertThat(failure(actions))
                .isEqualTo(new Failure(ExitCode.REFUSED, "cannot stop node 1: its log is damaged", "Mend it."));
        assertThat(actions).noneMatch(action -> action instanceof Action.RecordStop || action instanceof Action.Order);
    }

    @Test
    void anOrderThatIsDeclinedLeavesNoRecordAndChangesNothing() {
        Failure refusal = new Failure(ExitCode.REFUSED, "the agent refuses", null);
        List<Action> actions = run(
                null,
                Views.of("FFL"),
                action -> action instanceof Action.Order ? new Reply.Declined(refusal) : null,
                new Task.Restart(1, Means.AGENT));

        assertThat(failure(actions)).isEqualTo(refusal);
        assertThat(actions.get(actions.size() - 2)).isInstanceOf(Action.ClearStop.class);
    }

    @Test
    void ctrlCKeepsTheRecordOfAnOrderAndRollsNothingBack() {
        List<Action> actions = run(
                new Goal(null, "4.0.0", true),
                upgraded("0"),
                action -> action instanceof Action.WatchScript ? new Reply.Cancelled() : null,
                MOVE);

        assertThat(failure(actions).message()).contains("cancelled while node 1 restarts");
        assertThat(actions)
                .noneMatch(Action.ClearStop.class::isInstance)
                .filteredOn(Action.Order.class::isInstance)
                .hasSize(1);
    }

    @Test
    void theAdviceOnANodeThatAnEarlierRunLeftDownFitsHowNodesAreRestarted() {
        assertThat(refusalBehindADeadNode(Means.EXEC).advice()).contains("quorate restart 2 --exec");
        assertThat(refusalBehindADeadNode(Means.POD).advice())
                .contains("kubectl describe")
                .doesNotContain("--exec");
    }

    private static Failure refusalBehindADeadNode(Means means) {
        ClusterView view = Views.of("FxL");
        Stop overdue = new Stop("token", 2, "roll", view.node(1).process(), 0, null, null, 0);
        Reply locked = new Reply.Locked(0, overdue, LocalProcess.Life.ENDED);
        OperationState state = OperationState.start(
                new Operation("id", "test", 5000, 5000, Downtime.NONE, Set.of(), null),
                List.of(new Task.Restart(1, means)));
        for (long now = 0; now < 60_000; now += 1000) {
            Step step = Machine.next(state, new Observation(locked, view), now);
            if (step.action() instanceof Action.Halt halt) {
                return halt.failure();
            }
            state = step.state();
        }
        throw new AssertionError("the run waits for ever");
    }

    @Test
    void aForecastRefusesARunThatCouldOnlyBegin() {
        Operation operation = Operation.withoutStops("id", "test", Duration.ofMinutes(1), Set.of());
        OperationState state = OperationState.start(
                operation, List.of(new Task.Restart(2, Means.EXEC), new Task.Restart(4, Means.EXEC)));

        assertThat(Forecast.of(state, Views.of("FFLO")).restarts()).containsExactly(4L, 2L);
        assertThatThrownBy(() -> Forecast.of(state, Views.of("xFLO"))).hasMessageContaining("cannot stop node 2");
    }
}
