package io.quorate.cli.znode.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.cli.output.CliException;
import io.quorate.cli.znode.ZnodePaths;
import java.util.ArrayList;
import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.Quotas;
import org.apache.zookeeper.StatsTrack;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.jspecify.annotations.Nullable;

/** Quotas, which are znodes of agreed names below {@code /zookeeper/quota}. */
final class QuotaStore {
    static final long UNSET = -1;

    private final ZooKeeper client;

    QuotaStore(ZooKeeper client) {
        this.client = client;
    }

    @Nullable
    StatsTrack limits(String path) throws KeeperException, InterruptedException {
        return path.equals(ZnodePaths.ROOT) ? null : read(Quotas.limitPath(path));
    }

    @Nullable
    StatsTrack usage(String path) throws KeeperException, InterruptedException {
        return read(Quotas.statPath(path));
    }

    /** The paths at or below {@code root} that have a quota. */
    List<String> paths(String root) throws KeeperException, InterruptedException {
        List<String> paths = new ArrayList<>();
        List<String> names;
        try {
            names = client.getChildren(
                    root.equals(ZnodePaths.ROOT) ? Quotas.quotaZookeeper : Quotas.quotaPath(root), false);
        } catch (KeeperException.NoNodeException e) {
            return paths;
        }
        for (String name : names.stream().sorted().toList()) {
            if (name.equals(Quotas.limitNode)) {
                paths.add(root);
            } else if (!name.equals(Quotas.statNode)) {
                paths.addAll(paths(ZnodePaths.child(root, name)));
            }
        }
        return paths;
    }

    /** Only the nearest quota is enforced, so one inside another would silently exempt its subtree. */
    void refuseNesting(String path) throws KeeperException, InterruptedException {
        List<String> others = paths(path);
        for (String above = path; !above.equals(ZnodePaths.ROOT); above = ZnodePaths.parent(above)) {
            if (limits(above) != null) {
                others.add(above);
            }
        }
        others.removeIf(path::equals);
        if (!others.isEmpty()) {
            throw CliException.refused(others.get(0) + " has a quota, and quotas do not nest. Nothing was changed.");
        }
    }

    void write(String path, StatsTrack limits) throws KeeperException, InterruptedException {
        String limitPath = Quotas.limitPath(path);
        if (client.exists(limitPath, false) != null) {
            client.setData(limitPath, limits.getStatsBytes(), -1);
            return;
        }
        Parents.create(client, limitPath, Ids.OPEN_ACL_UNSAFE);
        StatsTrack nothing = new StatsTrack();
        nothing.setCount(0);
        nothing.setBytes(0);
        client.multi(List.of(
                Op.create(limitPath, limits.getStatsBytes(), Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT),
                Op.create(Quotas.statPath(path), nothing.getStatsBytes(), Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT)));
    }

    void remove(String path) throws KeeperException, InterruptedException {
        client.delete(Quotas.limitPath(path), -1);
        deleteIfEmpty(Quotas.statPath(path));
        for (String above = path; !above.equals(ZnodePaths.ROOT); above = ZnodePaths.parent(above)) {
            deleteIfEmpty(Quotas.quotaPath(above));
        }
    }

    private void deleteIfEmpty(String znode) throws KeeperException, InterruptedException {
        try {
            client.delete(znode, -1);
        } catch (KeeperException.NoNodeException | KeeperException.NotEmptyException e) {
            // Gone already, or another quota still needs it.
        }
    }

    private @Nullable StatsTrack read(String znode) throws KeeperException, InterruptedException {
        try {
            byte[] data = client.getData(znode, false, null);
            return new StatsTrack(data == null ? "" : new String(data, UTF_8));
        } catch (KeeperException.NoNodeException e) {
            return null;
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw CliException.failed(znode + " does not hold count=N,bytes=N");
        }
    }
}
