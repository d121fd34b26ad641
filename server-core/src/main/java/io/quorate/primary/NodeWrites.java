package io.quorate.primary;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.tree.AccessList;
import io.quorate.tree.DataTree;
import io.quorate.tree.SealedZnode;
import io.quorate.txn.NodeKind;
import io.quorate.txn.Slice;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.Acl;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;
import java.util.Arrays;

/**
 * Judges writes to znodes. One that passes changes the pending tree and adds its body to the draft. Clients can tell
 * in which order the checks are made, so it is Apache's.
 */
final class NodeWrites {
    private static final int ANY_VERSION = -1;
    private static final int SEQUENCE_DIGITS = 10;

    private final DataTree tree;
    private final PendingTree pending;
    private final Sessions sessions;
    private final AclRules acls;
    private final QuotaRules quotas;
    private final boolean extendedTypes;
    private final Draft draft;
    private final WireWriter out;

    NodeWrites(DataTree tree, PendingTree pending, Sessions sessions, PrimarySettings settings, Draft draft) {
        this.tree = tree;
        this.pending = pending;
        this.sessions = sessions;
        this.acls = new AclRules(settings);
        this.quotas = new QuotaRules(tree, settings.enforceQuota(), draft);
        this.extendedTypes = settings.extendedTypes();
        this.draft = draft;
        this.out = draft.out();
    }

    ErrorCode judge(RequestOp op) {
        if (isClosedToClients(op.path()) && !(op instanceof RequestOp.Check)) {
            return ErrorCode.NO_AUTH;
        }
        if (op instanceof RequestOp.Create create) {
            return create(create);
        }
        ErrorCode session = sessions.check(draft);
        if (session != ErrorCode.OK) {
            return session;
        }
        if (op instanceof RequestOp.SetData setData) {
            return setData(setData);
        }
        return op instanceof RequestOp.Delete delete ? delete(delete) : check((RequestOp.Check) op);
    }

    private ErrorCode create(RequestOp.Create create) {
        RequestOp.Mode mode = create.mode();
        if (mode == null) {
            return ErrorCode.BAD_ARGUMENTS;
        }
        if (mode.kind() == NodeKind.TTL && !extendedTypes) {
            return ErrorCode.UNIMPLEMENTED;
        }
        boolean soundTtl = mode.kind() == NodeKind.TTL
                ? create.ttlMillis() > 0 && create.ttlMillis() <= NodeKind.MAX_TTL_MILLIS
                : create.type() != OpCode.CREATE_TTL;
        if (!soundTtl) {
            return ErrorCode.BAD_ARGUMENTS;
        }
        ErrorCode session = mode.kind() == NodeKind.EPHEMERAL ? sessions.checkGlobal(draft) : sessions.check(draft);
        if (session != ErrorCode.OK) {
            return session;
        }
        if (!namesParent(create.path())) {
            return ErrorCode.BAD_ARGUMENTS;
        }
        AccessList acl = acls.resolve(create.acl(), draft.identities());
        if (acl == null) {
            return ErrorCode.INVALID_ACL;
        }
        PendingNode parent = pending.find(create.path().parent());
        if (parent == null) {
            return ErrorCode.NO_NODE;
        }
        return permits(parent, Acl.CREATE) ? createUnder(parent, create, mode, acl) : ErrorCode.NO_AUTH;
    }

    private ErrorCode createUnder(PendingNode parent, RequestOp.Create create, RequestOp.Mode mode, AccessList acl) {
        ZnodePath path = mode.sequential() ? withSequence(create.path(), parent.cversion) : create.path();
        if (!path.isValid() || QuotaRules.isMisplacedLimit(path) || QuotaRules.isOverlongText(path, create.data())) {
            return ErrorCode.BAD_ARGUMENTS;
        }
        if (pending.find(path) != null) {
            return ErrorCode.NODE_EXISTS;
        }
        if (parent.kind == NodeKind.EPHEMERAL) {
            return ErrorCode.NO_CHILDREN_FOR_EPHEMERALS;
        }
        if (!quotas.allows(path, 1, create.data().length())) {
            return ErrorCode.QUOTA_EXCEEDED;
        }
        add(parent, path, create.data(), acl, kindOf(create.type(), mode), create.ttlMillis(), parent.cversion + 1);
        return ErrorCode.OK;
    }

    /** A create that has passed, and that states its parent's counter. */
    void add(
            PendingNode parent,
            ZnodePath path,
            Slice data,
            AccessList acl,
            NodeKind kind,
            long ttlMillis,
            int counter) {
        path.writeTo(out);
        data.writeTo(out);
        acl.writeTo(out);
        if (kind == NodeKind.PERSISTENT || kind == NodeKind.EPHEMERAL) {
            out.writeBool(kind == NodeKind.EPHEMERAL);
        }
        out.writeInt(counter);
        if (kind == NodeKind.TTL) {
            out.writeLong(ttlMillis);
        }
        PendingNode node = pending.create(parent, path, data, acl, kind, ttlMillis, counter);
        if (kind == NodeKind.EPHEMERAL) {
            sessions.noteEphemeral(node);
        }
    }

    /** Where flags and opcode disagree the opcode wins, since the log holds nothing else. */
    private static NodeKind kindOf(int type, RequestOp.Mode mode) {
        return switch (type) {
            case OpCode.CREATE_CONTAINER -> NodeKind.CONTAINER;
            case OpCode.CREATE_TTL -> NodeKind.TTL;
            default -> mode.kind() == NodeKind.EPHEMERAL ? NodeKind.EPHEMERAL : NodeKind.PERSISTENT;
        };
    }

