package io.quorate.cli.ops;

import io.quorate.agent.api.Api;
import io.quorate.agent.api.Deadline;
import io.quorate.agent.api.NodeView;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.cluster.PasswordOutlook;
import io.quorate.cli.operation.Goal;
import io.quorate.cli.output.CliException;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/**
 * Gives clients Apache's session passwords before the first node is stopped. The leader would also do that when the
 * node calls again, but by then a client that knows only that node has nowhere to fetch one.
 */
final class Unkeying {
    private static final Set<String> KEYED = Set.of("keying", "keyed", "unkeying");

    private Unkeying() {}

    /** Whether the software cannot check keyed passwords. */
    static boolean isNeededFor(Goal goal) {
        return goal.implementation() == NodeReport.Implementation.APACHE || "0.1.0".equals(goal.version());
    }

    static void await(Cluster cluster, Duration timeout) throws IOException, InterruptedException {
        Deadline deadline = Deadline.after(timeout);
        long orderedEpoch = -1;
        while (true) {
            ClusterView view = cluster.observe();
            NodeView.Passwords passwords = PasswordOutlook.of(view);
            NodeReport leader = view.leader();
            boolean keyed = passwords != null && KEYED.contains(passwords.state());
            // A new leader knows nothing of an earlier order. One that has not keyed them yet may be about to.
            NodeView own = leader == null ? null : leader.view();
            AgentClient agent = leader == null ? null : cluster.agent(leader);
            if (own != null && own.passwords() != null && agent != null && own.currentEpoch() != orderedEpoch) {
                orderedEpoch = own.currentEpoch();
                order(agent, keyed);
            } else if (!keyed && (passwords != null || leader != null)) {
                return;
            }
            if (!deadline.pause()) {
                throw CliException.refused(
                                "some clients still have session passwords that the other software cannot check")
                        .advise("No node was stopped. Run the command again, perhaps with a longer --timeout.");
            }
        }
    }

    private static void order(AgentClient leader, boolean keyed) throws IOException, InterruptedException {
        try {
            leader.post(Api.UNKEY_PASSWORDS, Map.of(), NodeView.Passwords.class, AgentClient.TIMEOUT);
        } catch (IOException | CliException e) {
            // A cluster with Apache's passwords can go back without a token.
            if (keyed) {
                throw e;
            }
        }
    }
}
