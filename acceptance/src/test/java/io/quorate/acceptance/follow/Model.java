package io.quorate.acceptance.follow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Unchecked;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/** One client's random writes under {@code /m}, and the tree that each must have left, worked out without any server's files. */
final class Model implements AutoCloseable {
    private static final String ROOT = "/m";

    private final NavigableMap<Long, Map<String, String>> trees = new ConcurrentSkipListMap<>();
    private final ZooKeeper client;
    private final Random random;
    private final Thread thread = new Thread(this::write, "model");
    private volatile boolean stopping;
    private volatile Throwable failure;

    Model(ZooKeeper client, long seed) throws KeeperException, InterruptedException {
        this.client = client;
        random = new Random(seed);
        Clients.create(client, ROOT, "0");
        trees.put(client.exists(ROOT, false).getMzxid(), Map.of(ROOT, "0"));
        thread.start();
    }

    private void write() {
        try {
            for (int version = 0; !stopping; version++) {
                writeOnce(version);
                Thread.sleep(5);
            }
        } catch (KeeperException | InterruptedException e) {
            failure = e;
        }
    }

    /** The root's version makes the write take effect once however often it is sent, and its stat then tells the zxid. */
    private void writeOnce(int version) throws KeeperException, InterruptedException {
        Map<String, String> tree = new TreeMap<>(trees.lastEntry().getValue());
        String path = ROOT + "/n" + random.nextInt(30);
        String data = Long.toHexString(random.nextLong());
        Op change;
        if (tree.put(path, data) == null) {
            change = Op.create(path, data.getBytes(UTF_8), ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        } else if (random.nextBoolean()) {
            change = Op.setData(path, data.getBytes(UTF_8), -1);
        } else {
            change = Op.delete(path, -1);
            tree.remove(path);
        }
        tree.put(ROOT, Integer.toString(version + 1));
        while (true) {
            try {
                try {
                    client.multi(List.of(Op.setData(ROOT, tree.get(ROOT).getBytes(UTF_8), version), change));
                } catch (KeeperException.BadVersionException doneBefore) {
                    client.sync(ROOT);
                }
                trees.put(client.exists(ROOT, false).getMzxid(), tree);
                return;
            } catch (KeeperException.ConnectionLossException e) {
                Thread.sleep(50);
            }
        }
    }

    Model awaitWrites(int more) {
        int wanted = trees.size() + more;
        Patience.await(more + " more writes").until(() -> failure != null || trees.size() >= wanted);
        assertThat(failure).isNull();
        return this;
    }

    long session() {
        return client.getSessionId();
    }

    /** From the zxid of each write to the data of each znode after it. */
    NavigableMap<Long, Map<String, String>> trees() {
        return trees;
    }

    /** From the output of {@code inspect tree PATH /m --json}. */
    static Map<String, String> treeIn(Cli.Result result) throws IOException {
        Map<String, String> tree = new TreeMap<>();
        for (JsonNode line : result.assertExit(0).jsonLines()) {
            tree.put(line.get("path").asText(), new String(line.get("data").binaryValue(), UTF_8));
        }
        return tree;
    }

    static Map<String, String> treeSeenBy(ZooKeeper reader) throws KeeperException, InterruptedException {
        Map<String, String> tree = new TreeMap<>(Map.of(ROOT, Clients.read(reader, ROOT)));
        for (String child : reader.getChildren(ROOT, false)) {
            tree.put(ROOT + "/" + child, Clients.read(reader, ROOT + "/" + child));
        }
        return tree;
    }

    @Override
    public void close() {
        stopping = true;
        Unchecked.run(() -> thread.join(Patience.LIMIT.toMillis()));
        thread.interrupt();
    }
}
