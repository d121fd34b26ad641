package io.quorate.storage.history;

import io.quorate.storage.disk.Disk;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.log.LogFollower;
import io.quorate.txn.Txn;
import io.quorate.wire.Zxid;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a running node's log from a cursor on, as far as it is committed and shown to have no hole. It reads ahead, and a
 * new leader may have the log cut there. So it must be opened once the node has synchronised with a leader, and be given only
 * commit points of that leader's time.
 */
public final class CommittedLog implements Closeable {
    private final Disk disk;
    private final Layout layout;
    private final Cursor start;
    private final LogFollower log;
    private long last;

    /** Whether this log has shown the transaction {@code last}. */
    private boolean shown;

    private @Nullable Txn ahead;

    /** A past epoch whose records are known to have been committed. */
    private long trustedEpoch = -1;

    public CommittedLog(Disk disk, Layout layout, Cursor start) {
        this.disk = disk;
        this.layout = layout;
        this.start = start;
        last = start.zxid();
        log = new LogFollower(disk, layout, last - 1);
    }

    /**
     * The next transaction, or null if it is not logged or not committed yet.
     *
     * @throws BreakException if what the log has next is not shown to be it
     */
    public @Nullable Txn next(long committed) throws IOException {
        Txn txn = ahead == null ? log.next() : ahead;
        if (txn != null && txn.zxid() == last) {
            if (start.fingerprint() != Cursor.UNKNOWN && start.fingerprint() != Cursor.fingerprintOf(txn)) {
                throw new BreakException(BreakException.Kind.DIVERGED, "it has another transaction " + Zxid.hex(last));
            }
            shown = true;
            txn = log.next();
        }
        ahead = txn;
        if (txn == null || txn.zxid() > committed) {
            return null;
        }
        requireMatch();
        if (txn.zxid() != last + 1) {
            checkLeap(txn.zxid());
        }
        if (Zxid.epoch(txn.zxid()) < Zxid.epoch(committed) && !isTrusted(Zxid.epoch(txn.zxid()))) {
            throw gap("it was sent a snapshot, and its log after " + Zxid.hex(last)
                    + " may hold proposals that were dropped");
        }
        ahead = null;
        shown = true;
        last = txn.zxid();
        return txn;
    }

    /**
     * Once {@link #next} has returned null: whether nothing up to {@code committed} is still to come.
     *
     * @param overdue whether the log writer has had time enough, so that a snapshot beyond the log took its place
     */
    public boolean reached(long committed, boolean overdue) throws IOException {
        requireMatch();
        if (last >= committed) {
            return true;
        }
        // Counter 0 is no transaction, but a name for the end of the epoch before.
        boolean isEpochStart = Zxid.counter(committed) == 0;
        if ((overdue || isEpochStart) && snapshotIn(last + 1, committed)) {
            if (!overdue) {
                return false;
            }
            throw gap("it has a snapshot in place of what came after " + Zxid.hex(last));
        }
        return isEpochStart;
    }

    private void requireMatch() throws BreakException {
        if (start.mustMatch() && (!shown || start.fingerprint() == Cursor.UNKNOWN)) {
            throw gap("it does not show transaction " + Zxid.hex(last));
        }
    }

    /** The first zxid of an epoch can follow any earlier one, so the files must show that it followed this one. */
    private void checkLeap(long next) throws IOException {
        String leap = "its log goes on at " + Zxid.hex(next) + ", and not straight after " + Zxid.hex(last);
        if (snapshotIn(last + 1, next - 1) || !Zxid.follows(last, next)) {
            throw gap(leap);
        }
        if (Zxid.counter(last) == 0) {
            if (!snapshotIn(0, last) && !(last == 0 && next == Zxid.of(1, 1))) {
                throw gap(leap);
            }
        } else if (!log.mayFollow(last)) {
            throw gap(leap);
        } else if (!shown && !snapshotIn(last, last)) {
            throw snapshotIn(0, last)
                    ? new BreakException(
                            BreakException.Kind.DIVERGED, "its history has no transaction " + Zxid.hex(last))
                    : gap(leap);
        }
    }

    /**
     * Apache does not cut its log when a new leader sends it a snapshot, so the end of a past epoch may never have been committed.
     * Such a snapshot lies before the first record of a later epoch.
     */
    private boolean isTrusted(long epoch) throws IOException {
        if (epoch != trustedEpoch) {
            long end = Zxid.of(epoch, Zxid.MAX_COUNTER);
            try (LogFollower later = new LogFollower(disk, layout, end)) {
                Txn resumed = later.next();
                if (snapshotIn(end + 1, resumed == null ? Long.MAX_VALUE : resumed.zxid() - 1)) {
                    return false;
                }
            }
            trustedEpoch = epoch;
        }
        return true;
    }

    private boolean snapshotIn(long from, long to) throws IOException {
        return layout.snapshots(disk).stream().anyMatch(snapshot -> snapshot.zxid() >= from && snapshot.zxid() <= to);
    }

    private static BreakException gap(String detail) {
        return new BreakException(BreakException.Kind.GAP, detail);
    }

    @Override
    public void close() throws IOException {
        log.close();
    }
}
