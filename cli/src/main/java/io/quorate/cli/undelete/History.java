package io.quorate.cli.undelete;

import io.quorate.cli.inspect.source.SessionClients;
import io.quorate.storage.history.StopPoint;
import io.quorate.tree.DataTree;
import io.quorate.txn.ZnodePath;
import java.io.IOException;
import java.util.Set;

/** Where the past is read from. */
interface History extends AutoCloseable {
    long NO_FLOOR = -1;

    /** As it fits into a sentence. */
    String name();

    /** It need not look at what is up to {@code floorZxid}. */
    Findings search(ZnodePath top, long floorZxid) throws IOException, InterruptedException;

    /** Fails unless the subtree and its ancestors are exactly those of the point. The tree may lack all else. */
    DataTree treeAt(StopPoint point, ZnodePath top) throws IOException, InterruptedException;

    /** Who these sessions were, as far as that was recorded. */
    SessionClients clients(Set<Long> sessions) throws IOException;

    @Override
    void close();
}
