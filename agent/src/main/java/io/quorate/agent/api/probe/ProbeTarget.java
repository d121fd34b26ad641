package io.quorate.agent.api.probe;

import io.quorate.agent.api.NodeClient;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import org.jspecify.annotations.Nullable;

/**
 * A member to probe.
 *
 * @param client its client port, if that is known
 * @param quorate whether it is known to be a Quorate node; Apache logs several warnings for each connection to a peer
 *     port, and so gets only one
 * @param asNode for a client port that has TLS only, the prober's own node certificate
 */
public record ProbeTarget(
        Member member,
        @Nullable Endpoint client,
        boolean quorate,
        @Nullable NodeClient asNode) {
    public ProbeTarget(Member member, @Nullable Endpoint client, boolean quorate) {
        this(member, client, quorate, null);
    }
}
