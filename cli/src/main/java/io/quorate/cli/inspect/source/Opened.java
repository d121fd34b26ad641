package io.quorate.cli.inspect.source;

import io.quorate.cli.output.CliException;
import io.quorate.cli.store.Manifest;
import io.quorate.storage.history.StopPoint;
import io.quorate.tree.DataTree;
import io.quorate.wire.Zxid;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Files that lead to a point, wherever they came from.
 *
 * @param point to stop at in these files; null for their end
 * @param epoch the highest that a backup knows its cluster to have reached; 0 for a node's own files
 * @param manifest set if they came from an archive
 */
public record Opened(
        Source source,
        @Nullable StopPoint point,
        long epoch,
        @Nullable Manifest manifest) {
    public DataTree tree(Reading reading) throws IOException {
        DataTree tree = reading.tree(source, point);
        if (manifest != null
                && Zxid.hex(tree.lastZxid()).equals(manifest.zxid())
                && tree.digest() != manifest.digest()) {
            throw CliException.failed(
                    source.path() + " is not a sound Quorate backup: its tree does not match its digest");
        }
        return tree;
    }
}
