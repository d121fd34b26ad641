package io.quorate.sim;

import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import io.quorate.replica.ReplicaEvent;
import io.quorate.tree.DataTree;
import io.quorate.tree.TreeWalk;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.Zxid;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/** A simulated cluster, with ids from 1. */
final class World {
    /** I7's bound. */
    static final long PROGRESS_MILLIS = 60_000;

    private static final int TRACE_LINES = Integer.getInteger("sim.trace", 80);
    private static final long FIRST_CLIENT_HOST = 100;

    private record Note(long micros, long node, Object what) {}

    final Shape shape;
    final SplittableRandom random;
    final Agenda agenda = new Agenda();
    final Oracle oracle = new Oracle();
    final Transcript transcript = new Transcript();
    final Network network;
    final List<SimNode> nodes = new ArrayList<>();
    /** Whether a node has been given a {@link Forgery}, which happens once at most. */
    boolean forged;

    boolean everyVoterWasAltered;

    /** To be set before any node starts. */
    Memory memory = Memory.AMPLE;

    /** Whether Quorate nodes key the session passwords. It is off where a test counts zxids. */
    boolean keysPasswords;

    /** What new clients ask for. */
    IntSupplier sessionTimeouts = () -> SimClient.TIMEOUT_MILLIS;

    /** The share by which each monotonic clock may run fast or slow. */
    double drift;

    private final ArrayDeque<Note> notes = new ArrayDeque<>();
    private final boolean steady;
    private int clients;

    World(long seed, Shape shape) {
        this(seed, shape, false);
    }

    /** In a {@code steady} world every delay is its average, so that chance does not decide the order of events. */
    World(long seed, Shape shape, boolean steady) {
        this.steady = steady;
        this.shape = shape;
        random = new SplittableRandom(seed);
        network = new Network(agenda, timing());
        List<Member> members = new ArrayList<>();
        for (long id = 1; id <= shape.voters() + shape.observers(); id++) {
            members.add(member(id, id > shape.voters()));
        }
        for (long id = 1; id <= shape.nodes(); id++) {
            List<Member> listed = new ArrayList<>(members);
            if (id > members.size()) {
                listed.add(member(id, true));
            }
            nodes.add(new SimNode(this, id, Membership.of(listed, 0)));
        }
    }

    double clockRate() {
        return drift == 0 ? 1 : 1 + drift * (random.nextInt(3) - 1);
    }

    /** A new source of the delays of wires, disks and turns. */
    RandomGenerator timing() {
        return steady ? new Averages() : random.split();
    }

    private static final class Averages implements RandomGenerator {
        @Override
        public long nextLong() {
            throw new UnsupportedOperationException("only what has a bound has an average");
        }

        @Override
        public int nextInt(int bound) {
            return bound / 2;
        }

        @Override
        public int nextInt(int origin, int bound) {
            return (origin + bound) / 2;
        }
    }

    static Member member(long id, boolean observer) {
        return Member.parse(id, "n" + id + ":2888:3888:" + (observer ? "observer" : "participant") + ";2181");
    }

    SimNode node(long id) {
        return nodes.get((int) id - 1);
    }

    /** The nodes of a list such as {@code 1,2} or {@code all}. */
    List<SimNode> nodes(String ids) {
        return ids.equals("all")
                ? nodes
                : Arrays.stream(ids.split(",", -1))
                        .map(id -> node(Long.parseLong(id)))
                        .toList();
    }

    SimClient client(LongSupplier nextNode) {
        return new SimClient(this, FIRST_CLIENT_HOST + clients++, nextNode);
    }

    /** The serving leader of the highest epoch, or null. */
    SimNode leader() {
        return nodes.stream()
                .filter(SimNode::isLeading)
                .max(Comparator.comparingLong(node -> node.server().currentEpoch()))
                .orElse(null);
    }

    void isolate(long id) {
        nodes.forEach(other -> network.cutBothWays(id, other.id));
    }

    /** The others learn at once that a node is gone, and the node itself does not. The caller has isolated it. */
    void hangUpOn(SimNode node) {
        List.copyOf(node.process().links).stream()
                .filter(link -> link.port != Network.Port.CLIENT)
                .forEach(SimLink::resetOtherEnd);
    }

    /** Calls off every fault, short of starting what is down. */
    void heal() {
        trace(0, "all faults heal");
        network.heal();
        for (SimNode node : nodes) {
            node.disk.heal();
            node.syncMicros = 500;
            if (node.isUp()) {
                node.hangDisk(false);
                node.process().resume();
            }
        }
    }

    void await(String what, BooleanSupplier condition) {
        if (!agenda.runUntil(PROGRESS_MILLIS, condition)) {
            throw new Violation("I7 progress: waited in vain for " + what);
        }
    }

    /** Waits until the nodes all serve the same, and holds them to I2 in every detail. */
    void converge(List<SimNode> among) {
        await("the nodes to converge", () -> {
            SimNode leader = leader();
            return leader != null
                    && (!forged || Forgery.isSettled(among))
                    && leader.oracle.isHead(leader.server().lastLoggedZxid())
                    && among.stream()
                            .allMatch(node -> node.isServing()
                                    && node.server().currentEpoch()
                                            == leader.server().currentEpoch()
                                    && leader.oracle.isHead(node.tree().lastZxid()));
        });
        if (forged && Forgery.isUndecidable(among)) {
            return;
        }
        String expected = describe(leader().tree());
        for (SimNode node : among) {
            if (!describe(node.tree()).equals(expected)) {
                throw new Violation("I2 one history: node " + node.id + " ends with other znodes, ACLs or sessions");
            }
        }
    }

    private static String describe(DataTree tree) {
        StringBuilder text = new StringBuilder(new TreeMap<>(tree.sessions()) + " " + tree.digest());
        TreeWalk walk = tree.walk(ZnodePath.of("/"), TreeWalk.Order.BY_NAME);
        while (walk.next()) {
            text.append(walk.path()).append(walk.node().acl().entries());
        }
        return text.toString();
    }

    void trace(long node, Object what) {
        notes.add(new Note(agenda.micros(), node, what));
        if (notes.size() > TRACE_LINES) {
            notes.remove();
        }
    }

    /** The last events, and where each node stands. */
    String report() {
        String events = notes.stream().map(World::line).collect(Collectors.joining("\n"));
        return nodes.stream()
                .map(node ->
                        "node " + node.id + ": " + (node.isUp() ? node.server().standing() : "down"))
                .collect(Collectors.joining("\n", shape + "\n" + events + "\n", ""));
    }

    private static String line(Note note) {
        String what = note.what instanceof ReplicaEvent event
                ? event.kind() + (event.peer() == null ? "" : " " + event.peer()) + " epoch " + event.epoch() + " "
                        + Zxid.hex(event.zxid()) + " " + event.detail()
                : note.what.toString();
        return String.format("%10.3f %s %s", note.micros / 1000.0, note.node == 0 ? "*" : note.node, what);
    }
}
