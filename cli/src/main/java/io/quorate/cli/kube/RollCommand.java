package io.quorate.cli.kube;

import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.operation.Downtime;
import io.quorate.cli.operation.Means;
import io.quorate.cli.operation.Operation;
import io.quorate.cli.operation.OperationState;
import io.quorate.cli.operation.Outcome;
import io.quorate.cli.operation.Plan;
import io.quorate.cli.operation.Pod;
import io.quorate.cli.operation.Task;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import io.quorate.cli.runner.Engine;
import io.quorate.cli.runner.Helpers;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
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
        Engine engine = engine(invocation, pods, "roll " + workload.name());
        ClusterView view = engine.view();
        Set<Long> nodes = new TreeSet<>();
        pods.members().forEach((id, pod) -> {
            if (all || workload.outdated(pod)) {
                nodes.add(id);
            }
        });
        long stopsWithinMillis =
                KubeApi.TIMEOUT.plusSeconds(workload.graceSeconds()).toMillis();
        OperationState state = OperationState.start(
                new Operation(
                        Engine.newId(),
                        "roll of " + workload.name(),
                        timeout.toMillis(),
                        stopsWithinMillis,
                        Downtime.of(acceptDowntime),
                        nodes,
                        null),
                nodes.stream().map(id -> new Task.Restart(id, Means.POD)).toList());
        for (long id : nodes) {
            state = state.replacing(view.node(id));
        }
        if (nodes.isEmpty() && view.health() == ClusterView.Health.UNAVAILABLE) {
            throw CliException.refused("no pod is outdated, but the cluster has no quorum")
                    .advise("To find the cause: quorate doctor");
        }
        Plan plan = engine.plan(state, engine.forecast(state)).fact("revision", String.valueOf(workload.revision()));
        if (!workload.keepsData()) {
            plan.warn("the StatefulSet has no volumeClaimTemplates, so each new pod may start without its data");
        }
        Result result = engine.carryOut(state, plan, Helpers.NONE);
        if (result instanceof Outcome) {
            reportLeftovers(invocation, pods, view);
        }
        return result;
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

    /** The template may have changed during the last restart, and pods that are not members were never looked at. */
    private static void reportLeftovers(Invocation invocation, Pods pods, ClusterView view)
            throws InterruptedException {
        Workload now = settled(pods.api(), pods.workload().name());
        Roster roster = new Roster(now, view);
        List<Pod> outdated = pods.api().pods(now).stream().filter(now::outdated).toList();
        List<String> members =
                roster.among(outdated).values().stream().map(Pod::name).toList();
        if (!members.isEmpty()) {
            throw CliException.failed("these pods do not have the present template: " + Text.list(members))
                    .advise("Run the command again.");
        }
        outdated.stream()
                .filter(pod -> !pod.terminating())
                .forEach(pod -> invocation.console().warn("pod " + pod.name() + " is no member, and was not replaced"));
    }
}
