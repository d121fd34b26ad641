package io.quorate.cli.store;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a backup holds. It is the archive's first entry.
 *
 * @param zxid the last transaction in it
 * @param earliestZxid how far back it can be restored
 * @param epoch the highest that its source was known to have reached
 * @param digest the tree's, at {@code zxid}
 * @param settings those of its source that bear on how the files are read
 * @param clients the nodes' journals of who the sessions were, beside {@code version-2}; null if it has none
 */
public record Manifest(
        int format,
        String createdAt,
        String source,
        String zxid,
        String earliestZxid,
        long epoch,
        long digest,
        long znodes,
        @Nullable Map<String, String> settings,
        List<Entry> files,
        @Nullable Entry clients) {
    public static final int FORMAT = 1;

    /** A file in the archive's {@code version-2}. */
    public record Entry(String name, long bytes, String sha256) {}
}
