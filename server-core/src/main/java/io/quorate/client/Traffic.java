package io.quorate.client;

import io.quorate.wire.OpCode;

/** The running counts behind {@link TrafficStats}. */
final class Traffic {
    private long packetsReceived;
    private long packetsSent;
    private long bytesReceived;
    private long bytesSent;
    private long reads;
    private long writes;
    private long notifications;
    private long answered;
    private long minLatencyMillis = Long.MAX_VALUE;
    private long maxLatencyMillis;
    private long totalLatencyMillis;
    private int lastReplyBytes = -1;
    private int minReplyBytes = Integer.MAX_VALUE;
    private int maxReplyBytes = -1;

    void received(int bytes) {
        packetsReceived++;
        bytesReceived += bytes;
    }

    void sent(int bytes) {
        packetsSent++;
        bytesSent += bytes;
    }

    void notified() {
        notifications++;
    }

    void answered(int opcode, boolean throughLeader, int bytes, long latencyMillis) {
        answered++;
        if (throughLeader) {
            writes++;
        } else if (opcode != OpCode.PING) {
            reads++;
        }
        totalLatencyMillis += latencyMillis;
        minLatencyMillis = Math.min(minLatencyMillis, latencyMillis);
        maxLatencyMillis = Math.max(maxLatencyMillis, latencyMillis);
        lastReplyBytes = bytes;
        minReplyBytes = Math.min(minReplyBytes, bytes);
        maxReplyBytes = Math.max(maxReplyBytes, bytes);
    }

    TrafficStats stats() {
        return new TrafficStats(
                packetsReceived,
                packetsSent,
                bytesReceived,
                bytesSent,
                reads,
                writes,
                notifications,
                answered,
                answered == 0 ? 0 : minLatencyMillis,
                maxLatencyMillis,
                totalLatencyMillis,
                lastReplyBytes,
                answered == 0 ? -1 : minReplyBytes,
                maxReplyBytes);
    }
}
