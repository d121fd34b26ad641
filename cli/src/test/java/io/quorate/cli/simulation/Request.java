package io.quorate.cli.simulation;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.cluster.NodeReport.Implementation;
import io.quorate.cli.kube.Pods;
import io.quorate.cli.operation.Action;
import io.quorate.cli.operation.Change;
import io.quorate.cli.operation.Downtime;
import io.quorate.cli.operation.FinishedStep;
import io.quorate.cli.operation.Goal;
import io.quorate.cli.operation.Ledger;
import io.quorate.cli.operation.Means;
import io.quorate.cli.operation.Operation;
import io.quorate.cli.operation.OperationState;
import io.quorate.cli.operation.OperationState.Step;
import io.quorate.cli.operation.Reconfigurations;
import io.quorate.cli.operation.Rollouts;
import io.quorate.cli.operation.Stop;
import io.quorate.cli.operation.Task;
import io.quorate.cli.runner.Platform;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A command line, which an operator may run more than once. It begins or resumes a run as the real command does. */
final class Request {
    /** The commands. */
    enum Kind {
        ROLL_BY_AGENT,
        ROLL_BY_SCRIPT,
        RESTART_ONE,
        PLAYBOOK_LOOP,
        UPGRADE,
        MIGRATE,
        ADD_VOTER,
        REMOVE_VOTER,
        DEMOTE_VOTER,
        TRANSFER,
        ROLL_PODS,
        SCALE_PODS
    }

    static final List<Kind> ON_HOSTS = List.copyOf(EnumSet.range(Kind.ROLL_BY_AGENT, Kind.TRANSFER));
    static final int MAX_PODS = 7;

    static final long TIMEOUT_MILLIS = 20_000;
    private static final long SOAK_MILLIS = 4000;

    final Kind kind;
    private final ModelCluster cluster;
    private final Invariants invariants;
    private final ModelViews views;
    private final PodRequest pods;
    private final long node;
    private final Goal goal;

    /** Each node's process and software when this command line first ordered it. */
    private final Map<Long, Integer> processBefore = new HashMap<>();

    private final Map<Long, ModelNode.Software> softwareBefore = new HashMap<>();
    private final Set<Long> restarted = new HashSet<>();

    /** The last line of the journal, once an order has been given. */
    private OperationState journalled;

    /** A command that names a node is drawn to the one that is on record, as an operator who comes to help would be. */
    Request(Kind kind, Storm storm, Stop recorded) {
        this.kind = kind;
        invariants = storm.invariants;
        cluster = storm.cluster;
        views = storm.views;
        pods = storm.kubernetes == null ? null : new PodRequest(storm, kind == Kind.SCALE_PODS);
        Timeline time = storm.time;
        node = kind == Kind.ADD_VOTER
                ? cluster.nodes().size()
                : recorded != null && time.oneIn(2)
                        ? recorded.node()
                        : time.oneOf(cluster.members().voters());
        Implementation other = cluster.node(1).software.quorate() ? Implementation.APACHE : Implementation.QUORATE;
        goal = kind == Kind.UPGRADE
                ? new Goal(null, "2", time.oneIn(2))
                : kind == Kind.MIGRATE ? new Goal(other, null, time.oneIn(2)) : null;
    }

    /** Each run finds its own. */
    Platform platform() {
        return pods == null ? Platform.HOSTS : pods.platform();
    }

