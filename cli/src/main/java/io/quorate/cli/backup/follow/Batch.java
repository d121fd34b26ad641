package io.quorate.cli.backup.follow;

import io.quorate.cli.store.catalog.History;
import io.quorate.cli.store.catalog.Segment;
import io.quorate.storage.history.Cursor;
import io.quorate.storage.log.LogFormat;
import io.quorate.txn.Txn;
import io.quorate.wire.WireWriter;
import java.util.zip.Adler32;
import org.jspecify.annotations.Nullable;

/** Transactions on their way into one segment, as the records of a ZooKeeper log. */
final class Batch {
    private final WireWriter records = new WireWriter();
    private final Adler32 adler = new Adler32();
    private long minMillis = Long.MAX_VALUE;
    private long maxMillis = Long.MIN_VALUE;
    private @Nullable Txn last;

    /** The whole log that holds these records, which continue a history that ends at {@code after}. */
    static byte[] log(long after, byte[] records) {
        return new WireWriter(LogFormat.FILE_HEADER_BYTES + records.length)
                .writeRaw(LogFormat.header(after))
                .writeRaw(records)
                .toByteArray();
    }

    void add(Txn txn) {
        adler.reset();
        adler.update(txn.bytes());
        records.writeLong(adler.getValue()).writeBuffer(txn.bytes()).writeByte(LogFormat.END_OF_RECORD);
        minMillis = Math.min(minMillis, txn.timeMillis());
        maxMillis = Math.max(maxMillis, txn.timeMillis());
        last = txn;
    }

    int bytes() {
        return records.size();
    }

    byte[] records() {
        return records.toByteArray();
    }

    /** Null while it is empty. */
    @Nullable
    Segment segment(History history, long after, String suffix) {
        return last == null
                ? null
                : new Segment(history, after, last.zxid(), minMillis, maxMillis, Cursor.fingerprintOf(last), suffix);
    }

    void clear() {
        records.truncate(0);
        minMillis = Long.MAX_VALUE;
        maxMillis = Long.MIN_VALUE;
        last = null;
    }
}
