package io.quorate.storage.history;

import io.quorate.txn.Txn;
import io.quorate.wire.Zxid;
import java.time.Instant;

/** A place in a history: a zxid, or a time in milliseconds. */
public record StopPoint(boolean isTime, long value) {
    /** As far as the files go. */
    public static final StopPoint END = zxid(Long.MAX_VALUE);

    public static StopPoint zxid(long zxid) {
        return new StopPoint(false, zxid);
    }

    /** Just before the first transaction that is stamped later, provided that {@link TimeSearch} finds only one such place. */
    public static StopPoint time(long millis) {
        return new StopPoint(true, millis);
    }

    /** Negative if the transaction is before this point, and positive if it is after. */
    public int place(Txn txn) {
        return Long.compare(isTime ? txn.timeMillis() : txn.zxid(), value);
    }

    @Override
    public String toString() {
        return isTime ? Instant.ofEpochMilli(value).toString() : Zxid.hex(value);
    }
}
