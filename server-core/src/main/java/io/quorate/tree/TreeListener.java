package io.quorate.tree;

import io.quorate.txn.ZnodePath;

/**
 * Hears what a transaction does, as it does it: one call for each operation, in order. A createSession makes no call;
 * a closeSession makes one {@link #deleted} for each ephemeral. Arguments are good only during the call, which must
 * not change the tree. The ACLs are those in force at that step.
 */
public interface TreeListener {
    TreeListener NONE = new TreeListener() {};

    /** The node was created by an operation of that {@code type}, which is one of the four create opcodes. */
    default void created(int type, ZnodePath path, Znode node, AccessList parentAcl) {}

    default void deleted(ZnodePath path, AccessList acl, AccessList parentAcl) {}

    /** A setData or a reconfig. */
    default void dataChanged(ZnodePath path, Znode node) {}

    default void aclChanged(ZnodePath path, Znode node) {}

    /** A version check in a multi passed. */
    default void checked() {}

    /**
     * An operation did nothing: it was refused, or replay found it done already. Every step of a failed multi comes
     * here, with the code that the client is to see: 0 before the culprit, and -2 after it.
     */
    default void failed(int code) {}
}
