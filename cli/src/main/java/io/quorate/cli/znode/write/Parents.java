package io.quorate.cli.znode.write;

import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;

/** Creates the parents that a path lacks. */
final class Parents {
    private Parents() {}

    static void create(ZooKeeper client, String path, List<ACL> acl) throws KeeperException, InterruptedException {
        for (int slash = path.indexOf('/', 1); slash > 0; slash = path.indexOf('/', slash + 1)) {
            String parent = path.substring(0, slash);
            try {
                if (client.exists(parent, false) == null) {
                    client.create(parent, new byte[0], acl, CreateMode.PERSISTENT);
                }
            } catch (KeeperException.NodeExistsException e) {
                // Someone else has just made it.
            }
        }
    }
}
