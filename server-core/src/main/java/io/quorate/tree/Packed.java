package io.quorate.tree;

import static io.quorate.wire.BigEndian.getInt;
import static io.quorate.wire.BigEndian.getLong;
import static io.quorate.wire.BigEndian.setInt;
import static io.quorate.wire.BigEndian.setLong;

import io.quorate.txn.NodeKind;
import io.quorate.txn.Slice;
import java.util.Arrays;

/**
 * The layout of a znode in one array: a fixed part, a wide part that most leaves do without, the name, the data. A
 * childless znode is that array and nothing else.
 */
final class Packed {
    static final int MAX_NAME_BYTES = (1 << 28) - 1;

    /** The name's length, the kind and two flags. */
    private static final int SHAPE = 0;

    private static final int CHECKSUM = 4;
    private static final int ACL = 8;

    // These five are in the order in which both replies and snapshots have them.
    private static final int CZXID = 12;
    private static final int MZXID = 20;
    private static final int CTIME = 28;
    private static final int MTIME = 36;
    private static final int VERSION = 44;
    private static final int NARROW_END = 48;

    private static final int CVERSION = 48;
    private static final int AVERSION = 52;
    private static final int OWNER = 56;
    private static final int PZXID = 64;
    private static final int WIDE_END = 72;

    static final int STAT_HEAD_BYTES = NARROW_END - CZXID;

    private static final int KIND_SHIFT = 28;
    private static final int NULL_DATA = 1 << 30;
    private static final int WIDE = 1 << 31;

    private Packed() {}

    static byte[] create(Slice name, Slice data, StoredStat stat, int aclId, int checksum) {
        boolean wide = stat.pzxid != stat.czxid || stat.cversion != 0 || stat.aversion != 0 || stat.owner != 0;
        int nameOffset = wide ? WIDE_END : NARROW_END;
        byte[] node = new byte[nameOffset + name.length() + data.length()];
        setInt(node, SHAPE, name.length() | kindBits(stat.kind) << KIND_SHIFT | (wide ? WIDE : 0));
        setInt(node, ACL, aclId);
        setLong(node, CZXID, stat.czxid);
        setLong(node, CTIME, stat.ctime);
        if (wide) {
            setInt(node, CVERSION, stat.cversion);
            setInt(node, AVERSION, stat.aversion);
            setLong(node, OWNER, stat.owner);
            setLong(node, PZXID, stat.pzxid);
        }
        System.arraycopy(name.array(), name.offset(), node, nameOffset, name.length());
        overwriteData(node, data, stat, checksum);
        return node;
    }

    /** A copy with room for every field of the stat. */
    static byte[] wideCopy(byte[] node) {
        if (isWide(node)) {
            return node.clone();
        }
        byte[] wide = new byte[node.length + WIDE_END - NARROW_END];
        System.arraycopy(node, 0, wide, 0, NARROW_END);
        System.arraycopy(node, NARROW_END, wide, WIDE_END, node.length - NARROW_END);
        setInt(wide, SHAPE, getInt(node, SHAPE) | WIDE);
        setLong(wide, PZXID, czxid(node));
        return wide;
    }

    /** A copy whose data is yet to be written. */
    static byte[] resizedCopy(byte[] node, int dataLength) {
        int dataOffset = dataOffset(node);
        byte[] resized = new byte[dataOffset + dataLength];
        System.arraycopy(node, 0, resized, 0, dataOffset);
        return resized;
    }

    /** The node must have exactly the room for {@code data}. */
    static void overwriteData(byte[] node, Slice data, StoredStat stat, int checksum) {
        setInt(node, SHAPE, (getInt(node, SHAPE) & ~NULL_DATA) | (data.isNull() ? NULL_DATA : 0));
        setInt(node, CHECKSUM, checksum);
        setLong(node, MZXID, stat.mzxid);
        setLong(node, MTIME, stat.mtime);
        setInt(node, VERSION, stat.version);
        System.arraycopy(data.array(), data.offset(), node, dataOffset(node), data.length());
    }

