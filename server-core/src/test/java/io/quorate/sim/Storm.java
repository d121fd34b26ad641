package io.quorate.sim;

import io.quorate.membership.Member;
import io.quorate.sim.Network.Port;
import io.quorate.sim.Shape.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * One seed's run: a cluster of random shape under load, a spell of faults, then healing, after which every client must
 * write again and every node must hold the same. Each seed uses only some kinds of fault, which reaches deeper than
 * using all at once.
 */
final class Storm {
    /** What a run got through, which shows that it tested something. */
    record Tally(long steps, long faults, long commits, long epochs) {
        static final Tally NONE = new Tally(0, 0, 0, 0);

        Tally plus(Tally other) {
            return new Tally(
                    steps + other.steps, faults + other.faults, commits + other.commits, epochs + other.epochs);
        }
    }

    private static final int SHORT_EPOCH = 150;

    private final long seed;
    private final SplittableRandom random;
    private final World world;
    private final Workload workload;
    private boolean raging = true;
    private int faults;

    Storm(long seed) {
        this.seed = seed;
        random = new SplittableRandom(seed);
        world = new World(random.nextLong(), shape());
        world.network.typicalDelayMicros = pick(100, 500, 5000);
        world.network.worstDelayMicros = pick(1000, 20_000, 200_000);
        world.drift = 0.001;
        world.keysPasswords = true;
        world.memory = seed % 4 == 3 ? Memory.TIGHT : Memory.AMPLE;
        // A session must outlast the slowest of round trips, or its client could never write.
        int shortest = world.network.worstDelayMicros > 20_000 ? 1500 : 400;
        world.sessionTimeouts = () -> pick(shortest, 1500, SimClient.TIMEOUT_MILLIS);
        workload = new Workload(world, pick(2, 3, 4), pick(40, 100, 250));
        if (world.shape.readOnlyMode()) {
            workload.addOnlooker();
        }
    }

    private Shape shape() {
        int voters = pick(1, 2, 3, 3, 3, 3, 3, 3, 4, 5, 5, 5, 6, 7);
        int observers = pick(0, 0, 0, 1, 2);
        Set<Long> apache = voters > 1 && random.nextInt(4) == 0 ? someOf(voters + observers) : Set.of();
        boolean reconfig = apache.isEmpty() && random.nextInt(5) < 2;
        return new Shape(
                voters,
                observers,
                reconfig ? random.nextInt(3) : 0,
                apache,
                reconfig,
                observers > 0 && random.nextBoolean(),
                List.of(Sessions.GLOBAL, Sessions.LOCAL, Sessions.UPGRADING).get(pick(0, 0, 0, 0, 0, 1, 2, 2)),
                random.nextInt(5) == 0,
                pick(1 << 10, 8 << 10, 64 << 10),
                pick(SHORT_EPOCH, 1 << 30, 1 << 30, 1 << 30),
                pick(0, 4, 64, 64),
                pick(20, 100, 1000));
    }

