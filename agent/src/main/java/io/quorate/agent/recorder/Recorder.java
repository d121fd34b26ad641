package io.quorate.agent.recorder;

import io.quorate.agent.api.recording.Event;
import io.quorate.agent.api.recording.EventCause;
import io.quorate.agent.api.recording.EventKind;
import io.quorate.agent.api.recording.RecorderFile;
import io.quorate.agent.api.recording.Recording;
import io.quorate.agent.api.recording.Sample;
import io.quorate.client.connection.ClientListener;
import io.quorate.config.NodeConfig;
import io.quorate.replica.ReplicaEvent;
import io.quorate.security.Keyring;
import io.quorate.server.Build;
import io.quorate.server.Server;
import io.quorate.storage.StorageListener;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A node's flight recorder. What the server calls only counts, or adds to a list in memory. */
public final class Recorder implements AutoCloseable {
    private static final long SAVE_EVERY_MILLIS = 1000;
    private static final long CLOSE_MILLIS = 1000;
    private static final List<String> SHOWN_SETTINGS =
            List.of("forceSync", "maxSessionTimeout", "maxClientCnxns", "autopurge.purgeInterval");

    private final Server server;
    private final Map<String, String> settings =
            new TreeMap<>(Map.of("maxClientCnxns", "60", "autopurge.purgeInterval", "0"));
    private final Tape tape;
    private final Gauges gauges;
    private final ClientTallies clients = new ClientTallies(this::add);
    private final Map<EventKind, LongAdder> totals = new EnumMap<>(EventKind.class);
    private final LeaderChanges leaderChanges = new LeaderChanges();
    private final LongAdder stalledMillis = new LongAdder();
    private final Semaphore unsaved = new Semaphore(0);
    private final Thread saver = daemon("recorder-save", this::keepSaving);
    private volatile @Nullable Event lastWords;
    private volatile boolean stopping;
    private volatile boolean closed;

    /** Reads what earlier runs recorded. The server's directories must be locked, and it must not have started. */
    public Recorder(Server server, @Nullable Keyring agentKeys) {
        this.server = server;
        NodeConfig config = server.config();
        SHOWN_SETTINGS.forEach(key -> settings.compute(
                key,
                (unused, fallback) -> config.settings().get(key) == null
                        ? fallback
                        : config.settings().get(key)));
        settings.put("tickTime", Integer.toString(config.tickMillis()));
        settings.put("reconfigEnabled", Boolean.toString(config.reconfigEnabled()));
        if (!config.standalone()) {
            settings.put("initLimit", Integer.toString(config.initLimit()));
            settings.put("syncLimit", Integer.toString(config.syncLimit()));
        }
        for (EventKind kind : EventKind.values()) {
            totals.put(kind, new LongAdder());
        }
        tape = new Tape(config.dataDir().resolve(RecorderFile.NAME), config.id(), settings);
        gauges = new Gauges(server, agentKeys, this::add);
        add(Event.of(System.currentTimeMillis(), EventKind.STARTED, "Quorate " + Build.CURRENT.version()));
    }

    public StorageListener storage() {
        return gauges;
    }

    public ClientListener clients() {
        return clients;
    }

    public void record(ReplicaEvent event) {
        leaderChanges.heard(event);
        EventKind kind = kindOf(event);
        long now = System.currentTimeMillis();
        if (stopping && kind.changesRole()) {
            return;
        }
        // For a role the duration is the time without one, which would read as the role having begun earlier.
        boolean role = kind == EventKind.LEADER_ELECTED || kind == EventKind.FOLLOWING || kind == EventKind.OBSERVING;
        add(Event.of(now, kind, event.detail())
                .because(EventCause.of(event.cause(), event.linkCause()))
                .withPeer(event.peer())
                .withHistory(event.epoch(), event.zxid())
                .withBytes(event.bytes())
                .lasting(role || kind == EventKind.ELECTION_ENDED ? 0 : event.durationMillis()));
        if (kind == EventKind.HANDED_OVER && event.peer() != null && !stopping) {
            // A hand-over ends a role as an election does, and readers go by that.
            add(Event.of(now, EventKind.ELECTION_ENDED, "hand-over").withPeer(event.peer()));
        }
    }

