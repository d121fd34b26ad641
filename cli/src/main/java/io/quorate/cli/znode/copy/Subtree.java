package io.quorate.cli.znode.copy;

import java.io.IOException;
import org.apache.zookeeper.KeeperException;

/** Znodes that can be read more than once, depth first and parents first, under the paths that they are to get. */
public interface Subtree {
    void readInto(Sink sink) throws IOException, InterruptedException, KeeperException;

    interface Sink {
        /** Takes no ephemerals. */
        void accept(CopiedZnode znode) throws InterruptedException, KeeperException;

        /** Returns once all that it has taken is written, if it writes at all. */
        default void flush() throws InterruptedException, KeeperException {}
    }
}
