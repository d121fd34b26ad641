package io.quorate.cli.ops;

import io.quorate.agent.api.Api;
import io.quorate.agent.api.Deadline;
import io.quorate.agent.api.NodeView;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.cluster.PasswordOutlook;
import io.quorate.cli.output.CliException;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/**
 * Gives clients Apache's session passwords before the first node is stopped. The leader would also do that when Apache
 * calls, but by then a client that knows only that node has nowhere to fetch one.
 */
final class Unkeying {
    private static final Set<String> KEYED = Set.of("keying", "keyed", "unkeying");

    private Unkeying() {}

    static void await(Cluster cluster, Duration timeout) throws IOException, InterruptedException {
        Deadline deadline = Deadline.after(timeout);
        long orderedEpoch = -1;
        while (true) {
            ClusterView view = cluster.observe();
            NodeView.Passwords passwords = PasswordOutlook.of(view);
            NodeReport leader = view.leader();
            if (passwords == null ? leader != null : !KEYED.contains(passwords.state())) {
                return;
            }
            // A new leader knows nothing of an earlier order.
            NodeView own = leader == null ? null : leader.view();
            AgentClient agent = leader == null ? null : cluster.agent(leader);
            if (own != null && agent != null && own.currentEpoch() != orderedEpoch) {
                agent.post(Api.UNKEY_PASSWORDS, Map.of(), NodeView.Passwords.class, AgentClient.TIMEOUT);
                orderedEpoch = own.currentEpoch();
            }
            if (!deadline.pause()) {
                throw CliException.refused("some clients still have session passwords that Apache cannot check")
                        .advise("No node was stopped. Run the command again, perhaps with a longer --timeout.");
            }
        }
    }
}
