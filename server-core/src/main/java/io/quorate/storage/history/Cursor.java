package io.quorate.storage.history;

import io.quorate.txn.Txn;
import java.util.zip.CRC32;

/**
 * Where a copy of a history ends.
 *
 * @param fingerprint of the transaction there, or {@link #UNKNOWN} if the copy ends with a snapshot
 * @param mustMatch whether a node counts as having this history only if it shows that very transaction
 */
public record Cursor(long zxid, int fingerprint, boolean mustMatch) {
    public static final int UNKNOWN = 0;

    public static Cursor atSnapshot(long zxid) {
        return new Cursor(zxid, UNKNOWN, false);
    }

    /** The header alone counts, with its session and time, so that a fingerprint says nothing of a znode's data. */
    public static int fingerprintOf(Txn txn) {
        CRC32 crc = new CRC32();
        crc.update(txn.bytes(), 0, Txn.HEADER_BYTES);
        return (int) crc.getValue() | 1;
    }
}
