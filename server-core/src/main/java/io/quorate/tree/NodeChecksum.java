package io.quorate.tree;

import io.quorate.txn.Slice;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.BigEndian;
import java.util.zip.CRC32;

/** Computes the CRC-32 of a znode. The tree's digest is the sum of their {@link #share}s. For one thread. */
public final class NodeChecksum {
    private static final int STAT_BYTES = 60;
    private static final int PZXID = 16;
    private static final int CVERSION = 44;
    private static final int AVERSION = 48;

    private final CRC32 crc = new CRC32();
    private final byte[] fields = new byte[STAT_BYTES];
    private final byte[] flipped = new byte[STAT_BYTES];
    private final int nothingFlipped = checksumOfFlipped();

    /** What a node adds to the digest. Servers rewrite the nodes below /zookeeper on their own, so those add nothing. */
    public static long share(ZnodePath path, int checksum) {
        return path.isBelow(ZnodePath.SYSTEM) ? 0 : Integer.toUnsignedLong(checksum);
    }

    public int of(ZnodePath path, Slice data, StoredStat stat) {
        BigEndian.setLong(fields, 0, stat.czxid);
        BigEndian.setLong(fields, 8, stat.mzxid);
        BigEndian.setLong(fields, PZXID, stat.pzxid);
        BigEndian.setLong(fields, 24, stat.ctime);
        BigEndian.setLong(fields, 32, stat.mtime);
        BigEndian.setInt(fields, 40, stat.version);
        BigEndian.setInt(fields, CVERSION, stat.cversion);
        BigEndian.setInt(fields, AVERSION, stat.aversion);
        BigEndian.setLong(fields, 52, stat.owner);
        crc.reset();
        crc.update(path.array(), path.offset(), path.isRoot() ? 0 : path.length());
        crc.update(data.array(), data.offset(), data.length());
        crc.update(fields, 0, STAT_BYTES);
        return (int) crc.getValue();
    }

    /**
     * The checksum after some bits of the stat have flipped. A CRC is linear, so neither path nor data is needed, and
     * a parent's size does not slow the creation of its children.
     */
    public int amend(int checksum, long pzxidFlips, int cversionFlips, int aversionFlips) {
        BigEndian.setLong(flipped, PZXID, pzxidFlips);
        BigEndian.setInt(flipped, CVERSION, cversionFlips);
        BigEndian.setInt(flipped, AVERSION, aversionFlips);
        return checksum ^ checksumOfFlipped() ^ nothingFlipped;
    }

    private int checksumOfFlipped() {
        crc.reset();
        crc.update(flipped, 0, STAT_BYTES);
        return (int) crc.getValue();
    }
}