    ClusterView look(Platform platform) {
        try {
            return platform.look(views::look);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    void serve(Task.Service service, Platform platform) {
        if (pods != null) {
            pods.serve(service, (Pods) platform);
        }
    }

    OperationState start(String id, ClusterView view, boolean resume) {
        OperationState earlier = resume ? journalled : null;
        if (earlier == null) {
            journalled = null;
            processBefore.clear();
            softwareBefore.clear();
            restarted.clear();
        }
        Set<Long> mends = kind == Kind.RESTART_ONE
                ? Set.of(node)
                : kind == Kind.PLAYBOOK_LOOP ? view.membership().members().keySet() : Set.of();
        Downtime downtime = Downtime.of(view.membership().voters().size() < 3);
        Operation operation = new Operation(id, kind.name(), TIMEOUT_MILLIS, TIMEOUT_MILLIS, downtime, mends, goal);
        return switch (kind) {
            case ROLL_BY_AGENT, ROLL_BY_SCRIPT, RESTART_ONE, PLAYBOOK_LOOP ->
                earlier == null
                        ? OperationState.start(operation, restarts(view))
                        : earlier.resume(operation, earlier.todo());
            case UPGRADE, MIGRATE -> Rollouts.start(operation, view, true, SOAK_MILLIS, earlier);
            case ADD_VOTER, REMOVE_VOTER, DEMOTE_VOTER ->
                Reconfigurations.start(id, view, List.of(change()), Duration.ofMillis(TIMEOUT_MILLIS));
            case TRANSFER -> OperationState.start(operation, List.of(new Task.Transfer(null)));
            case ROLL_PODS, SCALE_PODS -> pods.start(id, view);
        };
    }

    private List<Task> restarts(ClusterView view) {
        Means means = kind == Kind.ROLL_BY_AGENT ? Means.AGENT : kind == Kind.PLAYBOOK_LOOP ? Means.STEP : Means.EXEC;
        return asked(view.membership()).stream()
                .<Task>map(id -> new Task.Restart(id, means))
                .toList();
    }

    private Collection<Long> asked(Membership members) {
        return kind == Kind.RESTART_ONE ? List.of(node) : members.members().keySet();
    }

    private Change change() {
        Member member = cluster.node(node).member();
        return kind == Kind.REMOVE_VOTER
                ? Change.remove(List.of(node))
                : Change.put(member.withObserver(kind == Kind.DEMOTE_VOTER));
    }

    /** What the node will run if its script works. */
    ModelNode.Software softwareAfter(ModelNode target, Means means) {

        if (means == Means.ROLLBACK) {
            return softwareBefore.get(target.id);
        }
        if (goal == null) {
            return target.software;
        }
        return kind == Kind.UPGRADE
                ? new ModelNode.Software(target.software.quorate(), goal.version())
                : new ModelNode.Software(goal.implementation() == Implementation.QUORATE, target.software.version());
    }

    void journal(Step step) {
        if (step.action() instanceof Action.Order order) {
            processBefore.putIfAbsent(order.node(), cluster.node(order.node()).process);
            softwareBefore.putIfAbsent(order.node(), cluster.node(order.node()).software);
        }
        if (journalled != null || step.action() instanceof Action.Disruptive) {
            journalled = step.state();
        }
    }

    /** Checks a step that the run reports as done. */
    void reported(Task task, FinishedStep step, Ledger ledger) {
        if (task instanceof Task.Restart restart && restart.means() == Means.POD) {
            pods.replaced(restart.node());
        } else if (task instanceof Task.Restart restart && restart.means() != Means.STEP) {
            ModelNode target = cluster.node(restart.node());
            restarted.add(target.id);
            if (!step.proved()) {
                invariants.happened(!ledger.unchecked().isEmpty(), "the answer names what it could not prove");
            } else if (goal == null) {
                invariants.happened(
                        target.process > processBefore.getOrDefault(target.id, Integer.MAX_VALUE),
                        target + " has a new process");
            }
            invariants.happened(
                    goal == null || restart.means() == Means.ROLLBACK || arrived(target), target + " has moved");
        } else if (task instanceof Task.Reconfigure reconfigure) {
            invariants.happened(
                    cluster.history().stream().anyMatch(reconfigure.change()::doneIn), "the members have changed");
        }
    }

    /** Checks a run that ends in success. */
    void done(ClusterView view) {
        if (pods != null) {
            pods.done();
        } else if (goal != null) {
            view.nodes().stream()
                    .filter(NodeReport::serving)
                    .forEach(seen -> invariants.happened(goal.reachedBy(seen), "every node has moved"));
        } else if (kind == Kind.ROLL_BY_AGENT || kind == Kind.ROLL_BY_SCRIPT || kind == Kind.RESTART_ONE) {
            invariants.happened(
                    restarted.containsAll(asked(cluster.history().get(0)))
                            || cluster.history().size() > 1,
                    "every node had its turn");
        }
        journalled = null;
    }

    private boolean arrived(ModelNode target) {
        return kind == Kind.UPGRADE
                ? target.software.version().equals(goal.version())
                : target.software.quorate() == (goal.implementation() == Implementation.QUORATE);
    }
}
