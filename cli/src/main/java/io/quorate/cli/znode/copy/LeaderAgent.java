package io.quorate.cli.znode.copy;

import io.quorate.agent.api.Deadline;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Finds the agent of a cluster's leader. */
final class LeaderAgent {
    private static final Duration ELECTION = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(200);

    private LeaderAgent() {}

    /** Waits out an election. Null if there is no token, if the leader has no agent, or if no node has one. */
    static @Nullable AgentClient of(Cluster cluster) throws IOException, InterruptedException {
        if (cluster.target().token() == null) {
            return null;
        }
        Deadline deadline = Deadline.after(ELECTION);
        while (true) {
            ClusterView view = cluster.observe();
            NodeReport leader = view.leader();
            if (leader != null) {
                return cluster.agent(leader);
            }
            boolean anyAgent = view.nodes().stream().anyMatch(NodeReport::hasAgent);
            if (!cluster.waitLongerFor(view) && !anyAgent) {
                return null;
            }
            if (!deadline.pause(POLL)) {
                throw new IOException("the cluster has had no leader for " + ELECTION.toSeconds() + " s");
            }
        }
    }
}