    /** At least one of the ids, and not all. */
    private Set<Long> someOf(int nodes) {
        int chosen = random.nextInt(1, (1 << nodes) - 1);
        return LongStream.rangeClosed(1, nodes)
                .filter(id -> (chosen >> (id - 1) & 1) == 1)
                .boxed()
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private int pick(int... choices) {
        return choices[random.nextInt(choices.length)];
    }

    Tally run() {
        try {
            rage();
            recover();
            return new Tally(world.agenda.steps(), faults, world.oracle.commits(), world.oracle.epochs());
        } catch (Violation | RuntimeException e) {
            throw new AssertionError(
                    e + "\n" + world.report() + "\nTo replay: mvn test -Dquick -pl server-core -Dtest=SimulationTest"
                            + " -Dsim.seed=" + seed + " -Dsim.trace=1000",
                    e);
        }
    }

    private void rage() {
        List<Consumer<SimNode>> kinds = new ArrayList<>(faultKinds());
        kinds.removeIf(kind -> random.nextInt(5) < 3);
        kinds.add(node -> node.stop(random.nextBoolean()));
        int calmMillis = pick(20, 150, 600);
        planForgery();
        planSwaps();
        for (SimNode node : world.nodes) {
            if (random.nextInt(8) == 0) {
                node.disk.crashAfter(random.nextInt(60));
            }
            keepRunning(node, pick(0, 0, 0, 30, 300));
        }
        for (int left = 4 + random.nextInt(14); left > 0; left--, faults++) {
            world.agenda.run(random.nextInt(2 * calmMillis));
            if (random.nextInt(3) == 0) {
                world.agenda.runUntil(3000, () -> world.leader() != null);
                world.agenda.run(random.nextInt(200));
            }
            SimNode leader = world.leader();
            SimNode victim = leader != null && random.nextInt(5) < 2 ? leader : anyNode();
            kinds.get(random.nextInt(kinds.size())).accept(victim);
        }
        world.agenda.run(random.nextInt(3000));
    }

    /** It comes on top of the other faults in a quarter of the storms, and has chances of its own. */
    private void planForgery() {
        SplittableRandom chance = new SplittableRandom(~seed);
        if (chance.nextInt(4) == 0) {
            SimNode victim = world.nodes.get(chance.nextInt(world.nodes.size()));
            Consumer<SimNode> harm =
                    ifAffordable(chance.nextBoolean() ? SimNode::alterLogs : ifUp(SimNode::alterMemory));
            for (int attempt = 0; attempt < 4; attempt++) {
                boolean atLeader = chance.nextBoolean();
                world.agenda.afterMillis(chance.nextInt(8000), () -> {
                    if (raging) {
                        harm.accept(atLeader && world.leader() != null ? world.leader() : victim);
                    }
                });
            }
        }
    }

    /**
     * In a third of the storms without Apache, nodes go back to a release that cannot check keyed passwords and forward
     * again, clients lose connect responses, and a thief guesses.
     */
    private void planSwaps() {
        if (seed % 3 != 1 || !world.shape.apache().isEmpty()) {
            return;
        }
        SplittableRandom chance = new SplittableRandom(-seed);
        workload.anyClient().losesNewPasswords = chance.nextInt(3);
        anyNode().runsEarlierRelease = chance.nextBoolean();
        for (int swaps = chance.nextInt(5); swaps > 0; swaps--) {
            world.agenda.afterMillis(chance.nextInt(12_000), () -> {
                SimNode node = world.nodes.stream()
                        .filter(SimNode::isForeign)
                        .findFirst()
                        .orElseGet(this::anyNode);
                if (raging) {
                    node.stop(false);
                    node.runsEarlierRelease ^= true;
                    world.trace(node.id, node.runsEarlierRelease ? "goes back a release" : "is upgraded");
                }
            });
        }
        keepGuessing(new Thief(world));
    }

    private void keepGuessing(Thief thief) {
        thief.tryToTake(workload.anyClient().session(), anyNode());
        if (raging) {
            world.agenda.afterMillis(random.nextInt(400), () -> keepGuessing(thief));
        }
    }

    /** A supervisor that takes its time. */
    private void keepRunning(SimNode node, int afterMillis) {
        world.agenda.afterMillis(afterMillis, () -> {
            node.start();
            keepRunning(node, raging ? 1 + random.nextInt(pick(50, 500, 3000)) : 300);
        });
    }

    private void recover() {
        raging = false;
        world.heal();
        if (world.shape.lastCounter() == SHORT_EPOCH) {
            // Each leader gives abandoned sessions their time anew, and a foreign node would wait for those without
            // end.
            for (SimNode node : world.nodes) {
                if (node.runsEarlierRelease) {
                    node.stop(false);
                    node.runsEarlierRelease = false;
                }
            }
        }
        long healedAt = world.agenda.millis();
        world.await("every client to write again", () -> workload.allWroteSince(healedAt));
        workload.stop();
        if (world.forged) {
            // What the nodes last found may be from before the forgery.
            world.agenda.run(1500);
        }
        world.converge(world.nodes);
        long limitBytes = world.memory.treeBytes(world.nodes.size()) + Memory.LARGEST_GROWTH_BYTES;
        SimNode leader = world.leader();
        if (world.shape.apache().isEmpty()
                && leader != null
                && leader.status().memory().treeBytes() > limitBytes) {
            throw new Violation("bounded tree: it has outgrown even the largest node: "
                    + leader.status().memory());
        }
    }

    private SimNode anyNode() {
        return world.nodes.get(random.nextInt(world.nodes.size()));
    }

    private List<Consumer<SimNode>> faultKinds() {
        return List.of(
                node -> node.disk.crashAfter(random.nextInt(pick(4, 40))),
                node -> world.nodes.forEach(each -> each.disk.crashAfter(random.nextInt(40))),
                node -> world.nodes.forEach(each -> each.stop(true)),
                node -> world.nodes.stream().filter(each -> each != node).forEach(each -> each.stop(true)),
                node -> partition("is isolated", node, () -> world.isolate(node.id)),
                node -> partition("loses a direction", node, () -> world.network.cut(node.id, anyNode().id)),
                node -> partition("is among those split at random", node, this::cutAtRandom),
                node -> {
                    Port port = random.nextBoolean() ? Port.ELECTION : Port.QUORUM;
                    partition("has its " + port + " port blocked", node, () -> world.network.block(node.id, port));
                },
                atLeader(this::depose),
                node -> world.network.resetAfter(node.id, random.nextInt(pick(200, 4000))),
                ifUp(node -> List.copyOf(node.process().links).stream()
                        .filter(link -> random.nextBoolean())
                        .forEach(SimLink::reset)),
                ifUp(node -> {
                    SimProcess process = node.process();
                    forAWhile("is paused", node, process::pause, process::resume);
                }),
                ifUp(node -> node.process().wallSkewMillis = random.nextLong(-3_600_000, 3_600_000)),
                ifUp(node -> forAWhile("has a hung disk", node, () -> node.hangDisk(true), () -> node.hangDisk(false))),
                node -> forAWhile(
                        "has a slow disk", node, () -> node.syncMicros = 300_000, () -> node.syncMicros = 500),
                node -> forAWhile("fills up", node, () -> node.disk.fillUp(random.nextInt(3000)), node.disk::heal),
                node -> node.disk.failAfter(random.nextInt(30)),
                ifAffordable(SimNode::wipe),
                ifAffordable(SimNode::flipBit),
                node -> workload.abandonWrite(workload.anyClient()),
                node -> cutOff(workload.anyClient()),
                node -> strandWrite(),
                ifUp(SimNode::retire),
                atLeader(this::transfer),
                atLeader(this::reconfigure),
                atLeader(leader -> {
                    partition("reconfigures in a split", leader, this::cutAtRandom);
                    reconfigure(leader);
                }));
    }

    private Consumer<SimNode> ifUp(Consumer<SimNode> fault) {
        return node -> {
            if (node.isUp()) {
                fault.accept(node);
            }
        };
    }

    private Consumer<SimNode> atLeader(Consumer<SimNode> order) {
        return node -> {
            if (world.leader() != null) {
                order.accept(world.leader());
            }
        };
    }

    /**
     * The fault model: one node at a time loses its state, and never while it could be the only voter. An Apache node is never
     * taken for sound, since a mixed ensemble does not survive that loss.
     */
    private Consumer<SimNode> ifAffordable(Consumer<SimNode> harm) {
        return node -> {
            int votersNeeded = 3;
            if (world.shape.voters() >= votersNeeded && world.nodes.stream().allMatch(SimNode::isSound)) {
                harm.accept(node);
            }
        };
    }

    private void partition(String what, SimNode node, Runnable begin) {
        forAWhile(what, node, begin, world.network::heal);
    }

    private void forAWhile(String what, SimNode node, Runnable begin, Runnable end) {
        int millis = random.nextInt(pick(300, 2500, 6000));
        world.trace(node.id, what + " for " + millis + " ms");
        begin.run();
        world.agenda.afterMillis(millis, end);
    }

    private void depose(SimNode leader) {
        partition("is deposed unawares", leader, () -> world.isolate(leader.id));
        world.hangUpOn(leader);
    }

    /** In one direction or both. Neither end is told. */
    private void cutOff(SimClient client) {
        long host = client.process.host;
        int directions = random.nextInt(3);
        partition("is cut off from client " + host, world.node(client.node()), () -> {
            if (directions != 0) {
                world.network.cut(host, client.node());
            }
            if (directions != 1) {
                world.network.cut(client.node(), host);
            }
        });
    }

    /** A client moves on and leaves a write on the wire, which may reach its old node only under the next leader. */
    private void strandWrite() {
        SimClient client = workload.anyClient();
        cutOff(client);
        workload.abandonWrite(client);
        world.agenda.run(random.nextInt(600));
        if (random.nextBoolean() && world.leader() != null) {
            world.leader().retire();
        }
    }

    private void cutAtRandom() {
        for (int cuts = 1 + random.nextInt(2 * world.nodes.size()); cuts > 0; cuts--) {
            world.network.cutBothWays(anyNode().id, anyNode().id);
        }
    }

    private void transfer(SimNode leader) {
        Long successor = random.nextBoolean() ? null : anyNode().id;
        leader.order(replica -> replica.transferLeadership(successor, result -> world.trace(leader.id, result)));
    }

    private void reconfigure(SimNode leader) {
        if (leader.runsApache()) {
            return;
        }
        List<Member> members = new ArrayList<>();
        boolean anew = random.nextInt(3) == 0;
        SimNode changed = anyNode();
        for (SimNode node : world.nodes) {
            Member present = leader.status().active().member(node.id);
            int fate = random.nextInt(5);
            Member next = anew || node == changed ? (fate == 0 ? null : World.member(node.id, fate == 1)) : present;
            if (next != null) {
                members.add(next);
            }
        }
        if (members.stream().filter(member -> !member.observer()).count() < Math.min(3, world.shape.voters())) {
            return;
        }
        String list = members.stream()
                .map(member -> "server." + member.id() + "=" + member.spec())
                .collect(Collectors.joining(","));
        leader.order(replica -> replica.reconfigure(
                null, null, list, -1, result -> world.trace(leader.id, "reconfig: " + result.error())));
    }
}
