package io.quorate.sim;

import io.quorate.config.MembershipFiles;
import io.quorate.config.SimulatedConfig;
import io.quorate.host.LinkHandler;
import io.quorate.membership.Membership;
import io.quorate.membership.Quorums;
import io.quorate.replica.Recovered;
import io.quorate.replica.ReplicaEvent;
import io.quorate.replica.ReplicaSettings;
import io.quorate.replica.ReplicaStatus;
import io.quorate.sim.Network.Port;
import io.quorate.storage.FakeDisk;
import io.quorate.storage.FileStore;
import io.quorate.storage.Recovery;
import io.quorate.storage.StorageHost;
import io.quorate.storage.StorageSettings;
import io.quorate.storage.disk.Compression;
import io.quorate.tree.DataTree;
import io.quorate.tree.TreeSettings;
import io.quorate.wire.Zxid;
import io.quorate.zab.Instruments;
import io.quorate.zab.Replica;
import java.io.IOException;
import java.nio.file.Path;

/** The production storage, replica and client service, started from a node's disk. */
final class QuorateServer implements SimServer {
    static final Path DATA = Path.of("/data");

    final WatchedStore store;
    final Replica replica;
    final CheckedClients clients;
    private final World world;
    private final SimNode node;
    private final MembershipFiles membershipFiles;

    /** {@code lastLife} is the store of the process before, or null if there was none. */
    QuorateServer(World world, SimNode node, WatchedStore lastLife) throws IOException {
        this.world = world;
        this.node = node;
        Shape shape = world.shape;
        membershipFiles = readConfig(node, shape);
        Recovery.Result start = recover(node.disk, shape, node.active.members().isEmpty());
        Recovered recovered = start.recovered();
        if (recovered.damage() != null && !node.harmed) {
            throw new Violation("I7 progress: a crash left node " + node.id + " damaged: " + recovered.damage());
        }
        if (lastLife != null && !node.harmed) {
            lastLife.checkSurvived(recovered);
        }
        SimProcess process = node.process();
        StorageHost host = new StorageHost(
                node.disk,
                process,
                process,
                node.logThread(),
                node.snapshotThread(),
                node.random,
                this::saveMembership,
                this::failed);
        store = new WatchedStore(node.id, new FileStore(start, host), node.oracle, recovered);
        replica = Instruments.replica(
                settings(shape),
                world.memory.tuning(node.id, shape),
                recovered,
                store,
                process,
                node::dial,
                node.random,
                this::happened);
        clients = new CheckedClients(
                node, shape, recovered.tree(), replica, () -> store.whenDurable(() -> node.harmed = false));
    }

    /** The files decide the members, unless they were wiped or a scenario has given the node another list. */
    private static MembershipFiles readConfig(SimNode node, Shape shape) throws IOException {
        if (!node.disk.exists(SimulatedConfig.ZOO_CFG) || !node.active.equals(node.onDisk)) {
            SimulatedConfig.write(node.disk, new Quorums(node.active, node.pending), shape.reconfig());
        }
        SimulatedConfig config = SimulatedConfig.read(node.disk, node.id, World.member(node.id, true));
        node.active = node.onDisk = config.members().active();
        node.pending = config.members().pending();
        return config.files();
    }

    private static Recovery.Result recover(FakeDisk disk, Shape shape, boolean standalone) throws IOException {
        StorageSettings files = new StorageSettings(
                DATA, DATA, shape.snapCount(), 1 << 30, 16 << 10, Compression.NONE, true, false, 3, 5000, 1 << 21);
        return Recovery.run(disk, files, TreeSettings.defaults(), standalone, standalone ? 0 : shape.tailTxns());
    }

    private ReplicaSettings settings(Shape shape) {
        return new ReplicaSettings(
                node.id,
                World.member(node.id, true),
                node.active,
                node.pending,
                Shape.TICK_MILLIS,
                Shape.INIT_LIMIT,
                Shape.SYNC_LIMIT,
                ReplicaSettings.DEFAULT_TAKE_OVER_MILLIS,
                shape.reconfig(),
                false,
                shape.observerMasterPort(),
                1 << 20,
                TreeSettings.defaults(),
                shape.primary());
    }

