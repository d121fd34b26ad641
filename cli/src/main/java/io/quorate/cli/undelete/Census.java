package io.quorate.cli.undelete;

import io.quorate.cli.znode.Pipeline;
import io.quorate.cli.znode.ZnodePaths;
import io.quorate.cli.znode.copy.CopiedZnode;
import io.quorate.tree.Znode;
import io.quorate.txn.NodeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/** Which znodes of a past subtree the live cluster lacks. It asks nothing about those whose parents are missing. */
final class Census {
    private static final int IN_FLIGHT = 512;
    private static final int EXAMPLES = 5;

    /** A znode on the way down, of which the answer may still be to come. */
    private static final class Ancestor {
        boolean missing;
    }

    private final ZooKeeper client;
    private final Pipeline pipeline = new Pipeline();
    private final List<Ancestor> ancestors = new ArrayList<>();

    /** From the outermost that is missing or has lost its counter, down to the top's own parent. */
    final List<String> parents = new ArrayList<>();

    final List<String> examples = new ArrayList<>();
    long missingParents;
    long missing;
    long missingBytes;
    long present;

    /** Those that are present, but have been deleted and created again. */
    long recreated;

    long ephemerals;

    private Census(ZooKeeper client) {
        this.client = client;
    }

    static Census of(PastSubtree past, ZooKeeper client) throws InterruptedException, KeeperException {
        Census census = new Census(client);
        census.askAboutParents(past, ZnodePaths.parent(past.top()));
        past.walk(census::ask);
        census.pipeline.drainTo(0);
        return census;
    }

    private void askAboutParents(PastSubtree past, String path) throws InterruptedException, KeeperException {
        if (path.equals(ZnodePaths.ROOT)) {
            return;
        }
        askAboutParents(past, ZnodePaths.parent(path));
        boolean behind = false;
        try {
            Stat stat = client.exists(path, false);
            missingParents += stat == null ? 1 : 0;
            behind = stat == null
                    || CopiedZnode.counterOf(stat.getCversion(), stat.getNumChildren())
                            < PastSubtree.counter(Objects.requireNonNull(past.find(path)));
        } catch (KeeperException.NoAuthException hidden) {
            // It exists, and its counter cannot be seen.
        }
        if (behind || !parents.isEmpty()) {
            parents.add(path);
        }
    }

    private void ask(String path, int depth, Znode node) throws InterruptedException, KeeperException {
        if (node.kind() == NodeKind.EPHEMERAL) {
            ephemerals++;
            return;
        }
        ancestors.subList(depth, ancestors.size()).clear();
        boolean orphaned = ancestors.stream().anyMatch(ancestor -> ancestor.missing);
        Ancestor self = new Ancestor();
        ancestors.add(self);
        if (orphaned) {
            noteMissing(path, node);
            return;
        }
        pipeline.send(reply -> client.exists(
                path,
                false,
                (rc, p, context, stat) -> reply.arrived(rc, code -> {
                    if (code == Code.NONODE) {
                        self.missing = true;
                        noteMissing(path, node);
                    } else if (code == Code.OK || code == Code.NOAUTH) {
                        present++;
                        recreated += code == Code.OK && stat.getCzxid() != node.czxid() ? 1 : 0;
                    } else {
                        throw KeeperException.create(code, path);
                    }
                }),
                null));
        pipeline.drainTo(depth == 0 ? 0 : IN_FLIGHT);
    }

    private void noteMissing(String path, Znode node) {
        missing++;
        missingBytes += node.dataLength();
        if (examples.size() < EXAMPLES) {
            examples.add(path);
        }
    }
}