    static void overwriteChildStat(byte[] wide, int cversion, long pzxid, int checksum) {
        setInt(wide, CVERSION, cversion);
        setLong(wide, PZXID, pzxid);
        setInt(wide, CHECKSUM, checksum);
    }

    static void overwriteAcl(byte[] wide, int aclId, int aversion, int checksum) {
        setInt(wide, ACL, aclId);
        setInt(wide, AVERSION, aversion);
        setInt(wide, CHECKSUM, checksum);
    }

    static void readStat(byte[] node, StoredStat into) {
        into.setCreated(czxid(node), ctime(node), kind(node), owner(node));
        into.setModified(mzxid(node), mtime(node), version(node));
        into.pzxid = pzxid(node);
        into.cversion = cversion(node);
        into.aversion = aversion(node);
    }

    /** Copies czxid, mzxid, ctime, mtime and version. */
    static void copyStatHead(byte[] node, byte[] target, int offset) {
        System.arraycopy(node, CZXID, target, offset, STAT_HEAD_BYTES);
    }

    static boolean isNamed(byte[] node, byte[] bytes, int from, int to) {
        int nameOffset = nameOffset(node);
        return Arrays.equals(node, nameOffset, nameOffset + nameLength(node), bytes, from, to);
    }

    static int compareNames(byte[] left, byte[] right) {
        return Arrays.compareUnsigned(
                left, nameOffset(left), dataOffset(left), right, nameOffset(right), dataOffset(right));
    }

    static int nameOffset(byte[] node) {
        return isWide(node) ? WIDE_END : NARROW_END;
    }

    static int nameLength(byte[] node) {
        return getInt(node, SHAPE) & MAX_NAME_BYTES;
    }

    static Slice data(byte[] node) {
        int dataOffset = dataOffset(node);
        return (getInt(node, SHAPE) & NULL_DATA) != 0
                ? Slice.NULL
                : new Slice(node, dataOffset, node.length - dataOffset);
    }

    static int dataLength(byte[] node) {
        return node.length - dataOffset(node);
    }

    static NodeKind kind(byte[] node) {
        return switch ((getInt(node, SHAPE) >> KIND_SHIFT) & 3) {
            case 0 -> NodeKind.PERSISTENT;
            case 1 -> NodeKind.EPHEMERAL;
            case 2 -> NodeKind.CONTAINER;
            default -> NodeKind.TTL;
        };
    }

    private static int kindBits(NodeKind kind) {
        return switch (kind) {
            case PERSISTENT -> 0;
            case EPHEMERAL -> 1;
            case CONTAINER -> 2;
            case TTL -> 3;
        };
    }

    static int checksum(byte[] node) {
        return getInt(node, CHECKSUM);
    }

    static int aclId(byte[] node) {
        return getInt(node, ACL);
    }

    static long czxid(byte[] node) {
        return getLong(node, CZXID);
    }

    static long mzxid(byte[] node) {
        return getLong(node, MZXID);
    }

    static long ctime(byte[] node) {
        return getLong(node, CTIME);
    }

    static long mtime(byte[] node) {
        return getLong(node, MTIME);
    }

    static int version(byte[] node) {
        return getInt(node, VERSION);
    }

    static int cversion(byte[] node) {
        return isWide(node) ? getInt(node, CVERSION) : 0;
    }

    static int aversion(byte[] node) {
        return isWide(node) ? getInt(node, AVERSION) : 0;
    }

    static long owner(byte[] node) {
        return isWide(node) ? getLong(node, OWNER) : 0;
    }

    static long pzxid(byte[] node) {
        return getLong(node, isWide(node) ? PZXID : CZXID);
    }

    private static int dataOffset(byte[] node) {
        return nameOffset(node) + nameLength(node);
    }

    private static boolean isWide(byte[] node) {
        return (getInt(node, SHAPE) & WIDE) != 0;
    }
}
