package io.quorate.server;

import io.quorate.client.Authenticator;
import io.quorate.client.SessionPasswords;
import io.quorate.config.NodeConfig;
import io.quorate.net.Handshake;
import io.quorate.net.NetLoop;
import io.quorate.security.ClientAuthenticator;
import java.util.Set;

/** What a node's callers must prove, on each kind of socket. */
record Guards(
        Authenticator authenticator,
        SessionPasswords passwords,
        Set<String> aclSchemes,
        Handshake client,
        Handshake secureClient,
        Handshake acceptedPeer,
        Handshake dialledPeer) {

    static Guards of(NodeConfig config, NetLoop loop) {
        return new Guards(
                ClientAuthenticator.basic(),
                SessionPasswords.derived(),
                Set.of("digest", "ip"),
                Handshake.NONE,
                (channel, ready) -> channel.close().isDone(),
                Handshake.NONE,
                Handshake.NONE);
    }
}
