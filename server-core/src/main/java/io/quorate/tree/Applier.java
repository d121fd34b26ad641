package io.quorate.tree;

import io.quorate.txn.Txn;
import io.quorate.txn.TxnOp;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.ErrorCode;
import java.util.List;
import java.util.Set;

/**
 * Carries out operations, and counts those that do not fit the tree. It fails on none: one of Apache's snapshots may
 * hold any part of the transactions that are replayed over it, and a leader's mistake would stop every node at once.
 */
final class Applier {
    private final TreeSettings settings;
    private final Znodes znodes;
    private final Hierarchy hierarchy;
    private final Quotas quotas;
    private final SessionTable sessions;
    private final StoredStat newStat = new StoredStat();
    private long misfits;

    Applier(TreeSettings settings, Znodes znodes, Quotas quotas, SessionTable sessions) {
        this.settings = settings;
        this.znodes = znodes;
        this.hierarchy = znodes.hierarchy();
        this.quotas = quotas;
        this.sessions = sessions;
    }

    /** How many operations have found their znode missing, or already there. */
    long misfits() {
        return misfits;
    }

    void apply(Txn txn, TxnOp op, TreeListener listener) {
        if (op instanceof TxnOp.SetData setData) {
            setData(txn, setData, listener);
        } else if (op instanceof TxnOp.Create create) {
            create(txn, create, listener);
        } else if (op instanceof TxnOp.Delete delete) {
            if (!delete(txn.zxid(), delete.path(), listener)) {
                misfit(delete.path(), ErrorCode.NO_NODE, listener);
            }
        } else if (op instanceof TxnOp.Multi multi) {
            multi(txn, multi, listener);
        } else if (op instanceof TxnOp.Check) {
            listener.checked();
        } else if (op instanceof TxnOp.Failure failure) {
            listener.failed(failure.code());
        } else if (op instanceof TxnOp.SetAcl setAcl) {
            setAcl(setAcl, listener);
        } else if (op instanceof TxnOp.CreateSession session) {
            sessions.open(txn.session(), session.timeoutMillis());
        } else {
            closeSession(txn, (TxnOp.CloseSession) op, listener);
        }
    }

    private void multi(Txn txn, TxnOp.Multi multi, TreeListener listener) {
        boolean failed = multi.failed();
        ErrorCode bystander = ErrorCode.OK;
        for (TxnOp step : multi.steps()) {
            if (step instanceof TxnOp.Failure failure) {
                listener.failed(failure.code());
                bystander = ErrorCode.RUNTIME_INCONSISTENCY;
            } else if (failed) {
                listener.failed(bystander.code());
            } else {
                apply(txn, step, listener);
            }
        }
    }

    private void create(Txn txn, TxnOp.Create create, TreeListener listener) {
        ZnodePath path = create.path();
        ZnodePath parentPath = path.parent();
        Branch parent = path.nameOffset() == path.end() ? null : hierarchy.open(parentPath);
        if (parent == null) {
            misfit(path, ErrorCode.NO_NODE, listener);
            return;
        }
        int stored = Packed.cversion(parent.node);
        int cversion = create.parentCversion() == -1 ? stored + 1 : create.parentCversion();
        if (cversion > stored) {
            znodes.setChildStat(parentPath, parent, cversion, txn.zxid());
        }
        if (!settings.holds(path)) {
            return;
        }
        int aclId = znodes.acls().acquire(create.encodedAcl());
        long owner = create.kind().owner(txn.session(), create.ttlMillis());
        newStat.setCreated(txn.zxid(), txn.timeMillis(), create.kind(), owner);
        byte[] leaf = znodes.add(path, create.data(), newStat, aclId);
        if (leaf != null) {
            quotas.created(path, create.data().length());
            listener.created(create.type(), path, znodes.view(leaf), znodes.aclOf(parent));
            return;
        }
        // A snapshot saves its ACL table first, so it may have this node and lack its ACL.
        Object present = hierarchy.find(path);
        if (present != null) {
            znodes.setAcl(path, present, aclId, Packed.aversion(Branch.packed(present)));
        }
        misfit(path, ErrorCode.NODE_EXISTS, listener);
    }

    private void misfit(ZnodePath path, ErrorCode why, TreeListener listener) {
        misfits += settings.holds(path) ? 1 : 0;
        listener.failed(why.code());
    }

    private boolean delete(long zxid, ZnodePath path, TreeListener listener) {
        ZnodePath parentPath = path.parent();
        Branch parent = hierarchy.open(parentPath);
        if (parent == null) {
            return false;
        }
        if (zxid > Packed.pzxid(parent.node)) {
            znodes.setChildStat(parentPath, parent, Packed.cversion(parent.node), zxid);
        }
        Object found = hierarchy.child(parent, path.array(), path.nameOffset(), path.end());
        if (found == null) {
            return false;
        }
        AccessList acl = znodes.aclOf(found);
        znodes.remove(path, found);
        quotas.deleted(path, Packed.dataLength(Branch.packed(found)));
        listener.deleted(path, acl, znodes.aclOf(parent));
        return true;
    }

    private void setData(Txn txn, TxnOp.SetData setData, TreeListener listener) {
        ZnodePath path = setData.path();
        Object found = hierarchy.find(path);
        if (found == null) {
            misfit(path, ErrorCode.NO_NODE, listener);
            return;
        }
        int growth = setData.data().length() - Packed.dataLength(Branch.packed(found));
        Object changed = znodes.setData(path, found, setData.data(), txn.zxid(), txn.timeMillis(), setData.version());
        quotas.charge(path, 0, growth);
        listener.dataChanged(path, znodes.view(changed));
    }

    private void setAcl(TxnOp.SetAcl setAcl, TreeListener listener) {
        Object found = hierarchy.find(setAcl.path());
        if (found == null) {
            misfit(setAcl.path(), ErrorCode.NO_NODE, listener);
            return;
        }
        int aclId = znodes.acls().acquire(setAcl.encodedAcl());
        listener.aclChanged(setAcl.path(), znodes.view(znodes.setAcl(setAcl.path(), found, aclId, setAcl.aversion())));
    }

    private void closeSession(Txn txn, TxnOp.CloseSession close, TreeListener listener) {
        sessions.close(txn.session());
        for (ZnodePath listed : close.ephemerals()) {
            delete(txn.zxid(), listed, listener);
        }
        for (ZnodePath unlisted : List.copyOf(znodes.ephemerals().getOrDefault(txn.session(), Set.of()))) {
            delete(txn.zxid(), unlisted, listener);
        }
    }
}
