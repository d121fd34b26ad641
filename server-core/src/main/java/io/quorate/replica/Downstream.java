package io.quorate.replica;

import io.quorate.tree.DataTree;
import io.quorate.txn.Lapse;
import io.quorate.txn.Slice;
import io.quorate.txn.Txn;
import org.jspecify.annotations.Nullable;

/** The client service as ZAB sees it. It starts out suspended, and outlives the node's roles. */
public interface Downstream {
    /**
     * Applies a committed transaction to the tree, fires its watches and answers its client. Also called while
     * suspended, just before {@link #resume}, with the history that a new leader has confirmed.
     */
    void deliver(Txn txn);

    /** For measuring only: a turn's transactions, up to this one, have gone to the log writer. */
    default void logged(long lastZxid) {}

    /** For measuring only: the log is on this node's disk up to here. */
    default void durable(long upToZxid) {}

    /** See {@link Upstream#tellOtherNodes}. A node may hear its own note too. */
    default void heardFromOtherNode(Slice note) {}

    /** For the log only: this node leads, and has proposed to expire a session. */
    default void ending(Lapse lapse) {}

    /** Null if this node takes no part in keying the session passwords. The answer never changes. */
    default @Nullable PasswordKeying keying() {
        return null;
    }

    /** Answers the oldest sync request. */
    void syncAnswered();

    /** Answers the oldest request for a renewal. */
    void leasesRenewed();

    void revalidated(long session, boolean alive);

    /**
     * The leader is gone. Sync requests and revalidations in flight will not be answered; writes may yet be delivered.
     *
     * @param graceMillis what is left of syncLimit since the quorum was last heard, after which Apache would have dropped its clients
     */
    void suspend(long graceMillis);

    /**
     * There is a leader, and its history has been delivered.
     *
     * @param higherEpoch true if writes that are still unanswered can never commit, so that they may be submitted
     *     again; false if their fate is unknown
     */
    void resume(boolean higherEpoch);

    /** The tree was replaced by an image, which hides what became of writes and watches: every client must go. */
    void replaceTree(DataTree tree);
}
