package io.quorate.acceptance.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;

/** Creates znodes in the background, a few in flight and at a gentle pace, and remembers which were acknowledged. */
public final class Writer implements AutoCloseable {
    private static final int IN_FLIGHT = 4;
    private static final int AWAITED_PAUSE_MILLIS = 2;

    /** Enough to have writes in flight at every fault, and few enough to leave the cores to the servers. */
    private static final int PAUSE_MILLIS = 25;

    private final String connectString;
    private final Duration sessionTimeout;
    private final String parent = "/writer-" + UUID.randomUUID();
    private final Queue<String> acknowledged = new ConcurrentLinkedQueue<>();
    private final AtomicInteger failures = new AtomicInteger();
    private final AtomicInteger disconnections = new AtomicInteger();
    private final AtomicInteger expiries = new AtomicInteger();
    private final AtomicLong lastAckNanos = new AtomicLong();
    private final AtomicLong longestStallNanos = new AtomicLong();
    private final Semaphore window = new Semaphore(IN_FLIGHT);
    private final Thread thread = new Thread(() -> Unchecked.run(this::write), "writer");
    private volatile ZooKeeper client;
    private volatile boolean stopping;
    private volatile int awaited;
    private volatile long pauseMillis = PAUSE_MILLIS;

    public Writer(String connectString, Duration sessionTimeout) {
        this.sessionTimeout = sessionTimeout;
        this.connectString = connectString;
        connect();
        Unchecked.run(() -> Clients.create(client, parent, ""));
        lastAckNanos.set(System.nanoTime());
        thread.setDaemon(true);
        thread.start();
    }

    private void connect() {
        client = Clients.connect(connectString, sessionTimeout, this::onEvent);
    }

    private void onEvent(WatchedEvent event) {
        if (event.getState() == KeeperState.Disconnected) {
            disconnections.incrementAndGet();
        } else if (event.getState() == KeeperState.Expired) {
            expiries.incrementAndGet();
        }
    }

    private void write() throws InterruptedException {
        for (int n = 0; !stopping; n++) {
            if (!client.getState().isAlive()) {
                connect();
            }
            if (window.tryAcquire(100, TimeUnit.MILLISECONDS)) {
                String name = Integer.toString(n);
                client.create(
                        parent + "/" + name,
                        new byte[32],
                        Ids.OPEN_ACL_UNSAFE,
                        CreateMode.PERSISTENT,
                        (code, path, context, created) -> answered(name, Code.get(code)),
                        null);
                Thread.sleep(acknowledged() < awaited ? AWAITED_PAUSE_MILLIS : pauseMillis);
            }
        }
    }

    private void answered(String name, Code code) {
        if (code == Code.OK) {
            long now = System.nanoTime();
            longestStallNanos.accumulateAndGet(now - lastAckNanos.getAndSet(now), Math::max);
            acknowledged.add(name);
        } else {
            failures.incrementAndGet();
        }
        window.release();
    }

    /** Sets the time from one write to the next. */
    public Writer pausing(Duration pause) {
        pauseMillis = pause.toMillis();
        return this;
    }

    /** Waits until that many more writes have been acknowledged. */
    public Writer awaitWrites(int more) {
        int goal = acknowledged() + more;
        awaited = goal;
        Patience.await(more + " more acknowledged writes").until(this::acknowledged, count -> count >= goal);
        return this;
    }

    public int acknowledged() {
        return acknowledged.size();
    }

    /** Writes that ended in an error, a lost connection included. */
    public int failures() {
        return failures.get();
    }

    public int disconnections() {
        return disconnections.get();
    }

    public int expiries() {
        return expiries.get();
    }

    public Duration longestStall() {
        return Duration.ofNanos(longestStallNanos.get());
    }

    /** The paths acknowledged so far that this node does not have, even after a sync. */
    public List<String> lostOn(Node node) {
        return lostAt(node.address());
    }

    /** The same for the server at this address. */
    public List<String> lostAt(String address) {
        List<String> expected = List.copyOf(acknowledged);
        ZooKeeper reader = Clients.connect(address);
        try {
            Set<String> found = Unchecked.get(() -> {
                reader.sync(parent);
                return reader.exists(parent, false) == null
                        ? Set.of()
                        : new HashSet<>(reader.getChildren(parent, false));
            });
            return expected.stream()
                    .filter(name -> !found.contains(name))
                    .map(name -> parent + "/" + name)
                    .toList();
        } finally {
            Clients.abandon(reader);
        }
    }

    /** Stops writing, and checks that each node that is awake has every acknowledged write. */
    public void assertNothingLost(Ensemble ensemble) {
        stop();
        assertThat(acknowledged).as("acknowledged writes").isNotEmpty();
        assertThat(ensemble.awake()).as("nodes to check").isNotEmpty();
        for (Node node : ensemble.awake()) {
            assertThat(lostOn(node.awaitServing()))
                    .as("writes lost on %s", node)
                    .isEmpty();
        }
    }

    /** Sends no more writes. The session stays open. */
    public void stop() {
        stopping = true;
        Unchecked.run(thread::join);
    }

    @Override
    public void close() {
        stop();
        Clients.abandon(client);
    }
}
