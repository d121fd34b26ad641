package io.quorate.tree;

import static java.util.Objects.requireNonNull;

import io.quorate.txn.ZnodePath;
import io.quorate.wire.WireWriter;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Visits a subtree depth first, parents before children, without recursion. The tree must not change meanwhile. */
public final class TreeWalk {
    /** The order of siblings. */
    public enum Order {
        ANY,
        BY_NAME
    }

    /** A branch whose children are being visited. */
    private static final class Level {
        private final Branch branch;
        private final int pathLength;
        private @Nullable Object[] batch = {};
        private int slot;
        private int nextPage;

        Level(Branch branch, int pathLength, Order order) {
            this.branch = branch;
            this.pathLength = pathLength;
            if (order == Order.BY_NAME) {
                Object[] sorted = branch.children();
                Arrays.sort(sorted, Comparator.comparing(Branch::packed, Packed::compareNames));
                batch = sorted;
                nextPage = Integer.MAX_VALUE;
            }
        }

        @Nullable
        Object nextChild() {
            while (true) {
                while (slot < batch.length) {
                    Object child = batch[slot++];
                    if (child != null) {
                        return child;
                    }
                }
                Page page = branch.pageAt(nextPage);
                if (page == null) {
                    return null;
                }
                nextPage += branch.span(page);
                batch = page.children;
                slot = 0;
            }
        }
    }

    private final @Nullable AccessList[] acls;
    private final Order order;
    private final ArrayDeque<Level> levels = new ArrayDeque<>();
    private final WireWriter path = new WireWriter();
    private @Nullable Object current;
    private boolean started;

    TreeWalk(ZnodePath top, @Nullable Object found, @Nullable AccessList[] acls, Order order) {
        this.acls = acls;
        this.order = order;
        this.current = found;
        path.writeRaw(top.array(), top.offset(), top.isRoot() ? 0 : top.length());
    }

    /** Moves to the next znode; the first call moves to the top one. False once there is none. */
    public boolean next() {
        if (!started) {
            started = true;
            return current != null;
        }
        if (current instanceof Branch branch) {
            levels.push(new Level(branch, path.size(), order));
        }
        for (Level level = levels.peek(); level != null; level = levels.peek()) {
            current = level.nextChild();
            if (current != null) {
                byte[] packed = Branch.packed(current);
                path.truncate(level.pathLength);
                path.writeByte('/').writeRaw(packed, Packed.nameOffset(packed), Packed.nameLength(packed));
                return true;
            }
            levels.pop();
        }
        return false;
    }

    /** Good until the next move. */
    public ZnodePath path() {
        return path.size() == 0 ? ZnodePath.ROOT : new ZnodePath(path.array(), 0, path.size());
    }

    public Znode node() {
        return new Znode(requireNonNull(current), requireNonNull(acls[Packed.aclId(packed())]));
    }

    /** How far the znode is below the top one. */
    public int depth() {
        return levels.size();
    }

    byte[] packed() {
        return Branch.packed(requireNonNull(current));
    }
}
