package io.quorate.net;

import io.quorate.host.Dialer.Protocol;
import io.quorate.security.PeerSasl;
import io.quorate.security.Security;
import io.quorate.security.Tls;
import java.util.Collection;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** The handshake that a node's security settings call for, on each kind of socket. */
public final class Handshakes {
    private final Security security;
    private final Supplier<Collection<String>> memberHosts;
    private final HandshakeLimit clientLimit;

    /**
     * Makes them for one node.
     *
     * @param memberHosts asked on the loop
     * @param maxPerAddress unfinished handshakes from one client address; 0 for no limit
     */
    public Handshakes(Security security, Supplier<Collection<String>> memberHosts, int maxPerAddress) {
        this.security = security;
        this.memberHosts = memberHosts;
        clientLimit = new HandshakeLimit(maxPerAddress);
    }

    public Handshake client() {
        return security.clientPortUnified() ? clientLimit.around(clientTls().acceptEither()) : Handshake.NONE;
    }

    /** Only if the node has that port. */
    public Handshake secureClient() {
        return clientLimit.around(clientTls().accept());
    }

    public Handshake accept(Protocol protocol) {
        Handshake tls = Handshake.NONE;
        if (security.peerTls() != null) {
            tls = security.peerPortsUnified()
                    ? peerTls().acceptEither()
                    : peerTls().accept();
        }
        PeerSasl sasl = security.peerSasl();
        Handshake proofs = sasl == null
                ? tls
                : both(
                        tls,
                        (channel, ready) -> channel.pipeline()
                                .addLast(new SaslAcceptor(sasl, protocol, memberHosts, security.peerWorkers(), ready)));
        return security.peerTls() == null
                ? proofs
                : both(
                        proofs,
                        (channel, ready) -> channel.pipeline().addLast(new IdClaim(security.peers(), protocol, ready)));
    }

    public Handshake dial(Protocol protocol) {
        Handshake tls = security.peerTls() != null && security.dialsWithTls()
                ? peerTls().dial()
                : Handshake.NONE;
        PeerSasl sasl = security.peerSasl();
        return sasl == null || !sasl.proves()
                ? tls
                : both(
                        tls,
                        (channel, ready) -> channel.pipeline()
                                .addLast(new SaslDialler(sasl, protocol, security.peerWorkers(), ready)));
    }

    private TlsHandshake clientTls() {
        Tls tls = Objects.requireNonNull(security.clientTls());
        return new TlsHandshake(tls, security.clientWorkers());
    }

    private TlsHandshake peerTls() {
        Tls tls = Objects.requireNonNull(security.peerTls());
        return new TlsHandshake(tls, security.peerWorkers());
    }

    /** The second runs inside the first, which holds its bytes back until it has finished itself. */
    private static Handshake both(Handshake outer, Handshake inner) {
        return (channel, ready) -> {
            AtomicInteger unfinished = new AtomicInteger(2);
            Runnable finished = () -> {
                if (unfinished.decrementAndGet() == 0) {
                    ready.run();
                }
            };
            outer.install(channel, finished);
            inner.install(channel, finished);
        };
    }
}
