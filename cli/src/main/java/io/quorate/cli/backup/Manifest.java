package io.quorate.cli.backup;

import java.util.List;

/**
 * What a backup holds. It is the archive's first entry.
 *
 * @param zxid the last transaction in it
 * @param earliestZxid how far back it can be restored
 * @param epoch the highest that its source was known to have reached
 * @param digest the tree's, at {@code zxid}
 */
record Manifest(
        int format,
        String createdAt,
        String source,
        String zxid,
        String earliestZxid,
        long epoch,
        long digest,
        long znodes,
        List<Entry> files) {
    static final int FORMAT = 1;

    /** A file in the archive's {@code version-2}. */
    record Entry(String name, long bytes, String sha256) {}
}
