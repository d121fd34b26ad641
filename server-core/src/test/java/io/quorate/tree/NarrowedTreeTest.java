package io.quorate.tree;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.primary.RandomWrites;
import io.quorate.primary.Standalone;
import io.quorate.primary.Write;
import io.quorate.txn.Txn;
import io.quorate.txn.ZnodePath;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NarrowedTreeTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void itHasTheSubtreeAndTheCountersAboveItAndNothingElse(long seed) {
        Standalone server = new Standalone(new DataTree(TreeSettings.defaults()), Standalone.EVERYTHING_ON);
        RandomWrites writes = new RandomWrites(seed);
        Map<ZnodePath, DataTree> parts = new HashMap<>();
        for (int count = 0; count < 1000; count++) {
            Txn txn = server.propose(count == 0 ? Write.openSession(Standalone.TIMEOUT_MILLIS) : writes.next(server));
            server.commit();
            parts.values().forEach(part -> part.apply(txn, TreeListener.NONE));
            if (count % 50 == 0) {
                parts.forEach((top, part) -> compare(server.tree, part, top));
                List<ZnodePath> paths = clientsPaths(server.tree);
                if (!paths.isEmpty()) {
                    parts.computeIfAbsent(paths.get(count / 50 % paths.size()), top -> load(server.tree, top));
                }
            }
        }
        assertThat(parts).hasSizeGreaterThan(2);
        assertThat(parts.values()).anyMatch(part -> part.nodeCount() < server.tree.nodeCount());
    }

    private static DataTree load(DataTree whole, ZnodePath top) {
        TreeLoader loader = new TreeLoader(TreeSettings.defaults().narrowedTo(top));
        byte[] image = Images.bytesOf(whole);
        loader.feed(image, 0, image.length);
        return loader.finish(whole.lastZxid(), 0);
    }

    private static void compare(DataTree whole, DataTree part, ZnodePath top) {
        List<ZnodePath> wanted = clientsPaths(whole).stream()
                .filter(path -> path.equals(top) || path.isBelow(top) || top.isBelow(path))
                .toList();
        assertThat(clientsPaths(part)).isEqualTo(wanted);
        wanted.forEach(path -> assertThat(describe(part.find(path))).isEqualTo(describe(whole.find(path))));
        assertThat(part.alarms()).isZero();
    }

    private static List<Object> describe(Znode node) {
        return List.of(
                node.kind(),
                node.ttlMillis(),
                node.acl().entries(),
                node.mzxid(),
                node.pzxid(),
                node.dataLength(),
                node.cversion() + node.childCount());
    }

    private static List<ZnodePath> clientsPaths(DataTree tree) {
        List<ZnodePath> paths = new ArrayList<>();
        for (TreeWalk walk = tree.walk(ZnodePath.ROOT, TreeWalk.Order.BY_NAME); walk.next(); ) {
            if (walk.depth() > 0 && !walk.path().toString().startsWith("/zookeeper")) {
                paths.add(walk.path().copy());
            }
        }
        return paths;
    }
}