    private void saveMembership(Membership active, Membership pending) throws IOException {
        membershipFiles.save(active, pending);
        node.active = node.onDisk = active;
        node.pending = pending;
    }

    private void failed(IOException cause) {
        world.trace(node.id, "disk failed: " + cause.getMessage());
        node.stop(false);
    }

    private void happened(ReplicaEvent event) {
        node.events.add(event);
        world.trace(node.id, event);
        switch (event.kind()) {
            case LOOKING -> world.transcript.looks(node.id);
            case HANDED_OVER -> world.transcript.note(node.id, "turns to the heir " + event.peer());
            case LEADING, FOLLOWING, OBSERVING -> node.serves(event.peer(), event.epoch(), event.zxid());
            case SYNC_FINISHED -> {
                node.lastSyncMode = event.detail();
                world.everyVoterWasAltered |= world.forged
                        && replica.status().active().voters().stream()
                                .map(world::node)
                                .allMatch(voter -> voter.isUp()
                                        && voter.server() instanceof QuorateServer quorate
                                        && quorate.clients.altered);
            }
            case TREES_DIFFER -> {
                if (!world.forged) {
                    throw new Violation("I2 one history: node " + node.id + " finds that " + event.detail());
                }
                node.differedWithoutAVote |= !replica.status().active().isVoter(node.id);
            }
            case WENT_ASTRAY -> wentAstray();
            default -> {}
        }
    }

    private void wentAstray() {
        world.transcript.note(node.id, "is outvoted");
        // An observer is no witness, so it cannot save its sound tree once every voter has copied the forged one.
        // Nor can it if it becomes a voter only then, or a voter that then restarts from sound files.
        boolean witness =
                replica.status().active().isVoter(node.id) && !node.differedWithoutAVote && !world.everyVoterWasAltered;
        if (!clients.altered && (witness || !world.forged)) {
            throw new Violation("I2 one history: node " + node.id + " gives up a sound tree");
        }
    }

    @Override
    public void start() {
        replica.start(clients);
    }

    @Override
    public LinkHandler accept(Port port) {
        return switch (port) {
            case CLIENT -> clients.service.accept();
            case QUORUM -> replica.acceptQuorum();
            case ELECTION -> replica.acceptElection();
            case OBSERVER_MASTER -> replica.acceptObserver();
        };
    }

    @Override
    public void tap(SimLink link) {
        if (link.port == Port.ELECTION) {
            link.sniff(bytes -> Instruments.readVoter(bytes, node.id, store::checkClaim));
        } else if (link.dialled) {
            link.sniff(bytes -> Instruments.readLearner(bytes, store::checkClaim));
        }
    }

    @Override
    public boolean isServing() {
        return replica.status().serving();
    }

    @Override
    public boolean isLeading() {
        ReplicaStatus status = replica.status();
        return status.serving() && status.state() == ReplicaStatus.State.LEADING;
    }

    @Override
    public long currentEpoch() {
        return replica.epoch();
    }

    @Override
    public long lastLoggedZxid() {
        return replica.lastLoggedZxid();
    }

    @Override
    public DataTree tree() {
        return replica.tree();
    }

    @Override
    public String standing() {
        ReplicaStatus status = replica.status();
        return status.state() + " " + status.phase() + " epochs " + status.acceptedEpoch() + "/" + status.currentEpoch()
                + " logged " + Zxid.hex(status.lastLoggedZxid()) + " applied " + Zxid.hex(status.appliedZxid())
                + " voters " + status.active().voters()
                + (status.pending() == null ? "" : " then " + status.pending().voters())
                + (status.waitingFor() == null ? "" : " waits for " + status.waitingFor());
    }
}
