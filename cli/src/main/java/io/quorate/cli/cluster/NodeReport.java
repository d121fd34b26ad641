package io.quorate.cli.cluster;

import io.quorate.agent.api.NodeView;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Membership;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one node said of itself. Null stands for what it did not or cannot tell.
 *
 * @param id {@link #UNIDENTIFIED} if it is not known which member, if any, is at this address
 * @param address the client port on which it was asked; null if none is known
 * @param state looking until it serves
 * @param membership as this node has it; {@link Membership#NONE} on a standalone server
 * @param problem why it is unreachable, or what it waits for
 * @param metrics the keys of {@code mntr} without {@code zk_}, as far as they are known
 * @param notWhitelisted the four-letter words that it declined
 * @param view all that a Quorate node says; null on Apache
 */
public record NodeReport(
        long id,
        @Nullable Endpoint address,
        State state,
        @Nullable String version,
        @Nullable Long zxid,
        @Nullable Membership membership,
        @Nullable String problem,
        Map<String, String> metrics,
        List<String> notWhitelisted,
        @Nullable NodeView view) {
    public static final long UNIDENTIFIED = -1;

    /** A node's role, or that it did not answer. */
    public enum State {
        LEADING,
        FOLLOWING,
        OBSERVING,
        LOOKING,
        UNREACHABLE
    }

    /** Whose server it is. */
    public enum Implementation {
        QUORATE,
        APACHE
    }

    public static NodeReport unreachable(long id, @Nullable Endpoint address, String problem) {
        return new NodeReport(id, address, State.UNREACHABLE, null, null, null, problem, Map.of(), List.of(), null);
    }

    public boolean reachable() {
        return state != State.UNREACHABLE;
    }

    /** Whether nothing listens there, which a node that is only slow to answer does not prove. */
    public boolean down() {
        return !reachable() && !Network.NO_ANSWER.equals(problem);
    }

    public boolean serving() {
        return reachable() && state != State.LOOKING;
    }

    public @Nullable Implementation implementation() {
        if (view != null) {
            return Implementation.QUORATE;
        }
        return reachable() ? Implementation.APACHE : null;
    }

    /** A Quorate node's own entry among its members, which has the address of its agent. */
    public NodeView.@Nullable Peer self() {
        if (view != null) {
            for (NodeView.Peer peer : view.members()) {
                if (peer.id() == view.id()) {
                    return peer;
                }
            }
        }
        return null;
    }

    public boolean hasAgent() {
        NodeView.Peer self = self();
        return self != null && self.agent() != null;
    }

    /** A whole-number metric. */
    public @Nullable Long metric(String key) {
        try {
            return metrics.containsKey(key) ? Long.valueOf(metrics.get(key)) : null;
        } catch (NumberFormatException e) {
            return null;
        }
    }

    NodeReport identified(long newId, @Nullable Membership newMembership) {
        return new NodeReport(
                newId, address, state, version, zxid, newMembership, problem, metrics, notWhitelisted, view);
    }

    NodeReport with(Map<String, String> newMetrics, @Nullable String newProblem) {
        return new NodeReport(
                id, address, state, version, zxid, membership, newProblem, newMetrics, notWhitelisted, view);
    }
}
