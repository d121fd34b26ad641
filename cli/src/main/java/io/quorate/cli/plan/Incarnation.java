package io.quorate.cli.plan;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.wire.Zxid;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What tells one JVM of a node from the next: Quorate's start id, or else the counters that Apache starts at zero.
 *
 * @param uptime like {@code received}, it also starts again whenever the node rejoins a leader
 * @param lifetimeBytes a counter that outlasts elections, in {@code mntr} from release 3.6 on
 * @param epoch the cluster's
 * @param silentMillis the time of day, if the node then gave no answer and so may have been running
 */
public record Incarnation(
        boolean running,
        boolean leading,
        @Nullable String startId,
        @Nullable String version,
        @Nullable Long uptime,
        @Nullable Long received,
        @Nullable Long lifetimeBytes,
        long epoch,
        @Nullable Long silentMillis) {

    public static Incarnation of(NodeReport node, ClusterView view) {
        return new Incarnation(
                node.reachable(),
                node.state() == NodeReport.State.LEADING,
                node.view() == null ? null : node.view().jvm().startId(),
                node.version(),
                node.metric("uptime"),
                node.metric("packets_received"),
                node.metric("bytes_received_count"),
                epochOf(view),
                node.reachable() || node.down() ? null : System.currentTimeMillis());
    }

    /** Whether a later report proves that this JVM has given way to another. */
    public boolean succeededBy(NodeReport node, ClusterView view) {
        Incarnation later = of(node, view);
        if (!later.running) {
            return false;
        }
        if (startId != null) {
            return !startId.equals(later.startId);
        }
        if (silentMillis != null) {
            Long started = startedMillis(node);
            return started == null || started >= silentMillis;
        }
        return !running
                || later.startId != null
                || (version != null && later.version != null && !version.equals(later.version))
                || countersShowRestart(later);
    }

    private boolean countersShowRestart(Incarnation later) {
        if (lifetimeBytes != null && later.lifetimeBytes != null) {
            return later.lifetimeBytes < lifetimeBytes;
        }
        // An election explains their fall, but a leader's own restart brings one too.
        return countersFell(later) && (leading || later.epoch == epoch);
    }

    /** Whether a later report shows a restart or, on Apache, what may have been one. */
    public boolean interruptedBy(NodeReport node, ClusterView view) {
        return succeededBy(node, view) || (startId == null && countersFell(of(node, view)));
    }

    private boolean countersFell(Incarnation later) {
        return fell(uptime, later.uptime) || fell(received, later.received);
    }

    private static long epochOf(ClusterView view) {
        return view.nodes().stream()
                .map(NodeReport::zxid)
                .filter(Objects::nonNull)
                .mapToLong(Zxid::epoch)
                .max()
                .orElse(0);
    }

    private static @Nullable Long startedMillis(NodeReport node) {
        if (node.view() != null) {
            return node.view().jvm().startedMillis();
        }
        Long uptime = node.metric("uptime");
        return uptime == null ? null : System.currentTimeMillis() - uptime;
    }

    private static boolean fell(@Nullable Long before, @Nullable Long after) {
        return before != null && after != null && after < before;
    }
}
