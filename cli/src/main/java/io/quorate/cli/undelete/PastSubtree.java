package io.quorate.cli.undelete;

import io.quorate.cli.znode.ZnodePaths;
import io.quorate.cli.znode.copy.CopiedZnode;
import io.quorate.cli.znode.copy.Subtree;
import io.quorate.tree.AccessList;
import io.quorate.tree.DataTree;
import io.quorate.tree.TreeWalk;
import io.quorate.tree.Znode;
import io.quorate.txn.NodeKind;
import io.quorate.txn.ZnodePath;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.jspecify.annotations.Nullable;

/** A subtree as it once was, under the paths that a client with this chroot uses. */
final class PastSubtree {
    interface Visitor {
        void visit(String path, int depth, Znode node) throws InterruptedException, KeeperException;
    }

    private final DataTree tree;
    private final String chroot;
    private final String top;
    private final IdentityHashMap<AccessList, List<ACL>> acls = new IdentityHashMap<>();

    /** The chroot is a slash if there is none. */
    PastSubtree(DataTree tree, String chroot, String top) {
        this.tree = tree;
        this.chroot = chroot;
        this.top = top;
    }

    static ZnodePath stored(String chroot, String path) {
        return ZnodePath.of(ZnodePaths.move(path, ZnodePaths.ROOT, chroot));
    }

    String top() {
        return top;
    }

    long zxid() {
        return tree.lastZxid();
    }

    @Nullable
    Znode find(String path) {
        return tree.find(stored(chroot, path));
    }

    /** Parents first, and siblings by name, so that a queue returns in its order. The server's own znodes are left out. */
    void walk(Visitor visitor) throws InterruptedException, KeeperException {
        for (TreeWalk walk = tree.walk(stored(chroot, top), TreeWalk.Order.BY_NAME); walk.next(); ) {
            ZnodePath path = walk.path();
            if (!path.equals(ZnodePath.SYSTEM) && !path.isBelow(ZnodePath.SYSTEM)) {
                visitor.visit(ZnodePaths.move(path.toString(), chroot, ZnodePaths.ROOT), walk.depth(), walk.node());
            }
        }
    }

    /** Whether some znode's children last changed by a delete, and that before this zxid. */
    boolean showsDeleteBefore(long zxid) {
        // For each znode on the way down, the pzxid that no child's creation has explained yet, or 0.
        List<Long> unexplained = new ArrayList<>();
        for (TreeWalk walk = tree.walk(stored(chroot, top), TreeWalk.Order.ANY); walk.next(); ) {
            while (unexplained.size() > walk.depth()) {
                if (unexplained.remove(unexplained.size() - 1) != 0) {
                    return true;
                }
            }
            Znode node = walk.node();
            if (walk.depth() > 0 && unexplained.get(walk.depth() - 1) == node.czxid()) {
                unexplained.set(walk.depth() - 1, 0L);
            }
            unexplained.add(node.pzxid() > node.czxid() && node.pzxid() < zxid ? node.pzxid() : 0);
        }
        return unexplained.stream().anyMatch(pzxid -> pzxid != 0);
    }

    /** All but the ephemerals, after these parents of the top. */
    Subtree below(List<String> parents) {
        return sink -> {
            for (String parent : parents) {
                sink.accept(copy(parent, Objects.requireNonNull(find(parent))));
            }
            walk((path, depth, node) -> {
                if (node.kind() != NodeKind.EPHEMERAL) {
                    sink.accept(copy(path, node));
                }
            });
        };
    }

    static int counter(Znode node) {
        return CopiedZnode.counterOf(node.cversion(), node.childCount());
    }

    private CopiedZnode copy(String path, Znode node) {
        List<ACL> acl = acls.computeIfAbsent(
                node.acl(),
                list -> list.entries().stream()
                        .map(entry -> new ACL(
                                entry.perms(),
                                new Id(
                                        entry.identity().scheme(),
                                        entry.identity().id())))
                        .toList());
        return new CopiedZnode(path, node.data().toByteArray(), acl, node.kind(), node.ttlMillis(), counter(node));
    }
}
