package io.quorate.cli.operation;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.CommitCheck;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.output.Text;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * What a run will do if nothing goes wrong. Each task is chosen and gated as the machine does it, against the cluster
 * that the tasks before it would leave, so a run that could not finish is refused before its first step.
 *
 * @param tasks in the order in which they will be done
 * @param steps the same in words
 * @param downtime the nodes during whose restart the cluster will be down
 * @param after the cluster at the end
 */
public record Forecast(List<Task> tasks, List<String> steps, List<Long> downtime, ClusterView after) {

    public static Forecast of(OperationState start, ClusterView now) {
        List<Task> tasks = new ArrayList<>();
        List<String> steps = new ArrayList<>();
        List<Long> downtime = new ArrayList<>();
        ClusterView view = now;
        for (OperationState state = start; !state.todo().isEmpty(); state = state.withoutTask()) {
            state = state.choose(view, null);
            Task task = state.task();
            tasks.add(task);
            steps.add(describe(state, now, view.membership()));
            Set<Long> live = view.inSync();
            if (task instanceof Task.Restart restart
                    && !Restarts.doneAlready(state, restart, now.node(restart.node()))) {
                List<Long> node = List.of(restart.node());
                Gate.judge(view, node, state.operation().downtime()).enforce();
                if (Gate.needsDowntime(view, node) || view.toleranceWithout(node) < 0) {
                    downtime.add(restart.node());
                }
                live.add(restart.node());
                view = predict(view, view.membership(), live);
            } else if (task instanceof Task.Reconfigure reconfigure) {
                Change change = reconfigure.change();
                change.newcomers(view.membership()).forEach(member -> live.add(member.id()));
                change.check(view.membership(), live, view.unconfirmedFollowers());
                view = predict(view, change.applyTo(view.membership()), live);
            }
        }
        return new Forecast(tasks, steps, downtime, view);
    }

    /** The nodes that will be restarted, in order. */
    public List<Long> restarts() {
        return tasks.stream()
                .filter(Task.Restart.class::isInstance)
                .map(task -> ((Task.Restart) task).node())
                .toList();
    }

    /** These members, of which the live ones serve under the same leader if it still votes. */
    private static ClusterView predict(ClusterView view, Membership members, Set<Long> live) {
        NodeReport present = view.leader();
        long leader = present != null && members.isVoter(present.id())
                ? present.id()
                : members.voters().stream().filter(live::contains).findFirst().orElse(NodeReport.UNIDENTIFIED);
        List<NodeReport> nodes = new ArrayList<>();
        for (Member member : members.members().values()) {
            NodeReport known = view.find(member.id());
            Endpoint address = member.quorum().get(0);
            if (live.contains(member.id())) {
                NodeReport.State role = member.observer() ? NodeReport.State.OBSERVING : NodeReport.State.FOLLOWING;
                nodes.add(NodeReport.apache(
                        member.id(), address, member.id() == leader ? NodeReport.State.LEADING : role, "", 0));
            } else {
                nodes.add(known == null || known.serving() ? NodeReport.apacheNotServing(member.id(), address) : known);
            }
        }
        return new ClusterView(members, view.standalone(), nodes, List.of(), CommitCheck.NOT_TRIED);
    }

    private static String describe(OperationState state, ClusterView now, Membership members) {
        Task task = state.task();
        if (task instanceof Task.Restart restart) {
            return describe(state, restart, now);
        }
        if (task instanceof Task.Reconfigure reconfigure) {
            Change change = reconfigure.change();
            return change.describe(members) + (change.newcomers(members).isEmpty() ? "" : ", once caught up");
        }
        if (task instanceof Task.Transfer transfer) {
            return "hand over from node "
                    + Transfers.check(now, transfer.successor()).id() + " to "
                    + (transfer.successor() == null ? "the fittest follower" : "node " + transfer.successor());
        }
        if (task instanceof Task.Soak soak) {
            return "watch that canary for " + Text.duration(Duration.ofMillis(soak.millis()));
        }
        return switch (((Task.Call) task).service()) {
            case PREFLIGHT -> "check health, configs, disks, files and the ports between nodes";
            case BACKUP -> "take a backup";
            case COMPARE -> "compare the replicas";
            case ADD_PODS -> "start the pods that are to join";
            case REMOVE_PODS -> "delete the pods that are no longer members";
        };
    }

    private static String describe(OperationState state, Task.Restart restart, ClusterView now) {
        NodeReport node = now.node(restart.node());
        String trouble = now.trouble(node);
        String named = "node " + node.id() + (node.address() == null ? "" : " at " + node.address()) + " ("
                + (trouble == null ? Text.word(node.state()) : trouble) + ")";
        Goal goal = state.operation().goal();
        if (Restarts.doneAlready(state, restart, node)) {
            return "confirm that " + named + (goal == null ? " has restarted" : " has moved to " + goal.words());
        }

        return goal == null ? "restart " + named : "move " + named + " to " + goal.words();
    }
}