    private static EventKind kindOf(ReplicaEvent event) {
        return switch (event.kind()) {
            case ELECTED -> EventKind.ELECTION_ENDED;
            case LEADING -> EventKind.LEADER_ELECTED;
            case LOOKING -> EventKind.LOOKING;
            case VOTED -> EventKind.VOTED;
            case FOLLOWING -> EventKind.FOLLOWING;
            case OBSERVING -> EventKind.OBSERVING;
            case WAITING -> EventKind.WAITING;
            case SYNC_STARTED -> EventKind.SYNC_STARTED;
            case SYNC_FINISHED -> EventKind.SYNC_FINISHED;
            case SYNC_TIMED_OUT -> EventKind.SYNC_TIMED_OUT;
            case LINK_LOST -> EventKind.LINK_LOST;
            case LINK_SILENT -> EventKind.LINK_SILENT;
            case ACKS_LATE -> EventKind.ACKS_LATE;
            case DISK_STALLED -> EventKind.DISK_STALLED;
            case ELECTION_DIAL_FAILED -> EventKind.ELECTION_DIAL_FAILED;
            case CONFIG_MISMATCH -> EventKind.CONFIG_MISMATCH;
            case HANDED_OVER -> EventKind.HANDED_OVER;
            case MEMBERSHIP_CHANGED -> EventKind.MEMBERSHIP_CHANGED;
            case TAKE_OVER -> EventKind.TAKE_OVER;
            case TAKE_OVER_NEEDLESS -> EventKind.TAKE_OVER_NEEDLESS;
            case KEEPS_PAUSING -> EventKind.KEEPS_PAUSING;
            case TREES_DIFFER -> EventKind.TREES_DIFFER;
            case TREES_AGREE -> EventKind.TREES_AGREE;
            case WENT_ASTRAY -> EventKind.WENT_ASTRAY;
        };
    }

    void add(Event event) {
        tape.add(event);
        PauseLog.note(event);
        totals.getOrDefault(event.kind(), new LongAdder()).add(event.count());
        if (event.kind() == EventKind.STALL) {
            stalledMillis.add(event.durationMillis());
        }
        if (unsaved.availablePermits() == 0) {
            unsaved.release();
        }
    }

    /** Once the server runs. */
    public void start() {
        saver.start();
        daemon("recorder-watch", this::keepWatching).start();
    }

    private static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }

    /** This thread touches no disk, so that a hung disk is not taken for a stalled process. */
    private void keepWatching() {
        try (GcWatch gc = gauges.watchCollections()) {
            StallWatch stalls = new StallWatch(
                    (long) server.config().syncLimit() * server.config().tickMillis(),
                    () -> System.nanoTime() / 1_000_000,
                    gc::pausedMillis,
                    this::askReplica,
                    this::add);
            while (!closed) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(stalls.sleepMillis()));
                long now = System.currentTimeMillis();
                stalls.tick(now);
                clients.tick(now);
                gauges.sampleIfDue(now, tape::add);
            }
        }
    }

    private CompletableFuture<Long> askReplica() {
        return server.ask(replica -> {
            long zxid = replica.tree().lastZxid();
            gauges.reached(zxid);
            return zxid;
        });
    }

    private void keepSaving() {
        try {
            boolean last = false;
            while (!last) {
                last = closed;
                tape.save(System.currentTimeMillis());
                gauges.readDisks();
                if (!last && unsaved.tryAcquire(SAVE_EVERY_MILLIS, TimeUnit.MILLISECONDS)) {
                    unsaved.drainPermits();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Leaves out what is older than {@code backMillis}, but for the events that say what the node was then. */
    public Recording recording(long backMillis) {
        long now = System.currentTimeMillis();
        List<Event> all = tape.events();
        int first = 0;
        for (int i = 0; i < all.size() && all.get(i).timeMillis() < now - backMillis; i++) {
            first = all.get(i).kind() == EventKind.LOOKING || all.get(i).kind() == EventKind.STARTED ? i : first;
        }
        List<Event> events = new ArrayList<>();
        for (int i = 0; i < all.size(); i++) {
            Event event = all.get(i);
            if (event.lastMillis() >= now - backMillis || (i >= first && !Tape.isOutlier(event))) {
                events.add(event);
            }
        }
        List<Sample> samples = new ArrayList<>(tape.samples());
        samples.removeIf(sample -> sample.timeMillis() < now - backMillis);
        samples.add(gauges.unfinished(now));
        return new Recording(
                server.config().id(),
                now,
                settings,
                gauges.vitals(),
                RecorderFile.inOrder(List.of(events, clients.unfinished())),
                samples);
    }

    Gauges gauges() {
        return gauges;
    }

    LeaderChanges leaderChanges() {
        return leaderChanges;
    }

    long total(EventKind kind) {
        return totals.getOrDefault(kind, new LongAdder()).sum();
    }

    long stalledMillis() {
        return stalledMillis.sum();
    }

    /** Why the node is ending, if it has failed. */
    @Nullable
    Event lastWords() {
        Event words = lastWords;
        if (words == null && server.ended().isCompletedExceptionally()) {
            words = server.ended()
                    .handle((done, failure) -> LastWords.of(Server.unwrap(failure)))
                    .join();
            lastWords = words;
        }
        return words;
    }

    /** Before the server is stopped, since its peers will see their links close. */
    public void stopping() {
        stopping = true;
        Event failure = lastWords();
        add(failure != null ? failure : Event.of(System.currentTimeMillis(), EventKind.STOPPED, ""));
    }

    /** Waits briefly for the file to be written, which on a hung disk it will not be. */
    @Override
    public void close() {
        closed = true;
        unsaved.release();
        try {
            saver.join(CLOSE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
