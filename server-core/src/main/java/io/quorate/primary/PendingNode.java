package io.quorate.primary;

import io.quorate.tree.AccessList;
import io.quorate.tree.StoredStat;
import io.quorate.tree.Znode;
import io.quorate.txn.ZnodePath;
import org.jspecify.annotations.Nullable;

/** A znode as it will be once the transactions in flight are applied. Its data is not needed, only its checksum. */
final class PendingNode extends StoredStat {
    static final long APPLIED = -1;

    final ZnodePath path;
    AccessList acl = AccessList.OPEN;
    int childCount;
    int dataLength;
    int checksum;
    boolean deleted;

    /** The transaction that leaves it so, or {@link #APPLIED} if this is only a copy of what the tree has. */
    long zxid = APPLIED;

    /** The state in flight that this one replaced, for as long as a roll-back may want it. */
    @Nullable
    PendingNode replaced;

    PendingNode(ZnodePath path) {
        this.path = path;
    }

    static PendingNode of(ZnodePath path, Znode applied) {
        PendingNode node = new PendingNode(path);
        applied.readStoredStat(node);
        node.acl = applied.acl();
        node.childCount = applied.childCount();
        node.dataLength = applied.dataLength();
        node.checksum = applied.checksum();
        return node;
    }

    PendingNode copy() {
        PendingNode copy = new PendingNode(path);
        copy.copyFrom(this);
        copy.acl = acl;
        copy.childCount = childCount;
        copy.dataLength = dataLength;
        copy.checksum = checksum;
        return copy;
    }
}
