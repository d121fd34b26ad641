package io.quorate.server;

import io.quorate.client.ClientStats;
import io.quorate.client.PasswordStatus;
import io.quorate.client.request.Latencies;
import io.quorate.host.ClientSockets;
import io.quorate.membership.Endpoint;
import io.quorate.replica.ReplicaStatus;
import io.quorate.tree.DataTree;
import org.jspecify.annotations.Nullable;

/**
 * A whole node at one instant, with no session id or znode in it.
 *
 * @param client its plaintext client port, which a reconfig can move
 * @param unbound a port that it has not been able to bind, and why
 */
public record NodeState(
        ReplicaStatus replica,
        ClientStats clients,
        PasswordStatus passwords,
        Latencies.Counts latencies,
        Tree tree,
        Activity activity,
        boolean readOnly,
        @Nullable Endpoint client,
        @Nullable String unbound,
        ClientSockets sockets) {

    /** The size of the tree. As in Apache's monitoring, {@code znodes} counts the root twice. */
    public record Tree(long znodes, long dataBytes, long ephemerals, long sessions, long digestMismatches) {
        static Tree of(DataTree tree) {
            return new Tree(
                    tree.nodeCount() + 1,
                    tree.approximateDataSize(),
                    tree.ephemeralCount(),
                    tree.sessions().size(),
                    tree.digestMismatches());
        }
    }

    /** Whether clients get answers, if only to reads. */
    public boolean answering() {
        return replica.serving() || readOnly;
    }

    public boolean leads() {
        return replica.state() == ReplicaStatus.State.LEADING && !replica.standalone();
    }
}
