package io.quorate.acceptance.node;

import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;

/** An application on Apache's client. It prints each write that is acknowledged, and dies if its session does. */
final class Billing {
    private Billing() {}

    public static void main(String[] arguments) throws Exception {
        ZooKeeper client = new ZooKeeper(arguments[0], 30_000, event -> {});
        while (true) {
            try {
                System.out.println(client.create(
                        "/billing/invoice-", new byte[32], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_SEQUENTIAL));
            } catch (KeeperException.ConnectionLossException e) {
                System.out.println("Its node has gone.");
            }
            Thread.sleep(100);
        }
    }
}
