package io.quorate.cli.undelete;

import io.quorate.cli.inspect.source.SessionClients;
import io.quorate.storage.history.StopPoint;
import io.quorate.tree.DataTree;
import io.quorate.txn.ZnodePath;
import java.io.IOException;
import java.util.Set;

/** Where the past is read from. */
interface History extends AutoCloseable {
    /** As it fits into a sentence. */
    String name();

    Findings search(ZnodePath top) throws IOException, InterruptedException;

    /** Fails unless the tree is exactly that of the point. */
    DataTree treeAt(StopPoint point) throws IOException, InterruptedException;

    /** Who these sessions were, as far as that was recorded. */
    SessionClients clients(Set<Long> sessions) throws IOException;

    @Override
    void close();
}
