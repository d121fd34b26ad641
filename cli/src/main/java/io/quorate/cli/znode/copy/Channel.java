package io.quorate.cli.znode.copy;

import io.quorate.txn.Graft;
import org.apache.zookeeper.KeeperException;

/** A way to write znodes. It is shown all of them first, so that it can refuse before it has written any. */
interface Channel {
    /** For a plan: how the znodes are written. */
    String describe();

    void survey(CopiedZnode znode);

    /** Follows the survey of all that is below the znode. */
    default void survey(Nesting.Parent parent) throws InterruptedException, KeeperException {}

    /** The last checks, which change no znode but may cost a transaction. */
    default void rehearse(String top) throws InterruptedException, KeeperException {}

    /** The parent's counter is as in {@link Graft#parentCounter}. */
    void write(CopiedZnode znode, int parentCounter, Graft.IfPresent ifPresent)
            throws InterruptedException, KeeperException;

    /** Follows the writes of all that is below the znode. */
    default void close(Nesting.Parent parent) throws InterruptedException, KeeperException {}

    void flush() throws InterruptedException, KeeperException;

    Written tally();
}
