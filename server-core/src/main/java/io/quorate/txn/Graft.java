package io.quorate.txn;

import io.quorate.wire.MalformedException;
import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * A znode that an operator puts into the tree, with what no client can ask for. A list of them, parents first, is a request
 * that only a leader makes of itself, and that is logged as an ordinary multi. Asking twice does no harm.
 *
 * @param ttlMillis 0 unless the kind is TTL
 * @param counter the least number that its next sequential child may get
 * @param parentCounter the same for its parent, with this znode already counted; or {@link #COUNT_AS_NEW}
 */
public record Graft(
        ZnodePath path,
        Slice data,
        Slice encodedAcl,
        NodeKind kind,
        long ttlMillis,
        int counter,
        int parentCounter,
        IfPresent ifPresent) {

    /** The opcode of the request. It is never sent to a peer, and never logged. */
    public static final int OPCODE = 1001;

    /** The znode advances its parent's counter as any create does. */
    public static final int COUNT_AS_NEW = -1;

    /** So many keep a turn of the leader to a few milliseconds. */
    public static final int MAX_IN_A_REQUEST = 2000;

    /** The name of a child that is created and deleted in one transaction, since only a create states a counter. */
    public static final String PASSING_CHILD = "quorate-counter";

    /** What becomes of a znode that exists. Its kind always stays, and its counter never falls. */
    public enum IfPresent {
        KEEP,
        REPLACE_DATA,
        REPLACE_DATA_AND_ACL
    }

    private static final List<NodeKind> KINDS = List.of(NodeKind.PERSISTENT, NodeKind.CONTAINER, NodeKind.TTL);
    private static final List<IfPresent> POLICIES = List.of(IfPresent.values());

    public void writeTo(WireWriter out) {
        path.writeTo(out);
        data.writeTo(out);
        out.writeRaw(encodedAcl.array(), encodedAcl.offset(), encodedAcl.length());
        out.writeInt(KINDS.indexOf(kind) << 8 | POLICIES.indexOf(ifPresent));
        out.writeInt(counter).writeInt(parentCounter);
        if (kind == NodeKind.TTL) {
            out.writeLong(ttlMillis);
        }
    }

    /** Throws {@link MalformedException} unless all of it is sound. */
    public static List<Graft> readAll(WireReader in) {
        List<Graft> grafts = new ArrayList<>();
        while (in.remaining() > 0) {
            if (grafts.size() == MAX_IN_A_REQUEST) {
                throw new MalformedException("more than " + MAX_IN_A_REQUEST + " znodes");
            }
            grafts.add(read(in));
        }
        return grafts;
    }

    private static Graft read(WireReader in) {
        ZnodePath path = ZnodePath.read(in);
        if (path == null || !path.isValid() || path.equals(ZnodePath.SYSTEM) || path.isBelow(ZnodePath.SYSTEM)) {
            throw new MalformedException("a path that is not valid, or that belongs to the server");
        }
        Slice data = Slice.read(in);
        Slice acl = Slice.readAcls(in);
        int flags = in.readInt();
        NodeKind kind = pick(KINDS, flags >> 8);
        int counter = in.readInt();
        int parentCounter = in.readInt();
        long ttlMillis = kind == NodeKind.TTL ? in.readLong() : 0;
        if (counter < 0
                || parentCounter < COUNT_AS_NEW
                || (kind == NodeKind.TTL && (ttlMillis <= 0 || ttlMillis > NodeKind.MAX_TTL_MILLIS))) {
            throw new MalformedException("a counter or a TTL that is out of range");
        }
        return new Graft(path, data, acl, kind, ttlMillis, counter, parentCounter, pick(POLICIES, flags & 0xff));
    }

    private static <T> T pick(List<T> choices, int index) {
        if (index < 0 || index >= choices.size()) {
            throw new MalformedException("flags that mean nothing");
        }
        return choices.get(index);
    }
}
