package io.quorate.cli.operation;

import static java.util.Objects.requireNonNull;

import io.quorate.agent.api.Contact;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.cluster.ProcessEvidence;
import io.quorate.cli.operation.OperationState.Step;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One node's restart from its order on: the script's end, the proof of a new process, and the node's catching up. */
final class Returns {
    /** How much older than the order a process may seem, since clocks differ and a look takes time. */
    private static final long AGE_SLACK_MILLIS = 10_000;

    private static final String STUCK = "It runs but has not caught up. To find the cause: quorate doctor\n"
            + "If a setting of the others must change, such as initLimit, restart them by id: quorate restart ID...";

    static final String POD_STUCK = "No other pod is replaced meanwhile. To find the cause, give its pod to"
            + " kubectl describe and kubectl logs.\nThen mend the template or roll it back, and roll again.";

    /** What has been seen of the restart. */
    private enum Evidence {
        PROOF,
        /** The port was closed for a while, and nothing speaks against a restart. A fault of the network looks alike. */
        SIGNS,
        NONE
    }

    private Returns() {}

    static Step next(OperationState state, Task.Restart task, Observation seen, long nowMillis) {
        if (state.attempt() instanceof Attempt.Back back) {
            return confirm(state, task, back, seen.reply(), nowMillis);
        }
        Attempt.Ordered at = noting(
                (Attempt.Ordered) requireNonNull(state.attempt()), seen.view().find(task.node()));
        if (seen.reply() instanceof Reply.Ended ended) {
            Attempt.Ordered next = at.with(at.stop().endedBy(nowMillis), nowMillis, at.seenAbsent(), ended.failure());
            return task.means() == Means.STEP
                    ? state.at(next).then(new Action.Mark(task.node()))
                    : state.at(next).await(Action.Wait.Cause.PROGRESS, "node " + task.node());
        }
        if (seen.reply() instanceof Reply.Marked marked) {
            // Only a restart after the script's end can be its last, so it is this process that must give way.
            Stop stop = at.stop().of(marked.process());
            return state.at(at.with(stop, at.endedMillis(), at.seenAbsent(), at.failure()))
                    .then(new Action.AmendStop(stop));
        }
        Long endedMillis = at.endedMillis();
        if (endedMillis == null) {
            boolean overrun =
                    nowMillis - at.orderedMillis() >= state.operation().timeoutMillis();
            return state.at(at).then(new Action.WatchScript(overrun));
        }
        return task.means() == Means.STEP
                ? awaitStep(state.at(at), task, at, seen.view(), nowMillis)
                : awaitRestart(state.at(at), task, at, endedMillis, seen.view(), nowMillis);
    }

    private static Attempt.Ordered noting(Attempt.Ordered at, @Nullable NodeReport node) {
        boolean absent;
        if (node == null || !node.reachable()) {
            // A paused process is silent too.
            absent = at.seenAbsent()
                    || node == null
                    || (node.contact() != Contact.TIMED_OUT && node.contact() != Contact.OUT_OF_REACH);
        } else {
            absent = at.seenAbsent() && at.before().compare(node.process()) != ProcessEvidence.Comparison.SAME;
        }
        return at.with(at.stop(), at.endedMillis(), absent, at.failure());
    }

    private static Step awaitRestart(
            OperationState state,
            Task.Restart task,
            Attempt.Ordered at,
            long endedMillis,
            ClusterView view,
            long nowMillis) {
        if (at.failure() != null) {
            throw at.failure().exception();
        }
        NodeReport node = view.find(task.node());
        Evidence evidence = node == null ? Evidence.NONE : evidence(at, node, nowMillis);
        String missing = node != null && node.reachable() && evidence == Evidence.NONE
                ? "it has not restarted"
                : trouble(view, node);
        if (node != null && missing == null) {
            if (at.stop().stage(view, nowMillis) != Stop.Stage.OVER) {
                return state.await(Action.Wait.Cause.STOP, mayYetStop(state, task) + " " + whyUnsure(at));
            }
            List<String> unproved = evidence == Evidence.PROOF
                    ? List.of()
                    : List.of("it could not be proved that a new process answers for node " + node.id() + ". "
                            + whyUnsure(at));
            return back(
                    state.withUnchecked(unproved),
                    task,
                    node,
                    evidence == Evidence.PROOF,
                    at.locked() ? at.stop() : null,
                    nowMillis);
        }
        Operation operation = state.operation();
        long graceMillis = at.seenAbsent() ? operation.patienceMillis() : 0;
        if (nowMillis
                >= Math.max(endedMillis + operation.timeoutMillis(), at.stop().dueMillis() + graceMillis)) {
            CliException failure = operation.gaveUp("node " + task.node(), String.valueOf(missing));
            if (task.means() == Means.POD) {
                throw failure.advise(POD_STUCK);
            }
            if (node == null || !node.reachable()) {
                throw failure.advise(at.stop().advice(LocalProcess.Life.ENDED, nowMillis));
            }
            throw evidence != Evidence.NONE
                    ? failure.advise(STUCK)
                    : at.before().provesRestarts() ? failure : failure.advise(whyUnsure(at));
        }
        return state.await(Action.Wait.Cause.PROGRESS, "node " + task.node() + ": " + missing);
    }

