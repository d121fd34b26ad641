package io.quorate.acceptance.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Unchecked;
import io.quorate.acceptance.history.Event.Notification;
import io.quorate.acceptance.history.Event.Outcome;
import io.quorate.acceptance.history.Event.Read;
import io.quorate.acceptance.history.Event.State;
import io.quorate.acceptance.history.Event.Write;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/**
 * One session that pipelines random requests on a few registers. All its calls are asynchronous, so one thread delivers
 * replies and notifications in the order in which they arrived.
 */
final class RegisterClient implements AutoCloseable {
    static final List<String> KEYS = List.of("/r0", "/r1", "/r2");

    private static final int MAX_BURST = 5;
    private static final int PAUSE_MILLIS = 25;

    /** What a client does. */
    enum Habit {
        /** Writes, conditional writes, reads and syncs, a few at a time. */
        MIXED(8),
        /** Keeps sending sync and read, answered or not, so that some reach a leader just after it was deposed. */
        SYNCED_READS(4000);

        final int maxInFlight;

        Habit(int maxInFlight) {
            this.maxInFlight = maxInFlight;
        }
    }

    private final String name;
    private final Habit habit;
    private final Random random;
    private final List<Event> events = Collections.synchronizedList(new ArrayList<>());
    private final Map<String, Integer> seenVersions = new ConcurrentHashMap<>();
    private final AtomicInteger inFlight = new AtomicInteger();
    private final AtomicInteger acknowledged = new AtomicInteger();
    private final AtomicInteger syncedReads = new AtomicInteger();
    private final AtomicInteger disconnections = new AtomicInteger();
    private final Thread thread = new Thread(() -> Unchecked.run(this::work), "register-client");
    private final ZooKeeper client;
    private volatile boolean connected;
    private volatile boolean stopped;
    private int written;

    RegisterClient(String name, String connectString, Habit habit, long seed) {
        this.name = name;
        this.habit = habit;
        this.random = new Random(seed);
        client = Clients.open(connectString, Patience.LIMIT, this::onEvent);
        thread.setDaemon(true);
        thread.start();
    }

    private void onEvent(WatchedEvent event) {
        if (event.getType() != EventType.None) {
            events.add(new Notification(event.getPath(), event.getZxid()));
        } else {
            connected = event.getState() == KeeperState.SyncConnected;
            if (!connected) {
                disconnections.incrementAndGet();
            }
        }
    }

    private void work() throws InterruptedException {
        while (!stopped) {
            int burst = habit == Habit.MIXED ? 1 + random.nextInt(MAX_BURST) : 1;
            for (; burst > 0 && connected && inFlight.get() < habit.maxInFlight; burst--) {
                String key = KEYS.get(random.nextInt(KEYS.size()));
                switch (habit == Habit.MIXED ? random.nextInt(6) : 0) {
                    case 0 -> read(key, true);
                    case 1, 2 -> read(key, false);
                    case 3 -> write(key, seenVersions.getOrDefault(key, -1));
                    default -> write(key, -1);
                }
            }
            Thread.sleep(PAUSE_MILLIS);
        }
    }

    private void write(String key, int expected) {
        String value = name + "#" + written++;
        long began = System.nanoTime();
        inFlight.incrementAndGet();
        client.setData(
                key,
                value.getBytes(UTF_8),
                expected,
                (code, path, context, stat) -> {
                    Outcome outcome = switch (Code.get(code)) {
                        case OK -> Outcome.OK;
                        case BADVERSION -> Outcome.BAD_VERSION;
                        default -> Outcome.UNKNOWN;
                    };
                    State result = outcome == Outcome.OK ? saw(key, value, stat) : null;
                    events.add(new Write(key, value, expected, began, System.nanoTime(), outcome, result));
                    acknowledged.addAndGet(outcome == Outcome.OK ? 1 : 0);
                    inFlight.decrementAndGet();
                },
                null);
    }

    private void read(String key, boolean sync) {
        long began = System.nanoTime();
        AtomicBoolean synced = new AtomicBoolean();
        inFlight.incrementAndGet();
        if (sync) {
            client.sync(key, (code, path, context) -> synced.set(code == 0), null);
        }
        client.getData(
                key,
                true,
                (code, path, context, data, stat) -> {
                    if (code == 0) {
                        events.add(new Read(
                                saw(key, new String(data, UTF_8), stat), synced.get(), began, System.nanoTime()));
                        syncedReads.addAndGet(synced.get() ? 1 : 0);
                    } else if (Code.get(code) == Code.NONODE) {
                        // No write makes this state, so the checker reports it.
                        events.add(new Read(new State(key, "missing", -1, 0), synced.get(), began, System.nanoTime()));
                    }
                    inFlight.decrementAndGet();
                },
                null);
    }

    private State saw(String key, String value, Stat stat) {
        seenVersions.put(key, stat.getVersion());
        return new State(key, value, stat.getVersion(), stat.getMzxid());
    }

    int acknowledged() {
        return acknowledged.get();
    }

    int disconnections() {
        return disconnections.get();
    }

    boolean expired() {
        return !client.getState().isAlive();
    }

    /** Sends no more, and waits until all that was sent is answered or lost. */
    void stop() {
        stopSending();
        awaitAnswers();
    }

    private void awaitAnswers() {
        Patience.await("answers to " + name).until(() -> inFlight.get() == 0);
    }

    /** Reads the final state of every register. Call it once all clients have stopped. */
    void readAll() {
        Patience.await("the final reads of " + name).until(() -> {
            int before = syncedReads.get();
            KEYS.forEach(key -> read(key, true));
            awaitAnswers();
            return syncedReads.get() - before == KEYS.size();
        });
    }

    List<Event> events() {
        synchronized (events) {
            return List.copyOf(events);
        }
    }

    private void stopSending() {
        stopped = true;
        Unchecked.run(thread::join);
    }

    @Override
    public void close() {
        stopSending();
        Clients.abandon(client);
    }

    @Override
    public String toString() {
        return name;
    }
}
