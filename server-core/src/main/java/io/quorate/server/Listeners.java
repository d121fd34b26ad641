package io.quorate.server;

import io.quorate.config.NodeConfig;
import io.quorate.config.SocketConfig;
import io.quorate.host.Dialer.Protocol;
import io.quorate.host.LinkHandler;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Quorums;
import io.quorate.net.Handshakes;
import io.quorate.net.LinkOptions;
import io.quorate.net.Listener;
import io.quorate.net.NetLoop;
import io.quorate.replica.ReplicaStatus;
import java.net.BindException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a node's listening ports in step with its own server line and its role. For the replica thread. */
final class Listeners {
    private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);

    enum Use {
        CLIENT,
        SECURE_CLIENT,
        QUORUM,
        ELECTION,
        OBSERVER
    }

    private record Port(Use use, Endpoint endpoint) {
        @Override
        public String toString() {
            return "the " + use.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " port " + endpoint;
        }
    }

    private final NodeConfig config;
    private final SocketConfig sockets;
    private final NetLoop loop;
    private final Handshakes handshakes;
    private final Function<Use, LinkHandler> handlers;
    private final Map<Port, Listener> open = new LinkedHashMap<>();
    private @Nullable Member self;
    private boolean following;

    Listeners(NodeConfig config, NetLoop loop, Handshakes handshakes, Function<Use, LinkHandler> handlers) {
        this.config = config;
        this.loop = loop;
        this.handshakes = handshakes;
        this.handlers = handlers;
        sockets = config.sockets();
        self = config.self();
    }

    /** Fails with a message for the operator if a port cannot be had. */
    CompletableFuture<Void> open() {
        return CompletableFuture.allOf(reconcile().toArray(CompletableFuture<?>[]::new));
    }

    /** A node that is no longer listed keeps the ports that it had. */
    @SuppressWarnings("FutureReturnValueIgnored") // The failure is logged, and the listener keeps trying.
    void follow(ReplicaStatus status) {
        Member listed = new Quorums(status.active(), status.pending()).member(config.id());
        self = listed == null ? self : listed;
        following = status.state() == ReplicaStatus.State.FOLLOWING && status.serving();
        for (CompletableFuture<Void> attempt : reconcile()) {
            attempt.exceptionally(failure -> {
                LOG.warn("{} The node keeps trying.", Server.unwrap(failure).getMessage());
                return null;
            });
        }
    }

    @Nullable
    Endpoint client() {
        return config.clientUnder(self);
    }

    @Nullable
    String trouble() {
        for (Map.Entry<Port, Listener> port : open.entrySet()) {
            if (port.getValue().trouble() != null && port.getKey().use() != Use.OBSERVER) {
                return "cannot listen on " + port.getKey() + ": "
                        + port.getValue().trouble();
            }
        }
        return null;
    }

    private List<CompletableFuture<Void>> reconcile() {
        Set<Port> wanted = wanted();
        open.forEach((port, listener) -> {
            if (!wanted.contains(port)) {
                listener.close();
            }
        });
        open.keySet().retainAll(wanted);
        List<CompletableFuture<Void>> attempts = new ArrayList<>();
        for (Port port : wanted) {
            if (!open.containsKey(port)) {
                attempts.add(listen(port));
            }
        }
        return attempts;
    }

    private Set<Port> wanted() {
        Set<Port> wanted = new LinkedHashSet<>();
        Endpoint client = client();
        if (client != null) {
            wanted.add(new Port(Use.CLIENT, client));
        }
        if (config.secureClient() != null) {
            wanted.add(new Port(Use.SECURE_CLIENT, config.secureClient()));
        }
        for (int i = 0; self != null && i < self.quorum().size(); i++) {
            String host = peerHost(self.quorum().get(i));
            wanted.add(
                    new Port(Use.QUORUM, new Endpoint(host, self.quorum().get(i).port())));
            wanted.add(new Port(
                    Use.ELECTION, new Endpoint(host, self.election().get(i).port())));
            if (following && sockets.observerMasterPort() > 0) {
                wanted.add(new Port(Use.OBSERVER, new Endpoint(host, sockets.observerMasterPort())));
            }
        }
        return wanted;
    }

    /** A node that calls itself 0.0.0.0 may be behind a translated address, which its peers' lines for it give. */
    private String peerHost(Endpoint listed) {
        Member configured = config.self();
        if (configured != null && configured.quorum().get(0).wildcard()) {
            return configured.host();
        }
        return sockets.listenOnAllAddresses() ? Endpoint.ANY_HOST : listed.host();
    }

    private CompletableFuture<Void> listen(Port port) {
        LinkOptions options = switch (port.use()) {
            case CLIENT -> new LinkOptions(handshakes.client(), false, sockets.clientKeepAlive());
            case SECURE_CLIENT -> new LinkOptions(handshakes.secureClient(), false, sockets.clientKeepAlive());
            case ELECTION -> new LinkOptions(handshakes.accept(Protocol.ELECTION), true, sockets.peerKeepAlive());
            case QUORUM, OBSERVER -> new LinkOptions(handshakes.accept(Protocol.QUORUM), true, sockets.peerKeepAlive());
        };
        int backlog = options.peer() ? -1 : sockets.clientBacklog();
        Listener listener = new Listener(loop, port.endpoint(), backlog, options, () -> handlers.apply(port.use()));
        open.put(port, listener);
        return listener.firstAttempt()
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(new BindException("cannot listen on "
                        + port + ": " + failure.getMessage() + ". Stop what holds it, or change it in " + config.file()
                        + ".")));
    }
}
