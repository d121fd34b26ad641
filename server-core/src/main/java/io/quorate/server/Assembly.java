package io.quorate.server;

import io.quorate.client.ClientService;
import io.quorate.client.limit.ClientSettings;
import io.quorate.config.NodeConfig;
import io.quorate.config.PartSettings;
import io.quorate.host.Dialer.Protocol;
import io.quorate.host.LinkHandler;
import io.quorate.membership.Quorums;
import io.quorate.net.Handshakes;
import io.quorate.net.LinkOptions;
import io.quorate.net.NetDialer;
import io.quorate.net.NetLoop;
import io.quorate.replica.Recovered;
import io.quorate.replica.ReplicaEvent;
import io.quorate.replica.ReplicaStatus;
import io.quorate.security.PeerCertificates;
import io.quorate.security.Security;
import io.quorate.storage.FileStore;
import io.quorate.zab.Replica;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The parts that live on the replica thread, wired to each other. Made and used on that thread. */
final class Assembly {
    final Replica replica;
    final ClientService clients;

    private final NetLoop loop;
    private final FileStore store;
    private final Chronicle chronicle;
    private final SessionRecorder sessions;
    private final Listeners listeners;
    private final PeerCertificates peers;
    private boolean begun;

    Assembly(
            NodeConfig config,
            NetLoop loop,
            Security security,
            Hooks hooks,
            Chronicle chronicle,
            FileStore store,
            Recovered recovered,
            LimitCopyFile limitCopy) {
        this.loop = loop;
        this.store = store;
        this.chronicle = chronicle;
        sessions = new SessionRecorder(store.sessions(), loop, hooks.clients());
        PartSettings parts = new PartSettings(config, NetLoop.memory());
        ClientSettings clientSettings = parts.clients();
        peers = security.peers();
        Handshakes handshakes = new Handshakes(security, peers::hosts, clientSettings.maxConnectionsPerAddress());
        Function<Protocol, LinkOptions> dialling = protocol -> new LinkOptions(
                handshakes.dial(protocol), true, config.sockets().peerKeepAlive());
        replica = new Replica(
                parts.replica(recovered.tree().settings(), security.aclSchemes()),
                recovered,
                store,
                loop,
                new NetDialer(loop, dialling, config.sockets().dialTimeoutMillis()),
                new SplittableRandom(),
                this::report);
        clients = new ClientService(
                clientSettings,
                replica.tree(),
                replica,
                loop,
                security.authenticator(loop),
                security.sessionPasswords(),
                hooks.words(),
                sessions);
        clients.limits().start(limitCopy.read(), limitCopy::save, this::leads);
        loop.afterEachOutput(clients.tap().latencies()::turnEnded);
        listeners = new Listeners(config, loop, handshakes, this::accept);
    }

    /** Binds first, so that a node whose ports are taken never casts a vote. */
    CompletableFuture<Void> start() {
        return listeners.open().thenRun(() -> loop.atTurnEnd(this::begin));
    }

    private void begin() {
        if (!begun) {
            begun = true;
            replica.start(clients);
        }
    }

    private LinkHandler accept(Port.Use use) {
        // A caller can arrive on one port while another's name is still being looked up.
        begin();
        return switch (use) {
            case CLIENT, SECURE_CLIENT -> clients.accept();
            case QUORUM -> replica.acceptQuorum();
            case ELECTION -> replica.acceptElection();
            case OBSERVER -> replica.acceptObserver();
        };
    }

    private boolean leads() {
        return replica.status().state() == ReplicaStatus.State.LEADING;
    }

    private void report(ReplicaEvent event) {
        chronicle.accept(event);
        sessions.heard(event);
        loop.atTurnEnd(() -> {
            ReplicaStatus status = replica.status();
            peers.follow(new Quorums(status.active(), status.pending()));
            listeners.follow(status);
        });
    }

    NodeState state() {
        return new NodeState(
                replica.status(),
                clients.stats(),
                clients.passwords(),
                clients.tap().latencies().counts(),
                NodeState.Tree.of(replica.tree()),
                chronicle.activity(),
                clients.readOnly(),
                listeners.client(),
                listeners.trouble(),
                loop.clientSockets());
    }

    /** Hands over, answers what is in flight, and finishes with the disk. {@code done} runs on any thread. */
    void stop(Runnable done) {
        replica.retire(() -> clients.drain(() -> store.close(done)));
    }
}
