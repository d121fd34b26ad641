package io.quorate.primary;

import static java.util.Objects.requireNonNull;

import io.quorate.tree.AccessList;
import io.quorate.tree.DataTree;
import io.quorate.tree.Znode;
import io.quorate.txn.Graft;
import io.quorate.txn.NodeKind;
import io.quorate.txn.Slice;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.BigEndian;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns grafts into the body of one multi. A znode has its counter from the transaction that creates it, so a client
 * never gets a sequential name that a later graft needs. ACLs are not consulted, but quotas are.
 */
final class GraftWrites {
    private final DataTree tree;
    private final PendingTree pending;
    private final NodeWrites writes;
    private final AclRules acls;
    private final QuotaRules quotas;
    private final boolean extendedTypes;
    private final Draft draft;
    private final WireWriter out;

    /** The znodes whose counters must be looked at in the end, each with the least that it may be. */
    private final Map<ZnodePath, Integer> counters = new LinkedHashMap<>();

    private int steps;

    GraftWrites(DataTree tree, PendingTree pending, NodeWrites writes, PrimarySettings settings, Draft draft) {
        this.tree = tree;
        this.pending = pending;
        this.writes = writes;
        this.acls = new AclRules(settings);
        this.quotas = new QuotaRules(tree, settings.enforceQuota(), draft);
        this.extendedTypes = settings.extendedTypes();
        this.draft = draft;
        this.out = draft.out();
    }

    /** If one cannot be made, the multi is a check that names it and then its error, and so does nothing. */
    void judge(List<Graft> grafts) {
        int start = out.reserve(Integer.BYTES);
        steps = 0;
        counters.clear();
        Map<ZnodePath, Integer> adopters = new LinkedHashMap<>();
        for (Graft graft : grafts) {
            ErrorCode error = judge(graft, adopters);
            if (error != ErrorCode.OK) {
                fail(start, graft.path(), error);
                return;
            }
        }
        // Clients that reconnect learn of new children by the parent's pzxid, which a create moves only with the
        // counter.
        adopters.forEach((path, counter) -> {
            PendingNode parent = requireNonNull(pending.find(path));
            if (parent.pzxid != draft.zxid()) {
                pass(parent, Math.max(parent.cversion, counters.getOrDefault(path, counter)));
            }
        });
        counters.forEach((path, counter) -> {
            PendingNode node = requireNonNull(pending.find(path));
            if (node.cversion < counter && node.kind != NodeKind.EPHEMERAL) {
                pass(node, counter);
            }
        });
        BigEndian.setInt(out.array(), start, steps);
    }

    private ErrorCode judge(Graft graft, Map<ZnodePath, Integer> adopters) {
        AccessList acl = acls.resolve(graft.encodedAcl(), List.of());
        if (acl == null) {
            return ErrorCode.INVALID_ACL;
        }
        if (graft.counter() > 0) {
            counters.merge(graft.path(), graft.counter(), Math::max);
        }
        PendingNode present = pending.find(graft.path());
        if (present == null) {
            return create(graft, acl, adopters);
        }
        if (graft.parentCounter() > 0 && !graft.path().isRoot()) {
            counters.merge(graft.path().parent(), graft.parentCounter(), Math::max);
        }
        return graft.ifPresent() == Graft.IfPresent.KEEP ? ErrorCode.OK : replaceData(present, graft.data());
    }

    private ErrorCode create(Graft graft, AccessList acl, Map<ZnodePath, Integer> adopters) {
        PendingNode parent = pending.find(graft.path().parent());
        if (parent == null) {
            return ErrorCode.NO_NODE;
        }
        if (parent.kind == NodeKind.EPHEMERAL) {
            return ErrorCode.NO_CHILDREN_FOR_EPHEMERALS;
        }
        if (graft.kind() == NodeKind.TTL && !extendedTypes) {
            return ErrorCode.UNIMPLEMENTED;
        }
        if (!quotas.allows(graft.path(), 1, graft.data().length())) {
            return ErrorCode.QUOTA_EXCEEDED;
        }
        // The root's first child was never created.
        int children = parent.childCount + (parent.path.isRoot() ? 0 : 1);
        int counter = graft.parentCounter() == Graft.COUNT_AS_NEW
                ? parent.cversion + 1
                : Math.max(Math.max(parent.cversion, children), graft.parentCounter());
        adopters.put(parent.path, counter);
        int frame = beginStep(
                switch (graft.kind()) {
                    case CONTAINER -> OpCode.CREATE_CONTAINER;
                    case TTL -> OpCode.CREATE_TTL;
                    case PERSISTENT, EPHEMERAL -> OpCode.CREATE;
                });
        writes.add(parent, graft.path(), graft.data(), acl, graft.kind(), graft.ttlMillis(), counter);
        out.endFrame(frame);
        return ErrorCode.OK;
    }

    private ErrorCode replaceData(PendingNode node, Slice data) {
        Znode applied = tree.find(node.path);
        if (applied != null && applied.mzxid() == node.mzxid && applied.data().sameAs(data)) {
            return ErrorCode.OK;
        }
        if (!quotas.allows(node.path, 0, data.length() - node.dataLength)) {
            return ErrorCode.QUOTA_EXCEEDED;
        }
        int frame = beginStep(OpCode.SET_DATA);
        ErrorCode stored = writes.store(node, data, node.version + 1);
        out.endFrame(frame);
        return stored;
    }

    /** States a counter by a child that comes and goes. */
    private void pass(PendingNode parent, int counter) {
        String name = (parent.path.isRoot() ? "" : parent.path) + "/" + Graft.PASSING_CHILD;
        while (pending.find(ZnodePath.of(name)) != null) {
            name += "_";
        }
        ZnodePath child = ZnodePath.of(name);
        int frame = beginStep(OpCode.CREATE);
        writes.add(parent, child, Slice.EMPTY, parent.acl, NodeKind.PERSISTENT, 0, counter);
        out.endFrame(frame);
        frame = beginStep(OpCode.DELETE);
        pending.delete(child);
        child.writeTo(out);
        out.endFrame(frame);
    }

    private void fail(int start, ZnodePath culprit, ErrorCode error) {
        pending.rollBack();
        out.truncate(start);
        out.writeInt(2);
        int frame = beginStep(OpCode.CHECK);
        culprit.writeTo(out);
        out.writeInt(0).endFrame(frame);
        frame = beginStep(OpCode.ERROR);
        out.writeInt(error.code()).endFrame(frame);
    }

    private int beginStep(int type) {
        steps++;
        return out.writeInt(type).beginFrame();
    }
}
