package io.quorate.cli.backup;

import io.quorate.cli.inspect.diff.TreeDiff;
import io.quorate.cli.output.Progress;
import io.quorate.cli.store.Scratch;
import io.quorate.storage.disk.DataFile;
import io.quorate.tree.DataTree;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/**
 * Compares Quorate replicas whole. Each hands over an image of its tree; those taken earlier are brought up to the zxid
 * of the last, each with its own node's log. No node waits for another.
 */
final class ImageComparison {
    /** One of the distinct trees, and the nodes that have it. */
    private record Variant(DataTree tree, List<Long> nodes) {}

    private ImageComparison() {}

    /** {@code replicas} has the members that cannot take part, and gets the rest. */
    static Agreement run(
            List<AgentOrigin> origins,
            List<Agreement.Replica> replicas,
            Majority majority,
            int limit,
            Progress progress)
            throws IOException {
        try (Scratch scratch = Scratch.create()) {
            List<DataFile> images = new ArrayList<>();
            for (AgentOrigin origin : origins) {
                progress.label("copying from " + origin.name());
                images.add(origin.saveImage(Files.createDirectory(scratch.path().resolve("node" + origin.id()))));
            }
            long zxid = images.stream().mapToLong(DataFile::zxid).max().orElseThrow();
            List<Variant> variants = new ArrayList<>();
            for (int index = 0; index < origins.size(); index++) {
                AgentOrigin origin = origins.get(index);
                progress.label("comparing " + origin.name());
                try {
                    variantOf(treeAt(zxid, images.get(index), origin), variants)
                            .nodes
                            .add(origin.id());
                } catch (BrokenHistoryException e) {
                    replicas.add(Agreement.Replica.skipped(origin.id(), String.valueOf(e.getMessage())));
                }
            }
            List<List<Long>> groups = variants.stream().map(Variant::nodes).toList();
            Variant reference = variants.get(groups.indexOf(majority.reference(groups)));
            variants.forEach(variant -> measure(variant, reference, limit, replicas));
            return Agreement.of(Zxid.hex(zxid), reference.nodes, majority, reference.tree.nodeCount(), 0, replicas);
        }
    }

    private static Variant variantOf(DataTree tree, List<Variant> known) {
        for (Variant variant : known) {
            if (TreeDiff.of(variant.tree, tree, 0).same()) {
                return variant;
            }
        }
        Variant added = new Variant(tree, new ArrayList<>());
        known.add(added);
        return added;
    }

    private static void measure(Variant variant, Variant reference, int limit, List<Agreement.Replica> replicas) {
        TreeDiff diff = variant.nodes.equals(reference.nodes)
                ? new TreeDiff(0, List.of(), 0)
                : TreeDiff.of(reference.tree, variant.tree, limit);
        for (long id : variant.nodes) {
            List<Agreement.Difference> differences = diff.paths().stream()
                    .map(path -> new Agreement.Difference(
                            path.path(), path.describe("node " + reference.nodes.get(0), "node " + id)))
                    .toList();
            replicas.add(new Agreement.Replica(id, null, diff.pathCount(), diff.sessionCount(), differences));
        }
    }

    private static DataTree treeAt(long zxid, DataFile image, Origin origin) throws IOException {
        // Counter 0 is no transaction: it is the end of the epoch before, under another name.
        return origin.copyLogAndReplay(image, Zxid.counter(zxid) == 0 ? image.zxid() : zxid)
                .tree();
    }
}
