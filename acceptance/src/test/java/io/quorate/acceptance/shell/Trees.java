package io.quorate.acceptance.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/** Builds and reads subtrees through Apache's client. */
final class Trees {
    private Trees() {}

    /** A log that has had twenty entries, and keeps the last five. */
    static void log(ZooKeeper client, String path) throws KeeperException, InterruptedException {
        client.create(path, null, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        for (int entry = 0; entry < 20; entry++) {
            String name = next(client, path);
            if (entry < 15) {
                client.delete(path + "/" + name, -1);
            }
        }
    }

    /** Creates a sequential child, and returns its name. */
    static String next(ZooKeeper client, String parent) throws KeeperException, InterruptedException {
        return client.create(parent + "/log-", new byte[1], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_SEQUENTIAL)
                .substring(parent.length() + 1);
    }

    /** Each child has a kilobyte. */
    static void fill(ZooKeeper client, String parent, int children) throws KeeperException, InterruptedException {
        List<Op> ops = new ArrayList<>();
        for (int child = 1; child <= children; child++) {
            ops.add(Op.create(
                    parent + "/log-",
                    Arrays.copyOf(("entry " + child).getBytes(UTF_8), 1000),
                    Ids.OPEN_ACL_UNSAFE,
                    CreateMode.PERSISTENT_SEQUENTIAL));
            if (ops.size() == 500 || child == children) {
                client.multi(ops);
                ops.clear();
            }
        }
    }

    /** By the path below the top: each lasting znode's data, ACL and counter. */
    static Map<String, String> contents(ZooKeeper client, String top) throws KeeperException, InterruptedException {
        client.sync("/");
        Map<String, String> contents = new TreeMap<>();
        read(client, top, "", contents);
        return contents;
    }

    private static void read(ZooKeeper client, String top, String below, Map<String, String> into)
            throws KeeperException, InterruptedException {
        Stat stat = new Stat();
        byte[] data = client.getData(top + below, false, stat);
        if (stat.getEphemeralOwner() == 0) {
            into.put(
                    below,
                    Arrays.hashCode(data) + " " + client.getACL(top + below, null) + " counter "
                            + (stat.getCversion() + stat.getNumChildren()) / 2);
            for (String child : client.getChildren(top + below, false)) {
                read(client, top, below + "/" + child, into);
            }
        }
    }
}
