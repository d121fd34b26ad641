package io.quorate.cli.znode.copy;

import io.quorate.cli.znode.Pipeline;
import io.quorate.cli.znode.ZnodePaths;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;

/** What a copy asks of its target before and after it writes. */
public final class Lookups {
    private Lookups() {}

    /** A znode that an ACL hides exists too. */
    static boolean exists(ZooKeeper client, String path) throws InterruptedException, KeeperException {
        try {
            return client.exists(path, false) != null;
        } catch (KeeperException.NoAuthException hidden) {
            return true;
        }
    }

    /** Returns once the session's node has all that was committed before, whatever connections are lost meanwhile. */
    public static void sync(ZooKeeper client) throws InterruptedException, KeeperException {
        Pipeline pipeline = new Pipeline();
        pipeline.send(reply -> client.sync(
                ZnodePaths.ROOT,
                (rc, path, context) -> reply.arrived(rc, code -> Pipeline.requireOk(code, ZnodePaths.ROOT)),
                null));
        pipeline.drainTo(0);
    }
}
