package io.quorate.cli.simulation;

import io.quorate.agent.api.Contact;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.operation.Action;
import io.quorate.cli.operation.Forecast;
import io.quorate.cli.operation.OperationState;
import io.quorate.cli.operation.OperationState.Step;
import io.quorate.cli.operation.Stop;
import io.quorate.cli.operation.Task;
import io.quorate.cli.output.CliException;
import io.quorate.cli.runner.Platform;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One seed: a cluster of Apache and Quorate nodes, one command, and faults. When the command has ended, however it did,
 * the faults end too and the command is run again.
 *
 * <p>Each {@link Fault} is on in half of
 * the seeds. The model leaves out one fault that no operator can tell from success: a node that crashes and starts again
 * by itself between an order and its stop.
 */
public final class Storm {
    /** What goes wrong. */
    enum Fault {
        /** Any of {@link ModelScript.Conduct}. Even a good script may stop its node late, and a reboot may be slow. */
        BAD_SCRIPT,
        /** The operators cannot reach a node that runs. */
        BLIP,
        RESET_COUNTERS,
        PAUSE,
        CRASH,
        ELECTION,
        STALLED_LEADER,
        KILLED_CLI,
        SUSPENDED_CLI,
        SECOND_OPERATOR,
        /** This and the rest strike only on Kubernetes. */
        DRAIN,
        SILENT_API_SERVER,
        NEW_TEMPLATE
    }

    private static final List<Contact> BLIPS = List.of(
            Contact.REFUSED,
            Contact.REFUSED,
            Contact.RESET,
            Contact.TIMED_OUT,
            Contact.UNRESOLVED,
            Contact.NO_ROUTE,
            Contact.TLS_FAILED,
            Contact.TURNED_AWAY);
    private static final List<Request.Kind> RIVALS = List.of(
            Request.Kind.ROLL_BY_SCRIPT, Request.Kind.RESTART_ONE, Request.Kind.RESTART_ONE, Request.Kind.REMOVE_VOTER);
    private static final int MAX_STEPS = 5000;

    final Timeline time;
    final ModelCluster cluster;
    final ModelViews views;
    final ModelLock lock = new ModelLock();
    final Invariants invariants;
    final Consumer<Step> journalled;
    /** Null on plain hosts. */
    final ModelKubernetes kubernetes;

    private final long seed;
    private final Request request;
    private final Set<Fault> faults = EnumSet.noneOf(Fault.class);
    private Operator first;
    private Operator second;
    private int runs;

    /** Every step that a run stores is also given to {@code journalled}. */
    public Storm(long seed, Consumer<Step> journalled) {
        this(seed, journalled, false);
    }

    /** In pods, the command is {@code kube roll} or {@code kube scale}. */
    public Storm(long seed, Consumer<Step> journalled, boolean inPods) {
        this.seed = seed;
        this.journalled = journalled;
        time = new Timeline(seed);
        Request.Kind kind = inPods
                ? time.oneIn(4) ? Request.Kind.SCALE_PODS : Request.Kind.ROLL_PODS
                : time.oneIn(4) ? Request.Kind.ROLL_BY_SCRIPT : time.oneOf(Request.ON_HOSTS);
        cluster = newCluster(kind);
        views = new ModelViews(time, cluster);
        invariants = new Invariants(cluster, lock);
        kubernetes = inPods ? new ModelKubernetes(this) : null;
        if (kind == Request.Kind.ROLL_PODS) {
            kubernetes.changeTemplate();
        }
        request = new Request(kind, this, null);
        Arrays.stream(Fault.values())
                .filter(fault -> (inPods || fault.compareTo(Fault.DRAIN) < 0) && time.oneIn(2))
                .forEach(faults::add);
    }

    private ModelCluster newCluster(Request.Kind kind) {
        boolean agents = kind == Request.Kind.ROLL_BY_AGENT || kind == Request.Kind.TRANSFER;
        int voters = time.oneOf(
                kind == Request.Kind.ROLL_BY_SCRIPT ? List.of(2, 3, 3, 3, 3, 3, 4, 5) : List.of(3, 3, 3, 4, 5));
        int members = voters + (time.oneIn(5) ? 1 : 0);
        long quorateShare = agents ? 2 : time.between(0, 2);
        List<ModelNode> nodes = new ArrayList<>();
        for (int id = 1; id <= (kind == Request.Kind.SCALE_PODS ? Request.MAX_PODS : members + 1); id++) {
            boolean quorate = quorateShare == 2 || (quorateShare == 1 && time.oneIn(2));
            nodes.add(new ModelNode(id, new ModelNode.Software(quorate, "1"), !time.oneIn(3)));
        }
        List<Member> lines = nodes.stream()
                .limit(members)
                .map(node -> node.member().withObserver(node.id > voters))
                .toList();
        return new ModelCluster(time, nodes, Membership.of(lines, 1));
    }

    /** Returns how the run with faults ended. Throws if an invariant breaks. */
    public String run() {
        try {
            String outcome = time.oneIn(25) ? withoutFaults() : withFaults();
            invariants.requireNoneNoted();
            return outcome;
        } catch (Invariants.Violation | RuntimeException e) {
            throw new AssertionError(
                    "seed " + seed + ": " + e.getMessage() + "\nTo replay it: -Dtest=OperationStormTest -Dseed=" + seed
                            + (kubernetes == null ? "" : " -Dpods") + "\n" + faults + "\n" + time.trace(150),
                    e);
        }
    }

    private String withoutFaults() {
        cluster.heal();
        List<Task> planned = Forecast.of(request.start("plan", request.look(request.platform()), false), views.look())
                .tasks();
        finish("here");
        Invariants.followedPlan(planned, first.done());
        return "without faults";
    }

