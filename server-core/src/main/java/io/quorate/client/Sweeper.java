package io.quorate.client;

import io.quorate.client.ClientListener.Drop;
import io.quorate.client.ClientListener.Refusal;
import io.quorate.host.Loop;
import org.jspecify.annotations.Nullable;

/** Enforces every deadline of the client service with one timer, which stops when there is nothing to watch. */
final class Sweeper {
    private static final long PERIOD_MILLIS = 500;
    private static final long HOLDING_PERIOD_MILLIS = 50;
    private static final int HANDSHAKE_MILLIS = 10_000;

    private final Context context;
    private Loop.@Nullable Timer timer;

    Sweeper(Context context) {
        this.context = context;
    }

    void ensureRunning() {
        if (timer == null) {
            Availability availability = context.availability;
            boolean holding = !availability.serving() && availability.holds(Integer.MAX_VALUE);
            timer = context.loop.after(holding ? HOLDING_PERIOD_MILLIS : PERIOD_MILLIS, this::sweep);
        }
    }

    /** For when the period has changed. */
    void restart() {
        if (timer != null) {
            timer.cancel();
            timer = null;
            ensureRunning();
        }
    }

    private void sweep() {
        timer = null;
        long now = context.loop.nowMillis();
        for (Connection connection : context.connections.lingering()) {
            if (now - connection.heardMillis > connection.timeoutMillis / 2) {
                connection.pipeline.abandon();
            }
        }
        for (Connection connection : context.connections.all()) {
            check(connection, now);
        }
        context.localSessions.expire(now, this::expireLocal);
        context.bufferBudget.review();
        context.writeBudget.wakeWaiters();
        if (context.connections.size() > 0
                || context.localSessions.size() > 0
                || !context.connections.lingering().isEmpty()) {
            ensureRunning();
        }
    }

    private void check(Connection connection, long now) {
        if (connection.needsLeader()
                && !context.availability.serving()
                && !context.availability.holds(connection.timeoutMillis)) {
            if (connection.isEstablished()) {
                connection.drop(Drop.NO_LEADER);
            } else {
                connection.refuse(Refusal.NOT_SERVING);
            }
        } else if (now - connection.heardMillis
                > (connection.isEstablished() ? connection.timeoutMillis : HANDSHAKE_MILLIS)) {
            connection.drop(Drop.SILENT);
        }
    }

    private void expireLocal(long session) {
        context.events.expired(session);
        Connection connection = context.connections.ofSession(session);
        if (connection != null) {
            connection.close();
        }
    }
}
