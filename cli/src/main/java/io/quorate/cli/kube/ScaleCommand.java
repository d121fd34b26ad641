package io.quorate.cli.kube;

import io.quorate.agent.api.Deadline;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.member.ChangeCommand;
import io.quorate.cli.operation.Change;
import io.quorate.cli.operation.OperationState;
import io.quorate.cli.operation.Plan;
import io.quorate.cli.operation.Pod;
import io.quorate.cli.operation.Reconfigurations;
import io.quorate.cli.operation.Reply;
import io.quorate.cli.operation.Scaling;
import io.quorate.cli.operation.Task;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import io.quorate.cli.runner.Engine;
import io.quorate.cli.runner.Helpers;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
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
    private static final long POLL_MILLIS = 500;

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
        ClusterView view = engine.view();
        List<Member> wanted = wanted(new Roster(workload, view));
        List<Change> changes = Scaling.changes(view, wanted).stream()
                .filter(change -> !leaveOnly || concernsOnlyPresentPods(change, view.membership()))
                .toList();
        OperationState members = Reconfigurations.start(Engine.newId(), view, changes, timeout);
        Set<String> joiners = new TreeSet<>();
        for (int index = 0; index < wanted.size() && !leaveOnly; index++) {
            if (view.find(wanted.get(index).id()) == null) {
                joiners.add(workload.podName(index));
            }
        }
        List<Task> tasks = new ArrayList<>(members.todo());
        if (!leaveOnly && (!joiners.isEmpty() || wanted.size() > workload.replicas())) {
            tasks.add(0, new Task.Call(Task.Service.ADD_PODS));
        }
        if (!leaveOnly && wanted.size() < workload.replicas()) {
            tasks.add(new Task.Call(Task.Service.REMOVE_PODS));
        }
        if (!leaveOnly && wanted.size() != workload.replicas()) {
            pods.api().scale(workload, wanted.size(), true);
        }
        OperationState state = OperationState.start(members.operation(), tasks);
        Plan plan = ChangeCommand.plan(engine, state).fact("replicas", wanted.size());
        return engine.carryOut(state, plan, new Helpers() {
            @Override
            public Reply.Served serve(Task.Service service, Path folder) throws InterruptedException {
                return new Reply.Served(
                        service == Task.Service.ADD_PODS
                                ? addPods(pods, wanted.size(), joiners)
                                : removePods(pods, wanted.size()),
                        List.of());
            }
        });
    }

    /** A promotion may have to come before a removal, so only the nodes that are new are left for later. */
    private static boolean concernsOnlyPresentPods(Change change, Membership present) {
        return change.joining().stream().allMatch(member -> present.member(member.id()) != null);
    }

    private List<Member> wanted(Roster roster) {
        Membership present = roster.view().membership();
        int presentVoters = present.voters().size();
        int observing = observers != null ? observers : present.members().size() - presentVoters;
        int voting = voters != null
                ? voters
                : observers != null ? presentVoters : roster.workload().replicas() - observing;
        if (voting < 1) {
            throw CliException.usage("that would leave no voter").advise("Give --voters and --observers.");
        }
        return roster.wanted(voting, observing);
    }

    /** A pod that is not a member can be replaced at no risk, and one with a broken template would never join. */
    private String addPods(Pods pods, int replicas, Set<String> joiners) throws InterruptedException {
        KubeApi api = pods.api();
        Workload workload = pods.workload();
        if (replicas > workload.replicas()) {
            api.scale(workload, replicas, false);
        }
        for (Pod pod : api.pods(workload)) {
            boolean member = pods.members().values().stream()
                    .anyMatch(other -> other.name().equals(pod.name()));
            if (joiners.contains(pod.name()) && !member && workload.outdated(pod) && !pod.terminating()) {
                api.delete(pod, false);
            }
        }
        for (Deadline deadline = Deadline.after(timeout); ; Thread.sleep(POLL_MILLIS)) {
            Set<String> awaited = new TreeSet<>(joiners);
            api.pods(workload).stream()
                    .filter(pod -> pod.ready() && !pod.terminating())
                    .forEach(pod -> awaited.remove(pod.name()));
            if (awaited.isEmpty()) {
                return workload.name() + " has " + Text.count(Math.max(replicas, workload.replicas()), "replica");
            }
            if (deadline.passed()) {
                throw CliException.failed("gave up waiting for these pods to be ready after " + Text.duration(timeout)
                                + ": " + Text.list(awaited))
                        .advise("The members are unchanged. See: " + workload.kubectl() + " describe pod "
                                + awaited.iterator().next());
            }
        }
    }

    private static String removePods(Pods pods, int replicas) {
        Workload workload = pods.workload();
        for (Pod member : pods.members().values()) {
            if (workload.index(member.name()) >= replicas) {
                throw CliException.refused("pod " + member.name() + " has become a member again");
            }
        }
        pods.api().scale(workload, replicas, false);
        return workload.name() + " has " + Text.count(replicas, "replica");
    }
}
