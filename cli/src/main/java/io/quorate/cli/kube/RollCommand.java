package io.quorate.cli.kube;

import io.quorate.agent.api.Deadline;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.operation.Downtime;
import io.quorate.cli.operation.OperationState;
import io.quorate.cli.operation.Outcome;
import io.quorate.cli.operation.Plan;
import io.quorate.cli.operation.Pod;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import io.quorate.cli.runner.Engine;
import io.quorate.cli.runner.Helpers;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "roll",
        description = "Replaces the outdated pods one at a time: unhealthy ones first, and the leader last.",
        footer = {
            "Examples:",
            "  quorate kube roll zk --namespace data",
            "  quorate kube roll zk --all --token-file token --ca-file ca.crt"
        })
final class RollCommand extends StatefulSetCommand {
    @Option(names = "--all", description = "Also replace the pods that have the present template.")
    private boolean all;

    @Option(
            names = "--accept-downtime",
            description = "Go ahead in a cluster of one or two voters, which is down meanwhile.")
    private boolean acceptDowntime;

    @Override
    Result run(Invocation invocation, Pods pods) throws IOException, InterruptedException {
        Workload workload = pods.workload();
        requireOnDelete(workload);
        Roll roll = new Roll(workload, all);
        Engine engine = null;
        CliException unreachable = null;
        try {
            engine = engine(invocation, pods, "roll " + workload.name());
        } catch (Unreachable e) {
            unreachable = e;
        }
        List<Pod> ungated =
                roll.ungated(engine == null ? null : engine.view(), pods.api().pods(workload));
        if (!ungated.isEmpty()) {
            Result plan = new Result.Message("No quorum depends on these outdated pods, so they are deleted first: "
                    + Text.list(ungated.stream().map(Pod::name).toList()));
            if (!invocation.confirm(plan, "Go ahead?")) {
                return plan;
            }
            ungated.forEach(pod -> delete(pods, pod));
        }
        if (engine == null) {
            throw Objects.requireNonNull(unreachable);
        }
        return rollMembers(engine, pods, roll);
    }

    private void delete(Pods pods, Pod pod) {
        try {
            pods.api().delete(pod, false);
            noteChange();
        } catch (Kubernetes.Trouble e) {
            throw e.overtaken() ? CliException.refused("pod " + pod.name() + " has just changed") : e;
        }
    }

    private Result rollMembers(Engine engine, Pods pods, Roll roll) throws IOException, InterruptedException {
        Workload workload = pods.workload();
        ClusterView view = engine.view();
        OperationState state = roll.start(Engine.newId(), view, pods.members(), timeout, Downtime.of(acceptDowntime));
        if (state.todo().isEmpty() && roll.unfinished(view, pods.members()) != null) {
            throw CliException.refused("no pod is outdated, but not all are synchronised ("
                            + roll.unfinished(view, pods.members()) + ")")
                    .advise("To find the cause: " + workload.kubectl() + " get pods, and quorate doctor");
        }
        Plan plan = engine.plan(state, engine.forecast(state)).fact("revision", String.valueOf(workload.revision()));
        if (!workload.keepsData()) {
            plan.warn("the StatefulSet has no volumeClaimTemplates, so each new pod may start without its data");
        }
        Result result = engine.carryOut(state, plan, Helpers.NONE);
        return result instanceof Outcome outcome && !state.todo().isEmpty()
                ? outcome.seenIn(engine.cluster().probeCommit(awaitWhole(engine, pods)))
                : result;
    }

    private static void requireOnDelete(Workload workload) {
        if (!workload.onDelete()) {
            throw CliException.usage("Kubernetes itself replaces the pods of " + workload.name()
                            + " when its template changes, whether or not the cluster can spare them")
                    .advise("Turn that off before you change the template. No pod restarts for this:\n"
                            + workload.kubectl() + " patch statefulset " + workload.name()
                            + " -p '{\"spec\":{\"updateStrategy\":{\"type\":\"OnDelete\",\"rollingUpdate\":null}}}'");
        }
    }

    /** A drain may have taken a pod that is not back yet, and the template may have changed during the last restart. */
    private ClusterView awaitWhole(Engine engine, Pods pods) throws InterruptedException {
        Workload workload = pods.workload();
        if (!Objects.equals(pods.api().workload(workload.name()).revision(), workload.revision())) {
            throw CliException.failed("StatefulSet " + workload.name() + " was changed during the roll")
                    .advise("Run the command again.");
        }
        for (Deadline deadline = Deadline.after(timeout); ; Thread.sleep(POLL_MILLIS)) {
            ClusterView view = pods.look(engine.cluster()::observe);
            String missing = new Roll(workload, false).unfinished(view, pods.members());
            if (missing == null) {
                return view;
            }
            if (deadline.passed()) {
                throw CliException.failed(
                                "the outdated pods were replaced, but not all are synchronised (" + missing + ")")
                        .advise("To find the cause: " + workload.kubectl() + " get pods, and quorate doctor");
            }
        }
    }
}
