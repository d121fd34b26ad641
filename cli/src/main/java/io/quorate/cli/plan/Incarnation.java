package io.quorate.cli.plan;

import io.quorate.cli.cluster.NodeReport;
import org.jspecify.annotations.Nullable;

/**
 * What tells one JVM of a node from the next: Quorate's start id, or else the counters that Apache starts at zero.
 *
 * @param silentMillis the time of day, if the node then gave no answer and so may have been running
 */
public record Incarnation(
        boolean running,
        @Nullable String startId,
        @Nullable String version,
        @Nullable Long uptime,
        @Nullable Long received,
        @Nullable Long silentMillis) {

    public static Incarnation of(NodeReport node) {
        return new Incarnation(
                node.reachable(),
                node.view() == null ? null : node.view().jvm().startId(),
                node.version(),
                node.metric("uptime"),
                node.metric("packets_received"),
                node.reachable() || node.down() ? null : System.currentTimeMillis());
    }

    /** Whether a later report proves that this JVM has given way to another. */
    public boolean succeededBy(NodeReport node) {
        Incarnation later = of(node);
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
                || fell(uptime, later.uptime)
                || fell(received, later.received);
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
