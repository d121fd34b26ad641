package io.quorate.client;

import io.quorate.client.ClientListener.Drop;
import io.quorate.client.Connection.Wait;
import io.quorate.host.Loop;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;

/**
 * Bounds what all connections hold in partial frames, queued reads and unsent output. Past the limit, whatever is large
 * waits, and clients that have long been behind are dropped. Past twice the limit, so are those that hold most.
 *
 * <p>Only growth is reported, which keeps the fast path to one addition. The true total is counted when the growth
 * could have reached the limit.
 */
final class BufferBudget {
    /** What a connection may always hold. */
    static final int SMALL_BYTES = 16 << 10;

    private static final int MAX_BACKLOG_BYTES = 1 << 20;
    private static final long PATIENCE_MILLIS = 2000;
    private static final long RETRY_MILLIS = 10;

    private record Waiter(Connection connection, long bytes) {}

    private final Loop loop;
    private final Connections connections;
    private final long limitBytes;
    private final ArrayDeque<Waiter> waiters = new ArrayDeque<>();
    private long upperBoundBytes;
    private long recountAtBytes;
    private boolean tight;
    private boolean retryScheduled;

    BufferBudget(Loop loop, Connections connections, long limitBytes) {
        this.loop = loop;
        this.connections = connections;
        this.limitBytes = limitBytes;
        this.recountAtBytes = limitBytes;
    }

    boolean tight() {
        return tight;
    }

    /** The unsent output above which a connection's requests are left in its socket. */
    int backlogLimitBytes() {
        return tight ? SMALL_BYTES : MAX_BACKLOG_BYTES;
    }

    /** Whether a connection may take {@code bytes} more; if not, it now waits. */
    boolean admits(Connection connection, long bytes) {
        if (!tight || bytes + connection.pipeline.heldBytes() <= SMALL_BYTES) {
            return true;
        }
        connection.await(Wait.BUFFER_BUDGET);
        waiters.add(new Waiter(connection, bytes));
        scheduleRetry();
        return false;
    }

    /** May drop any connection, the caller's included. */
    void grew(int bytes) {
        upperBoundBytes += bytes;
        if (upperBoundBytes >= recountAtBytes) {
            recount();
        }
    }

    /** Counts, and lets waiting connections use whatever room there is. */
    void review() {
        recount();
        long room = limitBytes - upperBoundBytes;
        while (!waiters.isEmpty() && (room > 0 || waiters.element().connection.isClosed())) {
            Waiter waiter = waiters.remove();
            if (waiter.connection.wake(Wait.BUFFER_BUDGET)) {
                room -= waiter.bytes;
            }
        }
        if (!waiters.isEmpty()) {
            scheduleRetry();
        }
    }

    private void recount() {
        List<Connection> all = connections.all();
        long total = 0;
        for (Connection connection : all) {
            connection.noteIfBehind();
            total += connection.heldBytes();
        }
        if (total >= limitBytes) {
            total = shed(all, total);
        }
        tight = total >= limitBytes;
        upperBoundBytes = total;
        recountAtBytes = Math.max(limitBytes, total + limitBytes / 8);
        if (tight) {
            scheduleRetry();
        }
    }

    private long shed(List<Connection> all, long total) {
        List<Connection> largestFirst = all.stream()
                .filter(connection -> connection.heldBytes() > SMALL_BYTES)
                .sorted(Comparator.comparingLong(Connection::heldBytes).reversed())
                .toList();
        for (Connection connection : largestFirst) {
            if (total >= 2 * limitBytes || (total >= limitBytes && connection.behindMillis() >= PATIENCE_MILLIS)) {
                total -= connection.heldBytes();
                connection.drop(Drop.TOO_SLOW);
            }
        }
        return total;
    }

    private void scheduleRetry() {
        if (!retryScheduled) {
            retryScheduled = true;
            loop.after(RETRY_MILLIS, () -> {
                retryScheduled = false;
                review();
            });
        }
    }
}
