package io.quorate.cli.undelete;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a history says of a subtree's deletions.
 *
 * @param deletion the one that the operator most likely means
 * @param others the largest of the rest
 * @param grave whether that one took the top or was a recursive delete cut short, and has not been made up for since
 * @param endsDeleted whether the top is known to be gone at the end of the history
 * @param complete whether the logs begin with the cluster's first transaction
 * @param firstZxid where the logs begin; 0 if they are empty
 */
record Findings(
        @Nullable Deletion deletion,
        List<Deletion> others,
        boolean grave,
        boolean endsDeleted,
        boolean complete,
        long firstZxid,
        long firstMillis) {

    /** For so long a grave deletion can go before later, smaller ones. */
    static final long GRAVE_MILLIS = 24 * 3_600_000;

    /** Whether the logs show a deletion from its beginning, or that there never was one. */
    boolean hasWholeStory() {
        return complete || (deletion != null && deletion.beginningSeen());
    }

    /** Whether the logs show all that came after this zxid. */
    boolean reaches(long zxid) {
        return firstZxid != 0 && firstZxid <= zxid + 1;
    }

    /** Whether older logs could not change it. They may hold a grave deletion, in whose ruins a small one was made,
     * or one that was cut short, and that this one finished. */
    boolean conclusive() {
        return deletion != null
                && deletion.beginningSeen()
                && deletion.firstMillis() - firstMillis > DeletionSearch.PAUSE_MILLIS
                && (deletion.whole() || deletion.lastMillis() - firstMillis > GRAVE_MILLIS);
    }

    /**
     * For a history that may end before the deletion, as a backup does: whether its last state is the one to bring back.
     *
     * @param lostSince how many znodes of that state the live cluster has deleted
     */
    boolean prefersTheEnd(long lostSince) {
        if (deletion == null) {
            return true;
        }
        return lostSince > 0 && !(grave && (!deletion.whole() || deletion.znodes() > lostSince));
    }
}