    private static ZnodePath withSequence(ZnodePath prefix, int sequence) {
        byte[] path = Arrays.copyOfRange(prefix.array(), prefix.offset(), prefix.end() + SEQUENCE_DIGITS);
        int rest = sequence;
        for (int at = path.length - 1; at >= prefix.length(); at--) {
            path[at] = (byte) ('0' + Math.abs(rest % 10));
            rest /= 10;
        }
        return new ZnodePath(path, 0, path.length);
    }

    private ErrorCode delete(RequestOp.Delete delete) {
        ZnodePath path = delete.path();
        if (!namesParent(path) || isBuiltIn(path)) {
            return ErrorCode.BAD_ARGUMENTS;
        }
        PendingNode parent = pending.find(path.parent());
        if (parent == null) {
            return ErrorCode.NO_NODE;
        }
        if (!permits(parent, Acl.DELETE)) {
            return ErrorCode.NO_AUTH;
        }
        PendingNode node = pending.find(path);
        if (node == null) {
            return ErrorCode.NO_NODE;
        }
        if (!matches(delete.version(), node.version)) {
            return ErrorCode.BAD_VERSION;
        }
        if (node.childCount > 0) {
            return ErrorCode.NOT_EMPTY;
        }
        pending.delete(parent, node);
        path.writeTo(out);
        return ErrorCode.OK;
    }

    private ErrorCode setData(RequestOp.SetData setData) {
        ZnodePath path = setData.path();
        PendingNode node = pending.find(path);
        if (node == null || path.length() == 0) {
            return whyAbsent(path);
        }
        if (!permits(node, Acl.WRITE)) {
            return ErrorCode.NO_AUTH;
        }
        if (!quotas.allows(path, 0, setData.data().length() - node.dataLength)) {
            return ErrorCode.QUOTA_EXCEEDED;
        }
        if (!matches(setData.version(), node.version)) {
            return ErrorCode.BAD_VERSION;
        }
        if (QuotaRules.isOverlongText(path, setData.data()) || QuotaRules.isUnreadableUsage(path, setData.data())) {
            return ErrorCode.BAD_ARGUMENTS;
        }
        return store(node, setData.data(), node.version + 1);
    }

    ErrorCode setConfig(String text) {
        PendingNode node = pending.find(ZnodePath.CONFIG);
        if (node == null) {
            return ErrorCode.NO_NODE;
        }
        return permits(node, Acl.WRITE) ? store(node, Slice.of(text.getBytes(UTF_8)), -1) : ErrorCode.NO_AUTH;
    }

    ErrorCode store(PendingNode node, Slice data, int version) {
        node.path.writeTo(out);
        data.writeTo(out);
        out.writeInt(version);
        pending.setData(node, data, version);
        return ErrorCode.OK;
    }

    ErrorCode setAcl(WireReader in) {
        ZnodePath path = RequestOp.readPathOrEmpty(in);
        Slice requested = Slice.readAcls(in);
        int expected = in.readInt();
        ErrorCode session = sessions.check(draft);
        if (session != ErrorCode.OK) {
            return session;
        }
        if (!path.isValid()) {
            return ErrorCode.BAD_ARGUMENTS;
        }
        if (isClosedToClients(path)) {
            return ErrorCode.NO_AUTH;
        }
        // What the server keeps in a sealed znode is an ACL of a form that no client may submit.
        AccessList acl = SealedZnode.isAt(path)
                ? new AccessList(requested.reader().readAcls())
                : acls.resolve(requested, draft.identities());
        if (acl == null) {
            return ErrorCode.INVALID_ACL;
        }
        PendingNode node = pending.find(path);
        if (node == null) {
            return ErrorCode.NO_NODE;
        }
        if (!permits(node, Acl.ADMIN)) {
            return ErrorCode.NO_AUTH;
        }
        if (!matches(expected, node.aversion)) {
            return ErrorCode.BAD_VERSION;
        }
        path.writeTo(out);
        acl.writeTo(out);
        out.writeInt(node.aversion + 1);
        pending.setAcl(node, acl, node.aversion + 1);
        return ErrorCode.OK;
    }

    private ErrorCode check(RequestOp.Check check) {
        PendingNode node = pending.find(check.path());
        if (node == null || check.path().length() == 0) {
            return whyAbsent(check.path());
        }
        if (!permits(node, Acl.READ)) {
            return ErrorCode.NO_AUTH;
        }
        if (!matches(check.version(), node.version)) {
            return ErrorCode.BAD_VERSION;
        }
        check.path().writeTo(out);
        out.writeInt(node.version + 1);
        return ErrorCode.OK;
    }

    /** A path that was found is valid, so only the others need looking at. */
    private static ErrorCode whyAbsent(ZnodePath path) {
        return path.isValid() ? ErrorCode.NO_NODE : ErrorCode.BAD_ARGUMENTS;
    }

    private boolean isClosedToClients(ZnodePath path) {
        return SealedZnode.include(path) && draft.session() != 0;
    }

    private boolean permits(PendingNode node, int perm) {
        return tree.permits(node.acl, perm, draft.identities());
    }

    private static boolean matches(int expected, int version) {
        return expected == ANY_VERSION || expected == version;
    }

    private static boolean namesParent(ZnodePath path) {
        return path.nameOffset() > path.offset() && !path.containsNul();
    }

    private static boolean isBuiltIn(ZnodePath path) {
        return path.isRoot()
                || path.equals(ZnodePath.SYSTEM)
                || path.equals(ZnodePath.QUOTA)
                || path.equals(ZnodePath.CONFIG);
    }
}
