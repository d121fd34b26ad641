package io.quorate.tree;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongIntHashMap;
import io.quorate.txn.NodeKind;
import io.quorate.txn.Slice;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.Acl;
import io.quorate.wire.BigEndian;
import io.quorate.wire.Identity;
import io.quorate.wire.MalformedException;
import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds a tree from the stream of {@link TreeImage#writeSome}, cut anywhere. Garbage is a {@link MalformedException}. */
public final class TreeLoader {
    private enum Expecting {
        SESSION_COUNT,
        SESSION,
        ACL_COUNT,
        ACL_HEAD,
        ACL_ENTRY,
        NODE,
        NOTHING
    }

    private static final int MAX_FIELD_BYTES = Packed.MAX_NAME_BYTES;
    private static final int ACL_KEY_AND_STAT_BYTES = 68;

    /** For a node whose ACL a fuzzy snapshot lacks. Replay repairs it; until then it is closed to all but a super user. */
    private static final AccessList UNKNOWN_ACL = new AccessList(List.of(new Acl(0, Identity.ANYONE)));

    private final TreeSettings settings;
    private final Map<Long, Integer> sessions = new LinkedHashMap<>();
    private final AclTable acls = new AclTable();
    private final LongIntHashMap aclIdsByKey = new LongIntHashMap();
    private final IntArrayList heldAclIds = new IntArrayList();
    private final List<Acl> aclEntries = new ArrayList<>();
    private final StoredStat stat = new StoredStat();

    /** The start of an item that the last feed cut short. */
    private final WireWriter partial = new WireWriter();

    private Expecting expecting = Expecting.SESSION_COUNT;
    private int itemsLeft;
    private int entriesLeft;
    private long aclKey;
    private @Nullable Znodes znodes;
    private @Nullable ZnodePath openParent;

    public TreeLoader(TreeSettings settings) {
        this.settings = settings;
    }

    /** Consumes all of the bytes, or those up to the end of the stream, and returns the offset after them. */
    public int feed(byte[] bytes, int from, int to) {
        int at = partial.size() == 0 ? from : completePartial(bytes, from, to);
        while (at < to && !done()) {
            int length = itemLength(bytes, at, to);
            if (length > to - at) {
                partial.writeRaw(bytes, at, to - at);
                return to;
            }
            readItem(new WireReader(bytes, at, at + length));
            at += length;
        }
        return at;
    }

    /** What the part that has arrived takes on the heap. */
    public long footprintBytes() {
        return znodes == null ? acls.footprintBytes() : znodes.footprintBytes();
    }

    public boolean done() {
        return expecting == Expecting.NOTHING;
    }

    /** The tree, at {@code zxid}. It compares no digest for transactions below {@code fuzzyUntilZxid}. */
    public DataTree finish(long zxid, long fuzzyUntilZxid) {
        if (!done() || znodes == null || znodes.hierarchy().find(ZnodePath.SYSTEM) == null) {
            throw new MalformedException(done() ? "an image without /zookeeper" : "an image that ends early");
        }
        while (!heldAclIds.isEmpty()) {
            acls.release(heldAclIds.removeLast());
        }
        return new DataTree(settings, znodes, sessions, zxid, fuzzyUntilZxid);
    }

    private int completePartial(byte[] bytes, int from, int to) {
        int at = from;
        while (true) {
            int missing = itemLength(partial.array(), 0, partial.size()) - partial.size();
            if (missing == 0) {
                readItem(new WireReader(partial.array(), 0, partial.size()));
                partial.truncate(0);
                return at;
            }
            if (at == to) {
                return at;
            }
            int taken = Math.min(missing, to - at);
            partial.writeRaw(bytes, at, taken);
            at += taken;
        }
    }

    /** The length of the item at {@code from}; if it is cut short, a length that it has at least. */
    private int itemLength(byte[] bytes, int from, int to) {
        return switch (expecting) {
            case SESSION_COUNT, ACL_COUNT -> Integer.BYTES;
            case SESSION, ACL_HEAD -> Long.BYTES + Integer.BYTES;
            case ACL_ENTRY -> pastField(bytes, from, to, pastField(bytes, from, to, Integer.BYTES));
            case NODE -> {
                int path = pastField(bytes, from, to, 0);
                boolean mayBeTerminator = path > to - from || (path == 5 && bytes[from + 4] == '/');
                yield mayBeTerminator ? path : pastField(bytes, from, to, path) + ACL_KEY_AND_STAT_BYTES;
            }
            case NOTHING -> 0;
        };
    }

    /** Adds to {@code length} that of the field which follows so many bytes of the item, as far as it is known. */
    private static int pastField(byte[] bytes, int from, int to, int length) {
        int field = length + Integer.BYTES > to - from ? 0 : BigEndian.getInt(bytes, from + length);
        if (field < -1 || field > MAX_FIELD_BYTES) {
            throw new MalformedException("a field of " + field + " bytes in an image");
        }
        return length + Integer.BYTES + Math.max(0, field);
    }

    private void readItem(WireReader in) {
        switch (expecting) {
            case SESSION_COUNT -> {
                itemsLeft = count(in);
                expectSession();
            }
            case SESSION -> {
                sessions.put(in.readLong(), in.readInt());
                expectSession();
            }
            case ACL_COUNT -> {
                itemsLeft = count(in);
                expectAcl();
            }
            case ACL_HEAD -> {
                aclKey = in.readLong();
                entriesLeft = count(in);
                expectAclEntry();
            }
            case ACL_ENTRY -> {
                aclEntries.add(new Acl(in.readInt(), in.readIdentity()));
                expectAclEntry();
            }
            case NODE -> readNode(in);
            case NOTHING -> throw new IllegalStateException("the image has ended");
        }
    }

    private void expectSession() {
        expecting = itemsLeft-- > 0 ? Expecting.SESSION : Expecting.ACL_COUNT;
    }

    private void expectAcl() {
        expecting = itemsLeft-- > 0 ? Expecting.ACL_HEAD : Expecting.NODE;
    }

    private void expectAclEntry() {
        if (entriesLeft-- > 0) {
            expecting = Expecting.ACL_ENTRY;
            return;
        }
        int id = acls.acquire(new AccessList(aclEntries));
        heldAclIds.add(id);
        aclIdsByKey.put(aclKey, id);
        aclEntries.clear();
        expectAcl();
    }

    private static int count(WireReader in) {
        int count = in.readInt();
        if (count < 0) {
            throw new MalformedException("a count of " + count + " in an image");
        }
        return count;
    }

    private void readNode(WireReader in) {
        ZnodePath path = ZnodePath.read(in);
        if (path == null) {
            throw new MalformedException("a znode without a path in an image");
        }
        if (in.remaining() == 0) {
            expecting = Expecting.NOTHING;
            return;
        }
        if (!settings.holds(path)) {
            return;
        }
        Slice data = Slice.read(in);
        int aclId = acquireAcl(in.readLong());
        readStat(in);
        if (znodes != null) {
            addNode(znodes, path, data, aclId);
        } else if (path.isRoot()) {
            znodes = new Znodes(acls, settings.hashSeed(), data, stat, aclId);
        } else {
            throw new MalformedException("an image that does not begin with the root");
        }
    }

    private int acquireAcl(long key) {
        int id = key == AclTable.OPEN_KEY ? AclTable.OPEN_ID : aclIdsByKey.getOrDefault(key, -1);
        return id < 0 ? acls.acquire(UNKNOWN_ACL) : acls.retain(id);
    }

    private void readStat(WireReader in) {
        stat.czxid = in.readLong();
        stat.mzxid = in.readLong();
        stat.ctime = in.readLong();
        stat.mtime = in.readLong();
        stat.version = in.readInt();
        stat.cversion = in.readInt();
        stat.aversion = in.readInt();
        stat.owner = in.readLong();
        stat.pzxid = in.readLong();
        stat.kind = NodeKind.ofOwner(stat.owner);
        if (stat.kind == NodeKind.TTL && sessions.containsKey(stat.owner)) {
            stat.kind = NodeKind.EPHEMERAL;
        }
    }

    private void addNode(Znodes tree, ZnodePath path, Slice data, int aclId) {
        if (path.nameOffset() == path.end() || path.array()[path.offset()] != '/') {
            throw new MalformedException("a znode with a malformed path in an image");
        }
        ZnodePath parent = path.parent();
        if (!parent.equals(openParent)) {
            if (parent.endsWith(ZnodePath.ROOT) && path.nameOffset() != path.offset() + 1) {
                throw new MalformedException("a znode with a malformed path in an image");
            }
            if (tree.hierarchy().open(parent) == null) {
                throw new MalformedException("a znode before its parent in an image");
            }
            openParent = parent.copy();
        }
        if (tree.add(path, data, stat, aclId) == null) {
            throw new MalformedException("a znode that occurs twice in an image");
        }
    }
}
