package io.quorate.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.txn.NodeKind;
import io.quorate.txn.Slice;
import io.quorate.txn.ZnodePath;
import org.junit.jupiter.api.Test;

class BranchTest {
    /** That is hash order, so the children that remain stay as crowded as they were, however few they are. */
    @Test
    void removingChildrenInTheOrderOfTheirListingRebuildsOnlyNowAndThen() {
        Hierarchy hierarchy = new Hierarchy(leaf(""), 1);
        Branch parent = hierarchy.open(ZnodePath.ROOT);
        for (int i = 0; i < 20_000; i++) {
            hierarchy.add(leaf("n" + i));
        }

        int rebuilds = 0;
        for (Object child : parent.children()) {
            Page before = parent.pageAt(0);
            hierarchy.remove(child);
            rebuilds += parent.pageAt(0) == before ? 0 : 1;
        }

        assertThat(parent.size()).isZero();
        assertThat(rebuilds).isBetween(1, 10);
    }

    private static byte[] leaf(String name) {
        StoredStat stat = new StoredStat();
        stat.setCreated(1, 1, NodeKind.PERSISTENT, 0);
        return Packed.create(Slice.of(name.getBytes(UTF_8)), Slice.EMPTY, stat, 0, 0);
    }
}
