package io.quorate.client;

import io.quorate.client.Connection.Wait;
import io.quorate.host.Loop;
import java.util.ArrayDeque;

/** Bounds this node's unanswered writes, which is the cluster's back-pressure. Connections wait their turn for room. */
final class WriteBudget {
    /** Room for about 4,000 small writes, or 16 of the largest. */
    private static final long LIMIT_BYTES = 16 << 20;

    private static final int BYTES_PER_WRITE = 4096;

    private record Waiter(Connection connection, int cost) {}

    private final Loop loop;
    private final ArrayDeque<Waiter> waiters = new ArrayDeque<>();
    private long usedBytes;
    private boolean wakeScheduled;

    WriteBudget(Loop loop) {
        this.loop = loop;
    }

    static int cost(int frameBytes) {
        return BYTES_PER_WRITE + frameBytes;
    }

    /** Whether a write may start; if not, its connection now waits. A lone small one never waits behind a flood. */
    boolean admits(Connection connection, int frameBytes) {
        if (usedBytes < LIMIT_BYTES || (frameBytes <= BYTES_PER_WRITE && connection.pipeline.isEmpty())) {
            return true;
        }
        connection.await(Wait.WRITE_BUDGET);
        waiters.add(new Waiter(connection, cost(frameBytes)));
        return false;
    }

    void take(int cost) {
        usedBytes += cost;
    }

    void give(int cost) {
        usedBytes -= cost;
        if (!waiters.isEmpty() && !wakeScheduled) {
            wakeScheduled = true;
            loop.atTurnEnd(this::wakeWaiters);
        }
    }

    /** Also called by the sweep, in case those woken last time left without using their room. */
    void wakeWaiters() {
        wakeScheduled = false;
        long room = LIMIT_BYTES - usedBytes;
        while (room > 0 && !waiters.isEmpty()) {
            Waiter waiter = waiters.remove();
            if (waiter.connection.wake(Wait.WRITE_BUDGET)) {
                room -= waiter.cost;
            }
        }
    }
}
