package io.quorate.txn;

import java.util.List;

/** What a transaction, or one step of a multi, does. Paths and data point into the transaction's bytes. */
public sealed interface TxnOp {
    /** The opcode under which it is logged. */
    int type();

    /** An operation on one znode. */
    sealed interface OnNode extends TxnOp {
        ZnodePath path();
    }

    /**
     * Any of the four creates.
     *
     * @param parentCversion how many children the parent has ever had, this one included; -1 in the oldest logs
     * @param ttlMillis 0 unless the kind is TTL
     */
    record Create(
            int type, ZnodePath path, Slice data, Slice encodedAcl, NodeKind kind, int parentCversion, long ttlMillis)
            implements OnNode {}

    /** A delete, or the leader's removal of a container or TTL node. */
    record Delete(int type, ZnodePath path) implements OnNode {}

    /** A setData or a reconfig, with the resulting version. */
    record SetData(int type, ZnodePath path, Slice data, int version) implements OnNode {}

    /** A setACL, with the resulting aversion. */
    record SetAcl(int type, ZnodePath path, Slice encodedAcl, int aversion) implements OnNode {}

    /** A version check that passed. The log holds the node's version plus one. */
    record Check(int type, ZnodePath path, int nextVersion) implements OnNode {}

    record CreateSession(int type, int timeoutMillis) implements TxnOp {}

    /** The end of a session and of all its ephemerals, of which it may list any number. */
    record CloseSession(int type, List<ZnodePath> ephemerals) implements TxnOp {}

    /** A refused write. The code stays a number, since a newer leader may know more codes than we do. */
    record Failure(int type, int code) implements TxnOp {}

    /** All of its steps, or, if one is a {@link Failure}, none. */
    record Multi(int type, List<TxnOp> steps) implements TxnOp {
        public boolean failed() {
            for (TxnOp step : steps) {
                if (step instanceof Failure) {
                    return true;
                }
            }
            return false;
        }
    }
}
