package io.quorate.zab;

import io.quorate.txn.Txn;
import java.util.ArrayDeque;
import java.util.function.LongConsumer;

/** Logs a role's transactions, and reports once a turn's worth is durable. It also knows how the disk is doing. */
final class DiskWatch {
    private record Batch(long lastZxid, long bytes, long loggedAt) {}

    private final Role role;
    private final LongConsumer durableUpTo;
    private final ArrayDeque<Batch> batches = new ArrayDeque<>();
    private long turnBytes;
    private long unsyncedBytes;
    private long syncedAt;
    private long lastSyncMillis;

    DiskWatch(Role role, LongConsumer durableUpTo) {
        this.role = role;
        this.durableUpTo = durableUpTo;
    }

    void append(Txn txn) {
        role.self.history.append(txn);
        if (turnBytes == 0) {
            role.atTurnEnd(this::closeBatch);
        }
        turnBytes += txn.bytes().length;
        unsyncedBytes += txn.bytes().length;
    }

    private void closeBatch() {
        batches.add(new Batch(role.self.history.lastLogged(), turnBytes, role.self.now()));
        turnBytes = 0;
        role.whenDurable(this::synced);
    }

    private void synced() {
        Batch batch = batches.remove();
        unsyncedBytes -= batch.bytes;
        if (role.self.now() != syncedAt) {
            // Of the batches that one sync covers, the first has waited longest.
            syncedAt = role.self.now();
            lastSyncMillis = syncedAt - batch.loggedAt;
        }
        durableUpTo.accept(batch.lastZxid);
    }

    long unsyncedBytes() {
        return unsyncedBytes;
    }

    /** How long the oldest transaction that is not durable has waited. */
    long waitingMillis() {
        Batch oldest = batches.peek();
        return oldest == null ? 0 : role.self.now() - oldest.loggedAt;
    }

    /** How long the latest sync took, or has taken so far. */
    long latencyMillis() {
        return Math.max(lastSyncMillis, waitingMillis());
    }
}