    private static Evidence evidence(Attempt.Ordered at, NodeReport node, long nowMillis) {
        ProcessEvidence.Comparison comparison = at.before().compare(node.process());
        if (comparison != ProcessEvidence.Comparison.UNKNOWN) {
            return comparison == ProcessEvidence.Comparison.REPLACED ? Evidence.PROOF : Evidence.NONE;
        }
        if (node.view() != null && node.view().jvm().startedMillis() >= at.orderedMillis()) {
            return Evidence.PROOF;
        }
        // Apache's uptime starts again with each election, so it can only speak against a restart.
        Long uptime = node.metric("uptime");
        long startedBy =
                node.view() != null ? node.view().jvm().startedMillis() : nowMillis - (uptime == null ? 0 : uptime);
        return at.seenAbsent() && startedBy >= at.orderedMillis() - AGE_SLACK_MILLIS ? Evidence.SIGNS : Evidence.NONE;
    }

    private static String mayYetStop(OperationState state, Task.Restart task) {
        String time = Text.duration(Duration.ofMillis(state.operation().stopsWithinMillis()));
        return "node " + task.node() + " may yet stop, up to " + time + " after its command has ended. "
                + (task.means() == Means.STEP ? "The step's stops-within" : "--stops-within") + " sets that time.";
    }

    private static String whyUnsure(Attempt.Ordered at) {
        if (at.stop().earlierDueMillis() > 0) {
            return "An earlier order to it may still take effect.";
        }
        return at.before().equals(ProcessEvidence.NONE)
                ? "It did not answer before, so there is no process to compare with."
                : "It shows nothing that tells one process from the next. " + ProcessEvidence.WHAT_TO_ENABLE;
    }

    private static @Nullable String trouble(ClusterView view, @Nullable NodeReport node) {
        String trouble = node == null ? "it is not among the members" : view.trouble(node);
        return trouble == null && view.health() == ClusterView.Health.UNAVAILABLE ? "there is no quorum" : trouble;
    }

    /** What a playbook's script does to its node is unknown, so it counts as a stop that need not happen. */
    private static Step awaitStep(
            OperationState state, Task.Restart task, Attempt.Ordered at, ClusterView view, long nowMillis) {
        Stop.Stage stage = at.stop().stage(view, nowMillis);
        if (stage == Stop.Stage.AWAITED || stage == Stop.Stage.UNDER_WAY) {
            return state.await(Action.Wait.Cause.STOP, mayYetStop(state, task));
        }
        if (at.failure() != null) {
            throw at.failure().exception();
        }
        NodeReport node = view.find(task.node());
        String missing = node == null ? null : trouble(view, node);
        if (missing != null) {
            return state.awaitProgress(at.stop().dueMillis(), nowMillis, "node " + task.node(), missing);
        }
        String result = "node " + task.node() + (node == null ? " has left" : " is serving and caught up");
        return state.at(new Attempt.Back(nowMillis, result, true)).then(new Action.ClearStop(at.stop()));
    }

    /** The node serves, and no order to it is outstanding. Its stop, if it has one on record, is cleared. */
    static Step back(
            OperationState state,
            Task.Restart task,
            NodeReport node,
            boolean proved,
            @Nullable Stop stop,
            long nowMillis) {
        Goal goal = state.operation().goal();
        String software = Goal.software(node);
        String result = "node " + node.id();
        if (task.means() == Means.ROLLBACK) {
            if (!software.equals(
                    requireNonNull(state.ledger().touched().get(node.id())).software())) {
                throw CliException.failed(result + " came back as " + software);
            }
            result += " runs " + software + " again";
        } else if (goal != null) {
            if (!goal.reachedBy(node)) {
                throw CliException.failed(result + " came back as " + software + ", not " + goal.words());
            }
            result += " runs " + software + ", and has caught up";
        } else {
            String role = Text.word(node.state()) + " and caught up";
            result += proved ? " is back, " + role : " is " + role + ", but its restart could not be proved";
        }
        return state.with(state.ledger().withCanary(node.id()))
                .at(new Attempt.Back(nowMillis, result, proved))
                .then(stop == null ? new Action.Wait(Action.Wait.Cause.PROGRESS, result) : new Action.ClearStop(stop));
    }

    static boolean comparesEnforcement(OperationState state, Task.Restart task) {
        Goal goal = state.operation().goal();
        return goal != null && goal.comparesEnforcement() && task.means() == Means.EXEC;
    }

    private static Step confirm(OperationState state, Task.Restart task, Attempt.Back at, Reply reply, long nowMillis) {
        Ledger.Original original = state.ledger().touched().get(task.node());
        Map<String, String> before = original == null ? null : original.enforced();
        if (before == null || !comparesEnforcement(state, task)) {
            return state.finish(at.result(), at.proved(), nowMillis);
        }
        if (!(reply instanceof Reply.Inspected inspected)) {
            return state.then(new Action.Inspect(task.node(), before));
        }
        List<String> differences = inspected.differences();
        if (!differences.isEmpty()) {
            // A node that has only just come back may not answer every trial.
            if (nowMillis - at.sinceMillis() < state.operation().patienceMillis()) {
                return state.await(Action.Wait.Cause.PROGRESS, "node " + task.node() + " to show what it enforces");
            }
            throw CliException.failed("node " + task.node() + " no longer enforces what it did: "
                            + String.join("; ", differences))
                    .advise("Mend its settings and restart it, then run this command again. Or move it back."
                            + " If the difference is intended, delete the journal and run the command again.");
        }
        return state.withUnchecked(inspected.unchecked()).finish(at.result(), at.proved(), nowMillis);
    }
}
