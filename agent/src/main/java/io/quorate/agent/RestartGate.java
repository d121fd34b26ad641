package io.quorate.agent;

import io.quorate.agent.api.NodeView;
import io.quorate.membership.Membership;
import io.quorate.membership.Quorums;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Whether a node may stop, judged by itself at the last moment. A pure function. */
final class RestartGate {
    private RestartGate() {}

    /**
     * Null if it may; otherwise why not.
     *
     * @param unfit the other voters that cannot be counted on, each with the reason
     */
    static @Nullable String objection(NodeView self, Map<Long, String> unfit, boolean acceptDowntime) {
        if (self.standalone()) {
            return acceptDowntime ? null : "it is the only server, so clients would be cut off. Add --accept-downtime";
        }
        Quorums quorums = new Quorums(
                Membership.parse(self.config()),
                self.pendingConfig() == null ? null : Membership.parse(self.pendingConfig()));
        Set<Long> others = quorums.voters();
        if (!others.remove(self.id())) {
            return null;
        }
        if (!quorums.isQuorum(others)) {
            return acceptDowntime ? null : "the cluster has no quorum without this node. Add --accept-downtime";
        }
        Set<Long> fit = new TreeSet<>(others);
        fit.removeAll(unfit.keySet());
        if (quorums.isQuorum(fit) || (acceptDowntime && !self.serving())) {
            return null;
        }
        return "the other voters are not a serving quorum: "
                + unfit.entrySet().stream()
                        .map(peer -> "node " + peer.getKey() + " " + peer.getValue())
                        .collect(Collectors.joining("; "));
    }
}
