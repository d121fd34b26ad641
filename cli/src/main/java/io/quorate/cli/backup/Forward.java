package io.quorate.cli.backup;

import io.quorate.tree.DataTree;
import io.quorate.tree.TreeListener;
import io.quorate.wire.MalformedException;
import io.quorate.wire.Zxid;
import java.io.IOException;

/** Brings a copy of a node's tree to a later zxid, with that node's own log. */
final class Forward {
    private Forward() {}

    static void roll(DataTree tree, Origin origin, long zxid, Origin.TxnSink applied) throws IOException {
        try {
            origin.readLog(tree.lastZxid(), zxid, txn -> {
                if (!Zxid.follows(tree.lastZxid(), txn.zxid())) {
                    throw stuck(tree, origin, zxid);
                }
                tree.apply(txn, TreeListener.NONE);
                applied.accept(txn);
            });
        } catch (MalformedException e) {
            throw stuck(tree, origin, zxid);
        }
        if (tree.lastZxid() != zxid) {
            throw stuck(tree, origin, zxid);
        }
    }

    private static BrokenHistoryException stuck(DataTree tree, Origin origin, long zxid) {
        return new BrokenHistoryException("the log of " + origin.name() + " does not lead from "
                + Zxid.hex(tree.lastZxid()) + " to " + Zxid.hex(zxid));
    }
}
