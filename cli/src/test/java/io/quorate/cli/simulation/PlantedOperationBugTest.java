package io.quorate.cli.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.cli.PlantedSource;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Shows that the storms can fail: each bug is edited into a copy of the production source, which they then run. */
class PlantedOperationBugTest {
    private static final int MAX_SEEDS = 50_000;

    /** Each pair of edits is the right text, matched without regard to white space, and what replaces it. A bug that names a pod is hunted among pods. */
    record Bug(String name, String invariant, String file, List<String> edits) {
        Bug(String name, String invariant, String file, String... edits) {
            this(name, invariant, file, List.of(edits));
        }

        @Override
        public String toString() {
            return name;
        }
    }

    static List<Bug> bugs() {
        return List.of(
                new Bug(
                        "a node that was out of reach counts as restarted",
                        "QUORUM",
                        "operation/Returns",
                        "absent = at.seenAbsent() && at.before().compare(node.process()) != ProcessEvidence.Comparison.SAME;",
                        "absent = at.seenAbsent();",
                        "if (comparison != ProcessEvidence.Comparison.UNKNOWN) {",
                        "if (at.seenAbsent()) { return Evidence.PROOF; } if (comparison != ProcessEvidence.Comparison.UNKNOWN) {",
                        "if (at.stop().stage(view, nowMillis) != Stop.Stage.OVER) {",
                        "if (!at.seenAbsent() && at.stop().stage(view, nowMillis) != Stop.Stage.OVER) {"),
                new Bug(
                        "counters that start again count as a restart",
                        "DONE",
                        "operation/Returns",
                        "if (comparison != ProcessEvidence.Comparison.UNKNOWN) {",
                        "Long received = node.metric(\"packets_received\"); if (received != null && received < 100) { return Evidence.PROOF; }"
                                + " if (comparison != ProcessEvidence.Comparison.UNKNOWN) {"),
                new Bug(
                        "a restart that cannot be proved is not waited out",
                        "QUORUM",
                        "operation/Returns",
                        "if (at.stop().stage(view, nowMillis) != Stop.Stage.OVER) {",
                        "if (false) {"),
                new Bug(
                        "a script that fails is taken to have stopped nothing",
                        "QUORUM",
                        "operation/Restarts",
                        "new Action.AmendStop(at.stop().endedBy(nowMillis))",
                        "new Action.ClearStop(at.stop())"),
                new Bug(
                        "the gate is not asked again after the record",
                        "QUORUM",
                        "operation/Restarts",
                        "if (refusal != null) { return awaitGate(state, task, at.sinceMillis(), refusal, nowMillis); }",
                        ""),
                new Bug(
                        "a CLI that was suspended still gives its order",
                        "QUORUM",
                        "runner/Runner",
                        "world.nowMillis() > disruptive.notAfterMillis()",
                        "false"),
                new Bug(
                        "the record is changed without a version check",
                        "RECORD",
                        "runner/ClusterLock",
                        "store.setStop(seen, replacement)",
                        "store.setStop(new LockStore.Contents(null, seen.stop(), -1, -1, -1), replacement)"),
                new Bug(
                        "taking over a stop forgets the earlier order",
                        "RECORD",
                        "operation/Stop",
                        "earlierDueMillis == 0 &&",
                        ""),
                new Bug(
                        "a resumed roll skips a node that was only ordered",
                        "DONE",
                        "operation/Restarts",
                        "original != null && original.process().compare(node.process()) == ProcessEvidence.Comparison.REPLACED",
                        "original != null"),
                new Bug(
                        "an elected leader counts as healthy",
                        "DONE",
                        "operation/Machine",
                        "ClusterView view = seen.view().withCommit(probed.commit());",
                        "probed = new Reply.Probed(CommitCheck.COMMITTED); ClusterView view = seen.view();"),
                new Bug(
                        "a command that is run again is refused by its own record",
                        "FINISH",
                        "operation/Turns",
                        ">= 2 * Action.FRESH_MILLIS + operation.timeoutMillis() + operation.stopsWithinMillis()",
                        ">= 0"),
                new Bug(
                        "the plan keeps the order of the ids",
                        "PLAN",
                        "operation/Forecast",
                        "state = state.choose(view, null);",
                        ""),
                new Bug(
                        "a ready pod is deleted, past the budget that a drain keeps to",
                        "DRAIN",
                        "operation/Pod",
                        "return ready && !terminating;",
                        "return false;"),
                new Bug(
                        "a pod that is being deleted still counts",
                        "QUORUM",
                        "operation/Pod",
                        "if (after.terminating) {",
                        "if (false) {"),
                new Bug(
                        "a container that starts again counts as a new pod",
                        "DONE",
                        "cluster/ProcessEvidence",
                        "if (pod != null && later.pod != null) {",
                        "if (false) {"));
    }

    @TempDir
    Path folder;

    /** The bugs that a few hundred seeds find. */
    static List<Bug> commonBugs() {
        return bugs().stream()
                .filter(bug -> !bug.name().contains("version check"))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("commonBugs")
    void catchesTheCommonOnes(Bug bug) throws Exception {
        catches(bug);
    }

    @ParameterizedTest
    @MethodSource("bugs")
    @Tag("soak")
    void catches(Bug bug) throws Exception {
        try (URLClassLoader loader = PlantedSource.load(folder, bug.file(), bug.edits())) {
            Object finding = loader.loadClass(Hunt.class.getName())
                    .getMethod("until", String.class, boolean.class)
                    .invoke(null, bug.invariant(), bug.name().contains(" pod"));
            System.out.println(bug + ": " + finding);
            assertThat(finding).asString().matches("seed \\d+: " + bug.invariant() + ": .*");
        }
    }

    /** Runs among the edited classes. */
    public static final class Hunt {
        private Hunt() {}

        public static String until(String invariant, boolean inPods) {
            for (int seed = 0; seed < MAX_SEEDS; seed++) {
                try {
                    new Storm(seed, step -> {}, inPods).run();
                } catch (AssertionError failure) {
                    if (failure.getCause() instanceof Invariants.Violation violation
                            && violation.getMessage().startsWith(invariant)) {
                        return failure.getMessage().lines().findFirst().orElseThrow();
                    }
                }
            }
            return "not caught";
        }
    }
}
