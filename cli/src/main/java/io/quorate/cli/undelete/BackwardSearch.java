package io.quorate.cli.undelete;

import io.quorate.txn.Txn;
import io.quorate.txn.ZnodePath;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Searches a log from ever further back, since a node or a store may keep far more of it than the search needs. */
final class BackwardSearch {
    interface Log {
        /** Passes on the transactions above {@code after}. False if they break off before the end. */
        boolean readToTheEnd(long after, Consumer<Txn> sink) throws IOException;
    }

    private BackwardSearch() {}

    /**
     * Null if no unbroken log leads to the end.
     *
     * @param starts the zxids after which an unbroken log may begin, oldest first
     * @param floorZxid no start is tried before the first that is at or below this
     */
    static @Nullable Findings run(ZnodePath top, List<Long> starts, long floorZxid, Log log) throws IOException {
        int broken = -1;
        for (int from = starts.size() - 1; from < starts.size(); ) {
            long start = starts.get(from);
            DeletionSearch search = new DeletionSearch(top, start == 0);
            if (log.readToTheEnd(start, txn -> search.accept(txn, txn.decode().op()))) {
                Findings found = search.finish();
                if (found.conclusive() || from == broken + 1 || start <= floorZxid) {
                    return found;
                }
                from = Math.max(broken + 1, from - (starts.size() - from));
            } else {
                // A node was sent a snapshot in place of some transactions, or a store has lost an object.
                broken = from++;
            }
        }
        return null;
    }
}
