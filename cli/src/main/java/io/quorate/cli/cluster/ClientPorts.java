package io.quorate.cli.cluster;

import io.quorate.agent.api.NodeView;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import org.jspecify.annotations.Nullable;

/** Finds a node's client port where its server line has none, as it never has for TLS. */
public final class ClientPorts {
    private static final int MAX_PORT = 65_535;

    private ClientPorts() {}

    /** Of a node that is no member yet. It may be a guess, so whoever answers there must say who it is. */
    public static @Nullable Endpoint ofNewcomer(ClusterView view, Member member, boolean tls) {
        NodeView.Learner learner = view.learner(member.id());
        NodeView.Peer told = learner == null ? null : learner.ports();
        String advertised = told == null ? null : tls ? told.secureClient() : told.client();
        if (advertised != null) {
            return new Endpoint(member.host(), Endpoint.parse(advertised).port());
        }
        for (NodeReport outsider : view.outsiders()) {
            if (outsider.id() == member.id() && outsider.reachable()) {
                return outsider.clientAddress();
            }
        }
        NodeReport leader = view.leader();
        Endpoint leaders = leader == null ? null : leader.clientAddress();
        return leader == null || leaders == null
                ? null
                : likely(member, view.membership(), view.membership().member(leader.id()), leaders.port());
    }

    /**
     * Every host almost always uses the same one, and nodes that share a host count all their ports up together.
     *
     * @param known a member whose client port is {@code knownPort}
     */
    static @Nullable Endpoint likely(Member member, Membership members, @Nullable Member known, int knownPort) {
        if (members.members().values().stream()
                .noneMatch(other -> other.id() != member.id() && other.host().equals(member.host()))) {
            return new Endpoint(member.host(), knownPort);
        }
        if (known == null || known.client() != null) {
            return null;
        }
        int shift = member.quorum().get(0).port() - known.quorum().get(0).port();
        boolean together = shift
                == member.election().get(0).port() - known.election().get(0).port();
        int port = knownPort + shift;
        return together && port > 0 && port <= MAX_PORT ? new Endpoint(member.host(), port) : null;
    }
}
