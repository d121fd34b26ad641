package io.quorate.agent.monitor;

import com.sun.management.UnixOperatingSystemMXBean;
import io.quorate.agent.api.Api;
import io.quorate.client.ClientStats;
import io.quorate.client.connection.TrafficStats;
import io.quorate.replica.ReplicaStatus;
import io.quorate.replica.ReplicaStatus.Learner;
import io.quorate.server.Activity;
import io.quorate.server.Build;
import io.quorate.server.NodeState;
import io.quorate.wire.Zxid;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/** A node's figures under Apache's names, as {@code mntr}, {@code /commands/monitor} and {@code /metrics} give them. */
final class Figures {
    /** Monitors compare the number before the first dash with Apache's releases, so it is the one that we match. */
    static final String VERSION = Api.APACHE_VERSION + Api.VERSION_MARK + "-" + Build.CURRENT.version() + ", built on "
            + Build.CURRENT.built() + " UTC";

    static final String NOT_SERVING = "This ZooKeeper instance is not currently serving requests";

    private static final double NANOS_PER_MILLI = 1e6;

    private final Map<String, Object> figures = new LinkedHashMap<>();

    private Figures() {}

    static String mode(NodeState state) {
        if (state.readOnly()) {
            return "read-only";
        }
        return switch (state.replica().state()) {
            case LEADING -> state.replica().standalone() ? "standalone" : "leader";
            case FOLLOWING -> "follower";
            case OBSERVING -> "observer";
            case LOOKING -> "looking";
        };
    }

    /** As on Apache, a leader that has written nothing yet reports the start of its epoch. */
    static long lastZxid(NodeState state) {
        ReplicaStatus status = state.replica();
        return state.leads() && status.serving()
                ? Math.max(status.appliedZxid(), Zxid.of(status.currentEpoch(), 0))
                : status.appliedZxid();
    }

    /** Four decimals at most, and never an exponent, which some monitors cannot read. */
    static BigDecimal decimal(double value) {
        BigDecimal rounded =
                BigDecimal.valueOf(value).setScale(4, RoundingMode.HALF_UP).stripTrailingZeros();
        return rounded.setScale(Math.max(1, rounded.scale()), RoundingMode.UNNECESSARY);
    }

    /** The values are strings or numbers. */
    static Map<String, Object> of(NodeState state) {
        Figures all = new Figures();
        all.put("version", VERSION);
        all.put("server_state", mode(state));
        all.addClients(state.clients());
        all.addTree(state.tree());
        all.addActivity(state.activity());
        if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system) {
            all.put("open_file_descriptor_count", system.getOpenFileDescriptorCount());
            all.put("max_file_descriptor_count", system.getMaxFileDescriptorCount());
        }
        if (!state.replica().standalone()) {
            all.addEnsemble(state);
        }
        return all.figures;
    }

    private void addClients(ClientStats clients) {
        TrafficStats traffic = clients.traffic();
        put("avg_latency", decimal(traffic.averageLatencyMillis()));
        put("max_latency", traffic.maxLatencyMillis());
        put("min_latency", traffic.minLatencyMillis());
        put("packets_received", traffic.packetsReceived());
        put("packets_sent", traffic.packetsSent());
        put("bytes_received_count", traffic.bytesReceived());
        put("response_bytes", traffic.bytesSent());
        put("num_alive_connections", clients.connections());
        put("outstanding_requests", clients.outstanding());
        put("watch_count", clients.watches());
        put("local_sessions", clients.localSessions());
        put("auth_failed_count", clients.authFailures());
        put("connection_rejected", clients.refusedConnections());
        put("connection_drop_count", clients.droppedConnections());
        put("last_client_response_size", traffic.lastReplyBytes());
        put("min_client_response_size", traffic.minReplyBytes());
        put("max_client_response_size", traffic.maxReplyBytes());
        put("cnt_readlatency", traffic.reads());
        put("cnt_updatelatency", traffic.writes());
    }

    private void addTree(NodeState.Tree tree) {
        put("znode_count", tree.znodes());
        put("ephemerals_count", tree.ephemerals());
        put("approximate_data_size", tree.dataBytes());
        put("global_sessions", tree.sessions());
        put("digest_mismatches_count", tree.digestMismatches());
    }

    private void addActivity(Activity activity) {
        put("uptime", System.currentTimeMillis() - activity.startedMillis());

        addSummary("fsynctime", activity.syncs());
        addSummary("snapshottime", activity.snapshots());
        addSummary("election_time", activity.elections());
    }

    private void addSummary(String name, Activity.Timing timing) {
        put("avg_" + name, decimal(timing.totalNanos() / NANOS_PER_MILLI / Math.max(1, timing.count())));
        put("min_" + name, Math.round(timing.minNanos() / NANOS_PER_MILLI));
        put("max_" + name, Math.round(timing.maxNanos() / NANOS_PER_MILLI));
        put("cnt_" + name, timing.count());
        put("sum_" + name, Math.round(timing.totalNanos() / NANOS_PER_MILLI));
    }

    private void addEnsemble(NodeState state) {
        ReplicaStatus status = state.replica();
        put("quorum_size", status.active().voters().size());
        put("peer_state", Views.word(status.state()) + " - " + Views.word(status.phase()));
        if (state.leads() || !status.learners().isEmpty()) {
            put("synced_observers", synced(status, Learner::observer));
        }
        if (state.leads()) {
            put("learners", status.learners().size());
            // Apache dropped this name after 3.5. Solr counts observers among them.
            put("followers", status.learners().size());
            put("synced_followers", synced(status, learner -> status.active().isVoter(learner.id())));
            put(
                    "synced_non_voting_followers",
                    synced(
                            status,
                            learner -> !learner.observer() && !status.active().isVoter(learner.id())));
            put("leader_uptime", System.currentTimeMillis() - status.sinceMillis());
        }
    }

    static long synced(ReplicaStatus status, Predicate<Learner> kind) {
        return status.learners().stream().filter(Learner::upToDate).filter(kind).count();
    }

    private void put(String name, Object value) {
        figures.put(name, value);
    }
}
