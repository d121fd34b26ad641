package io.quorate.cli.kube;

import io.quorate.agent.api.Deadline;
import io.quorate.cli.Invocation;
import io.quorate.cli.member.ChangeCommand;
import io.quorate.cli.operation.OperationState;
import io.quorate.cli.operation.Plan;
import io.quorate.cli.operation.Reply;
import io.quorate.cli.operation.Task;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import io.quorate.cli.runner.Engine;
import io.quorate.cli.runner.Helpers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "scale",
        description = "Changes the number of voters and observers. Members join once they have caught up, and leave"
                + " before their pods do.",
        footer = {
            "The first pods vote, and the others observe. With neither number, the members follow the replicas.",
            "Example:",
            "  quorate kube scale zk --voters 5 --token-file token --ca-file ca.crt"
        })
final class ScaleCommand extends StatefulSetCommand {
    private static final int MAX_PODS = 255;

    @Option(names = "--voters", paramLabel = "N", description = "How many pods vote (default: as now).")
    private @Nullable Integer voters;

    @Option(names = "--observers", paramLabel = "N", description = "How many pods observe (default: as now).")
    private @Nullable Integer observers;

    @Option(
            names = "--leave-only",
            description =
                    "Only take out the members whose pods are to go, and leave the replicas to a tool such as Helm."
                            + " It needs both numbers.")
    private boolean leaveOnly;

    @Override
    void checkOptions() {
        if ((voters != null && (voters < 1 || voters > MAX_PODS))
                || (observers != null && (observers < 0 || observers > MAX_PODS))) {
            throw CliException.usage("--voters must be from 1 to " + MAX_PODS + ", and --observers from 0");
        }
        if (leaveOnly && (voters == null || observers == null)) {
            throw CliException.usage("--leave-only needs --voters and --observers");
        }
    }

    @Override
    Result run(Invocation invocation, Pods pods) throws IOException, InterruptedException {
        Workload workload = pods.workload();
        // This must not stand in the way of an upgrade that mends a cluster which is down.
        if (leaveOnly && voters != null && observers != null && voters + observers >= workload.replicas()) {
            return new Result.Message("Nothing to do: no pod of " + workload.name() + " is to go.");
        }
        Engine engine = engine(invocation, pods, "scale " + workload.name());
        Resize resize = Resize.of(workload, engine.view(), voters, observers);
        if (!leaveOnly && resize.replicas() != workload.replicas()) {
            pods.api().scale(workload, resize.replicas(), true);
        }
        OperationState state =
                leaveOnly ? resize.leavingOnly(Engine.newId(), timeout) : resize.whole(Engine.newId(), timeout);
        Plan plan = ChangeCommand.plan(engine, state).fact("replicas", resize.replicas());
        return engine.carryOut(state, plan, new Helpers() {
            @Override
            public Reply.Served serve(Task.Service service, Path folder) throws InterruptedException {
                if (service == Task.Service.ADD_PODS) {
                    addPods(pods, resize);
                    return new Reply.Served("the pods that are to join are ready", List.of());
                }
                pods.shrink(resize.replicas());
                return new Reply.Served(
                        workload.name() + " has " + Text.count(resize.replicas(), "replica"), List.of());
            }
        });
    }

    private void addPods(Pods pods, Resize resize) throws InterruptedException {
        Workload workload = resize.workload();
        if (resize.replicas() > workload.replicas()) {
            pods.api().scale(workload, resize.replicas(), false);
        }
        for (Deadline deadline = Deadline.after(timeout); ; Thread.sleep(POLL_MILLIS)) {
            Set<String> awaited = resize.joiners();
            pods.listOrNone().stream()
                    .filter(pod -> pod.ready() && !pod.terminating())
                    .forEach(pod -> awaited.remove(pod.name()));
            if (awaited.isEmpty()) {
                return;
            }
            if (deadline.passed()) {
                throw CliException.failed("gave up waiting for these pods to be ready after " + Text.duration(timeout)
                                + ": " + Text.list(awaited))
                        .advise("The members are unchanged. See: " + workload.kubectl() + " describe pod "
                                + awaited.iterator().next());
            }
        }
    }
}
