package io.quorate.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.cli.cluster.Background;
import io.quorate.cli.context.ClientSession;
import io.quorate.cli.context.Target;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/** Writers that use Apache's client, each on its own session and thread, and remember what was acknowledged. */
final class Traffic implements AutoCloseable {
    private static final String PARENT = "/demo";
    private static final int PAUSE_MILLIS = 4;
    private static final int READS_IN_FLIGHT = 500;

    private final Target target;
    private final List<Future<?>> writers = new ArrayList<>();
    private final Queue<String> acknowledged = new ConcurrentLinkedQueue<>();
    private final AtomicInteger sessionsExpired = new AtomicInteger();
    private volatile boolean stopping;
    private long lastAcknowledgedNanos;
    private long longestStallNanos;

    Traffic(Target target) {
        this.target = target;
    }

    void start(int clients) throws IOException, InterruptedException, KeeperException {
        for (int i = 0; i < clients; i++) {
            ClientSession session = ClientSession.open(target);
            if (i == 0) {
                session.client().create(PARENT, new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
            }
            String prefix = PARENT + "/client" + i + "-";
            writers.add(Background.start(() -> write(session, prefix)));
        }
    }

    private long write(ClientSession session, String prefix) throws InterruptedException, KeeperException {
        long count = 0;
        try (session) {
            // The last write must be acknowledged too, which shows that the session is alive at the end.
            for (boolean answered = false; !stopping || !answered; Thread.sleep(PAUSE_MILLIS)) {
                answered = create(session.client(), prefix + count++);
            }
        } catch (KeeperException.SessionExpiredException e) {
            sessionsExpired.incrementAndGet();
        }
        return count;
    }

    private boolean create(ZooKeeper client, String path) throws InterruptedException, KeeperException {
        try {
            client.create(path, path.getBytes(UTF_8), ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
            acknowledge(path);
            return true;
        } catch (KeeperException.ConnectionLossException unknownOutcome) {
            return false;
        }
    }

    private synchronized void acknowledge(String path) {
        long now = System.nanoTime();
        if (!acknowledged.isEmpty()) {
            longestStallNanos = Math.max(longestStallNanos, now - lastAcknowledgedNanos);
        }
        lastAcknowledgedNanos = now;
        acknowledged.add(path);
    }

    /** Lets each writer finish, and reports its failure if it had one. */
    void finish() throws IOException, InterruptedException {
        stopping = true;
        for (Future<?> writer : writers) {
            Background.await(writer, Duration.ofMinutes(1));
        }
    }

    Collection<String> acknowledged() {
        return acknowledged;
    }

    int sessionsExpired() {
        return sessionsExpired.get();
    }

    /** The longest time in which no client had a write acknowledged. */
    synchronized Duration longestStall() {
        return Duration.ofNanos(longestStallNanos);
    }

    /** Those of the paths that a server does not hold with their own name as their data. */
    static Set<String> missing(ZooKeeper server, Collection<String> paths)
            throws InterruptedException, KeeperException {
        server.sync("/");
        Set<String> found = ConcurrentHashMap.newKeySet();
        Semaphore window = new Semaphore(READS_IN_FLIGHT);
        for (String path : paths) {
            window.acquire();
            server.getData(
                    path,
                    false,
                    (code, read, context, data, stat) -> {
                        if (Arrays.equals(data, path.getBytes(UTF_8))) {
                            found.add(path);
                        }
                        window.release();
                    },
                    null);
        }
        window.acquire(READS_IN_FLIGHT);
        Set<String> missing = new HashSet<>(paths);
        missing.removeAll(found);
        return missing;
    }

    @Override
    public void close() {
        writers.forEach(writer -> writer.cancel(true));
    }
}