    private String withFaults() {
        strike();
        drain();
        time.advance(time.between(0, 10_000));
        first = start(request, "here", false);
        for (int steps = 0; first != null && !first.ended(); steps++) {
            requireProgress(steps);
            first.step();
            stepRival(first);
        }
        Action last = first == null ? null : first.last();
        // The second operator gets its chance at whatever the first has left behind.
        for (int steps = 0;
                faults.contains(Fault.SECOND_OPERATOR) && (steps < 5 || (second != null && !second.ended()));
                steps++) {
            requireProgress(steps);
            stepRival(first);
            time.advance(time.between(50, 1500));
        }
        cluster.heal();
        // A drain is a fault until its pod has gone.
        while (cluster.nodes().stream().anyMatch(node -> node.evictedMillis != Long.MAX_VALUE)) {
            time.advance(100);
        }
        String outcome =
                first == null ? "refused" : last == null ? "killed" : last instanceof Action.Done ? "done" : "halted";
        // The lock of a CLI that was killed on another host stays until its session expires.
        String host = time.oneIn(4) ? "there" : "here";
        while (lock.contents().holder() != null
                && !lock.contents().holder().process().host().equals(host)) {
            time.advance(1000);
        }
        if (!outcome.equals("done") && stillPossible()) {
            finish(host);
        }
        return outcome;
    }

    /** A second operator may have removed the very node that the command names. */
    private boolean stillPossible() {
        return kubernetes != null
                || cluster.history().size() == 1
                || (request.kind.compareTo(Request.Kind.ADD_VOTER) >= 0 && second == null);
    }

    private void finish(String host) {
        // A command that finds an election under way is refused before its first step, and is simply given again.
        Operator again = start(request, host, host.equals("here"));
        for (int tries = 0; again == null; tries++) {
            if (tries == 20) {
                Invariants.finished(null);
            }
            time.advance(1000);
            again = start(request, host, host.equals("here"));
        }
        first = again;
        for (int steps = 0; !first.ended(); steps++) {
            requireProgress(steps);
            first.step();
        }
        Invariants.finished(first.last());
    }

    private static void requireProgress(int steps) {
        if (steps > MAX_STEPS) {
            throw new Invariants.Violation("FINISH: a command neither ends nor halts");
        }
    }

    /** Null if the command is refused before its first step. */
    private Operator start(Request command, String host, boolean resume) {
        try {
            Platform platform = command.platform();
            ClusterView view = command.look(platform);
            OperationState state = command.start("run" + ++runs, view, resume);
            Forecast.of(state, view);
            return new Operator(this, command, host, platform, state, view);
        } catch (CliException refusal) {
            time.note(command.kind, refusal.getMessage());
            return null;
        }
    }

    /** Lets the operator other than this one take a step. The second starts one command after another. */
    void stepRival(Operator of) {
        if (of == second && of != null) {
            if (first != null) {
                first.step();
            }
        } else if (second != null && !second.ended()) {
            second.step();
        } else if (runs < 8
                && strikes(Fault.SECOND_OPERATOR, first == null || first.ended() || first.suspended() ? 2 : 25)) {
            Request.Kind kind = kubernetes == null ? time.oneOf(RIVALS) : Request.Kind.ROLL_PODS;
            if (kind != Request.Kind.REMOVE_VOTER || cluster.members().voters().size() > 3) {
                Operator next =
                        start(new Request(kind, this, lock.contents().stop()), time.oneIn(2) ? "here" : "there", false);
                second = next == null ? second : next;
            }
        }
    }

    boolean strikes(Fault fault, int oneIn) {
        return faults.contains(fault) && !cluster.calm() && time.oneIn(oneIn);
    }

    private void strike() {
        if (cluster.calm()) {
            return;
        }
        ModelNode node = time.oneOf(cluster.nodes());
        Stop recorded = lock.contents().stop();
        if (strikes(Fault.BLIP, 2)) {
            // Most blips hit the node that is being watched, where they mislead the most.
            ModelNode target = recorded != null && time.oneIn(2) ? cluster.node(recorded.node()) : node;
            target.blip = time.oneOf(BLIPS);
            time.note(target, target.blip);
            time.after(time.between(200, time.oneIn(10) ? 30_000 : 3000), () -> target.blip = null);
        } else if (strikes(Fault.RESET_COUNTERS, 4)) {
            node.received = 0;
        } else if (strikes(Fault.PAUSE, 8)) {
            cluster.pause(node, time.between(500, 15_000));
        } else if (strikes(Fault.ELECTION, 8)) {
            cluster.depose();
        } else if (strikes(Fault.STALLED_LEADER, 15)) {
            cluster.stall(time.between(1000, 60_000));
        } else if (strikes(Fault.CRASH, 15)
                && node.able()
                && node.pendingStops == 0
                && (recorded == null || recorded.node() != node.id)) {
            cluster.stop(node, false, time.oneIn(3) ? -1 : time.between(500, 40_000), node.software);
        }
        if (strikes(Fault.SILENT_API_SERVER, 8)) {
            kubernetes.silence(time.between(100, 8000));
        } else if (strikes(Fault.NEW_TEMPLATE, 30)) {
            kubernetes.changeTemplate();
        }
        time.after(time.between(200, 6000), this::strike);
    }

    /** A drain does the most harm just as a roll has passed the gate, so it tries most often while a stop is on record. */
    private void drain() {
        if (faults.contains(Fault.DRAIN) && !cluster.calm()) {
            if (time.oneIn(lock.contents().stop() == null ? 60 : 3)) {
                kubernetes.drain(time.oneOf(cluster.nodes()));
            }
            time.after(time.between(20, 400), this::drain);
        }
    }
}
