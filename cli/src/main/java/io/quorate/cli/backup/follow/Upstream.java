package io.quorate.cli.backup.follow;

import io.quorate.storage.disk.DataFile;
import io.quorate.storage.history.Cursor;
import io.quorate.txn.Txn;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node that serves, and so knows what is committed. */
public interface Upstream {
    /** Finds the nodes. Several threads may ask. */
    interface Finder {
        /** Those that serve now, the best first. Fails, saying why, if none does. */
        List<Upstream> serving() throws IOException, InterruptedException;

        /** Passes on the lines that the nodes' session journals have gained since the last call, or all of them. */
        void copyClients(boolean all, OutputStream out) throws IOException, InterruptedException;
    }

    /**
     * What a node said of itself when it was found.
     *
     * @param cluster null if it has no id for its cluster
     * @param epoch that of its leader
     */
    record Standing(String name, @Nullable String cluster, long epoch, long committed, boolean standalone) {}

    /** A snapshot that is exact at its zxid, and the settings under which it is read. */
    record Image(DataFile file, Map<String, String> settings) {}

    /** The committed transactions, in order and without a hole. */
    interface Feed extends Closeable {
        /**
         * The next one, or null after a short wait for it.
         *
         * @throws BreakException if this node cannot continue the history
         * @throws IOException also when the node has left its leader
         */
        @Nullable
        Txn next() throws IOException, InterruptedException;

        /** All that was committed before this tick of the clock has been returned. {@link Long#MIN_VALUE} if none is known. */
        long completeTick();
    }

    Standing standing();

    Feed feed(Cursor cursor) throws IOException, InterruptedException;

    Image saveImage(Path folder) throws IOException, InterruptedException;
}
