package io.quorate.cli.simulation;

import io.quorate.cli.cluster.ProcessEvidence;
import io.quorate.membership.Membership;
import java.util.ArrayList;
import java.util.List;

/** The nodes, their members and their leader, and what stops, starts and elections do to them. */
final class ModelCluster {
    private final Timeline time;
    private final List<ModelNode> nodes;
    private final List<Membership> history = new ArrayList<>();
    private ModelNode leader;
    private boolean electing;
    private long epoch = 1;
    private long stalledUntilMillis;
    private boolean calm;

    /** The nodes that are not members run beside the cluster, ready to join. */
    ModelCluster(Timeline time, List<ModelNode> nodes, Membership members) {
        this.time = time;
        this.nodes = nodes;
        history.add(members);
        leader = node(time.oneOf(members.voters()));
    }

    List<ModelNode> nodes() {
        return nodes;
    }

    ModelNode node(long id) {
        return nodes.get((int) id - 1);
    }

    Membership members() {
        return history.get(history.size() - 1);
    }

    List<Membership> history() {
        return history;
    }

    ModelNode leader() {
        return leader;
    }

    long epoch() {
        return epoch;
    }

    boolean serves(ModelNode node) {
        return leader != null && node.able();
    }

    boolean commits() {
        return leader != null && time.now() >= stalledUntilMillis;
    }

    /** Whether the faults have ended. */
    boolean calm() {
        return calm;
    }

    /** Ends the process, and starts this software after a while; or never, if the time is negative. */
    void stop(ModelNode node, boolean byOrder, long downMillis, ModelNode.Software next) {
        time.note(node, byOrder ? "stops on an order" : "crashes");
        markOut(node);
        node.outByOrder = byOrder;
        node.listening = false;
        node.synced = false;
        node.paused = false;
        node.software = next;
        node.stops++;
        if (downMillis >= 0 || calm) {
            // Operators look more often than a JVM can start, unless they are held up.
            start(node, calm ? time.between(3500, 5000) : downMillis);
        }
        settle();
    }

    private void start(ModelNode node, long delayMillis) {
        int stops = node.stops;
        time.after(delayMillis, () -> {
            if (node.stops == stops && !node.listening) {
                time.note(node, "starts");
                node.listening = true;
                node.process++;
                node.mark = ProcessEvidence.UNMARKED;
                node.received = 0;
                node.startedMillis = time.now();
                sync(node, !calm && time.oneIn(12) ? time.between(2000, 40_000) : time.between(100, 1500));
            }
        });
    }

    private void sync(ModelNode node, long delayMillis) {
        int stops = node.stops;
        time.after(delayMillis, () -> {
            if (node.stops == stops && node.listening && !node.synced) {
                node.synced = true;
                node.outByOrder = false;
                node.takenAway &= node.pendingStops > 0 || node.evictedMillis != Long.MAX_VALUE;
                rejoin(node);
                settle();
            }
        });
    }

    /** Apache's uptime and its count of packets start again whenever it joins a leader. */
    private void rejoin(ModelNode node) {
        node.joinedMillis = time.now();
        node.received = 0;
    }

    private void markOut(ModelNode node) {
        if (node.able()) {
            node.outSinceMillis = time.now();
        }
    }

    void pause(ModelNode node, long millis) {
        if (!node.able()) {
            return;
        }
        time.note(node, "is paused");
        markOut(node);
        node.paused = true;
        settle();
        time.after(millis, () -> {
            if (node.paused) {
                node.paused = false;
                rejoin(node);
                settle();
            }
        });
    }

    /** The leader stays elected, and commits nothing. */
    void stall(long millis) {
        time.note("cluster", "commits nothing");
        stalledUntilMillis = time.now() + millis;
    }

    void depose() {
        leader = null;
        settle();
    }

    void lead(ModelNode successor) {
        time.note(successor, "leads");
        leader = successor;
        epoch++;
        nodes.forEach(this::rejoin);
    }

    void reconfigure(Membership next) {
        time.note("members", next.voters());
        history.add(next);
        settle();
    }

    List<Long> ableVoters() {
        return members().voters().stream().filter(id -> node(id).able()).toList();
    }

    private void settle() {
        boolean quorum = members().isQuorum(ableVoters());
        if (leader != null && !(quorum && leader.able() && members().isVoter(leader.id))) {
            leader = null;
        }
        if (leader == null && quorum && !electing) {
            electing = true;
            time.after(time.between(200, calm ? 900 : 4000), () -> {
                electing = false;
                if (members().isQuorum(ableVoters())) {
                    lead(node(time.oneOf(ableVoters())));
                }
            });
        }
    }

    /** Ends every fault, and starts the nodes that are down. Orders that are on their way still arrive. */
    void heal() {
        time.note("cluster", "the faults end");
        calm = true;
        stalledUntilMillis = 0;
        for (ModelNode node : nodes) {
            node.blip = null;
            node.paused = false;
            start(node, time.between(200, 2000));
            sync(node, time.between(100, 1500));
        }
        settle();
    }
}
