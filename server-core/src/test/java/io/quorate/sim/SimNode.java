package io.quorate.sim;

import io.quorate.host.Dialer;
import io.quorate.host.LinkHandler;
import io.quorate.membership.Membership;
import io.quorate.replica.ReplicaEvent;
import io.quorate.replica.ReplicaStatus;
import io.quorate.sim.Network.Port;
import io.quorate.sim.apache.ApacheDisk;
import io.quorate.storage.FakeDisk;
import io.quorate.tree.DataTree;
import io.quorate.zab.Replica;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** A machine: a disk and a member list that last, and a server in one process after another. */
final class SimNode {
    final long id;
    final FakeDisk disk;
    final List<ReplicaEvent> events = new ArrayList<>();
    final SplittableRandom random;
    Membership active;
    Membership pending;

    /** The active membership as its server last read or saved it. */
    Membership onDisk;

    int syncMicros = 500;

    /** That of the cluster which the node is meant to belong to. */
    Oracle oracle;

    /** Whether its disk has been wiped or damaged, and it has not been through a sync since. */
    boolean harmed;

    /** DIFF, TRUNC or SNAP: the latest synchronisation that it finished, as either end. */
    String lastSyncMode;

    boolean differedWithoutAVote;

    /** Whether it runs a Quorate that knows only Apache's passwords. To be set while it is down. */
    boolean runsEarlierRelease;

    private final World world;
    private final RandomGenerator timing;
    private final ApacheDisk apacheDisk = new ApacheDisk();
    private SimProcess process;
    private List<SimProcess.Worker> writers = List.of();
    private SimServer server;

    SimNode(World world, long id, Membership membership) {
        this.world = world;
        this.id = id;
        active = membership;
        oracle = world.oracle;
        random = world.random.split();
        timing = world.timing();
        disk = new FakeDisk(random.nextLong());
    }

    @Override
    public String toString() {
        return "node " + id;
    }

    boolean isUp() {
        return process != null && process.alive();
    }

    boolean isServing() {
        return isUp() && server.isServing();
    }

    boolean isLeading() {
        return isUp() && server.isLeading();
    }

    /** Whether all that it ever acknowledged is on its disk, and others would see that it has a history. */
    boolean isSound() {
        return !harmed && !world.forged && server instanceof QuorateServer quorate && quorate.store.hasJoined();
    }

    boolean runsApache() {
        return world.shape.apache().contains(id);
    }

    /** Whether it cannot check keyed session passwords. */
    boolean isForeign() {
        return runsApache() || runsEarlierRelease || !world.keysPasswords;
    }

    SimServer server() {
        return server;
    }

    /** Only for a node that runs Quorate. */
    ReplicaStatus status() {
        return ((QuorateServer) server).replica.status();
    }

    DataTree tree() {
        return server.tree();
    }

    SimProcess process() {
        return process;
    }

    /** Runs an order on the replica thread. An Apache node takes none. */
    void order(Consumer<Replica> order) {
        if (server instanceof QuorateServer quorate) {
            process.run(() -> order.accept(quorate.replica));
        }
    }

    void start() {
        if (isUp()) {
            return;
        }
        world.trace(id, "starts");
        process = new SimProcess(id, world.agenda, timing, () -> stop(random.nextBoolean()));
        process.clockRate = world.clockRate();
        process.run(() -> {
            try {
                boot();
            } catch (IOException e) {
                world.trace(id, "cannot start: " + e.getMessage());
                stop(false);
            }
        });
    }

    private void boot() throws IOException {
        writers = List.of(
                process.worker(() -> timing.nextInt(syncMicros / 2, syncMicros)),
                process.worker(() -> 20 + timing.nextInt(4 * syncMicros)));
        SimServer started = runsApache()
                ? new ApacheServer(world, this, apacheDisk)
                : new QuorateServer(world, this, server instanceof QuorateServer last ? last.store : null);
        server = started;
        world.network.listen(process, started::listensOn, started::accept, this::tap);
        started.start();
    }

    Executor logThread() {
        return writers.get(0);
    }

    Executor snapshotThread() {
        return writers.get(1);
    }

    /** Ends the process at once. */
    void stop(boolean powerCut) {
        if (isUp()) {
            world.trace(id, powerCut ? "loses power" : "is killed");
            world.transcript.note(id, "is down");
            process.die(!powerCut);
            if (runsApache()) {
                apacheDisk.crash(random);
            }
        }
        if (powerCut) {
            world.network.powerOff(id);
            disk.powerCut();
        } else {
            disk.kill();
        }
    }

    /** As on SIGTERM. */
    void retire() {
        SimProcess retiring = process;
        world.trace(id, "retires");
        Runnable exit = () -> {
            if (retiring.alive()) {
                stop(false);
            }
        };
        if (server instanceof QuorateServer quorate) {
            order(replica -> replica.retire(() -> quorate.clients.service.drain(exit)));
        } else {
            exit.run();
        }
    }

    void wipe() {
        stop(false);
        world.trace(id, "is wiped");
        harmed = true;
        oracle = world.oracle;
        disk.wipe();
    }

    void flipBit() {
        stop(false);
        Path file = disk.flipAnyBit(path -> path.toString().matches("/data/version-2/(log|snapshot)\\.[0-9a-f]+"));
        world.trace(id, "has a bit flipped in " + file);
        harmed = true;
    }

    /** See {@link Forgery}. */
    void alterMemory() {
        world.trace(id, "has its tree altered");
        world.forged = true;
        order(replica -> {
            Forgery.alterMemory(replica.tree());
            ((QuorateServer) server).clients.altered = true;
        });
    }

    void alterLogs() {
        stop(false);
        world.trace(id, "has its logs altered");
        world.forged = true;
        Forgery.alterLogs(disk);
    }

    boolean mayBeAltered() {
        return world.forged;
    }

    boolean holdsCopy() {
        return server instanceof QuorateServer quorate && quorate.store.holdsCopy();
    }

    void hangDisk(boolean hung) {
        writers.forEach(writer -> writer.hang(hung));
    }

    /** The node has begun to serve, with a log that ends at {@code zxid}. */
    void serves(long leader, long epoch, long zxid) {
        world.transcript.note(id, (leader == id ? "leads" : "serves under " + leader + " in") + " epoch " + epoch);
        if (leader == id && !active.members().isEmpty()) {
            oracle.established(id, epoch, zxid);
            if (world.nodes.stream().anyMatch(node -> node.hasPromisedAsForeigner(epoch))) {
                oracle.passwords.foreignerWasNeeded();
            }
        }
        // Its tree is committed from here on, although its clients may have to wait until that has been compared.
        oracle.shown(id, epoch, tree().lastZxid());
    }

    private boolean hasPromisedAsForeigner(long epoch) {
        return isForeign() && server instanceof QuorateServer && status().acceptedEpoch() >= epoch;
    }

    void dial(Dialer.Protocol protocol, List<InetSocketAddress> addresses, LinkHandler handler) {
        InetSocketAddress address = addresses.get(0);
        long host = Long.parseLong(address.getHostString().substring(1));
        world.network.dial(process, host, Port.of(address.getPort()), handler, this::tap);
    }

    private void tap(SimLink link) {
        server.tap(link);
        world.transcript.tap(link);
    }
}
