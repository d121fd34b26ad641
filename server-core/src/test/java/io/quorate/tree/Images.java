package io.quorate.tree;

import io.quorate.txn.ZnodePath;
import io.quorate.wire.WireWriter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Trees as bytes and as text, to compare. */
final class Images {
    private Images() {}

    static byte[] bytesOf(TreeImage image, int budgetBytes) {
        WireWriter out = new WireWriter();
        boolean finished = false;
        while (!finished) {
            finished = image.writeSome(out, budgetBytes);
        }
        return out.toByteArray();
    }

    static byte[] bytesOf(DataTree tree) {
        try (TreeImage image = tree.freeze()) {
            return bytesOf(image, 1 << 16);
        }
    }

    /** Loads with a seed of its own, as another server would. */
    static DataTree load(byte[] image, int chunkBytes, long zxid, long fuzzyUntilZxid) {
        TreeLoader loader = new TreeLoader(new TreeSettings(true, false, 42));
        for (int at = 0; at < image.length && !loader.done(); ) {
            at = loader.feed(image, at, Math.min(image.length, at + chunkBytes));
        }
        return loader.finish(zxid, fuzzyUntilZxid);
    }

    static List<String> describe(DataTree tree) {
        TreeWalk walk = tree.walk(ZnodePath.ROOT, TreeWalk.Order.BY_NAME);
        List<String> lines = new ArrayList<>();
        while (walk.next()) {
            Znode node = walk.node();
            WireWriter reply = new WireWriter();
            node.writeData(reply);
            node.writeStat(reply);
            lines.add(walk.path() + " " + node.kind() + " " + node.descendantCount() + " "
                    + node.acl().entries() + " " + HexFormat.of().formatHex(reply.toByteArray()));
        }
        return lines;
    }
}
