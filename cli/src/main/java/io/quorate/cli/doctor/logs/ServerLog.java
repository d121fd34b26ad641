package io.quorate.cli.doctor.logs;

import io.quorate.agent.api.recording.Event;
import io.quorate.agent.api.recording.EventCause;
import io.quorate.agent.api.recording.EventKind;
import io.quorate.cli.doctor.evidence.Span;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads one server's log, Quorate's or Apache's, oldest entry first. An event is known by the start of its message, so
 * text that a client got into the log cannot pass for an event.
 */
final class ServerLog {

    private static final long MIN_GAP_MILLIS = 500;
    /** A node that wakes up writes its complaints within this time. */
    private static final long WAKING_MILLIS = 3000;

    private static final long STARTING_MILLIS = 10_000;

    private static final List<String> LOGGED_SETTINGS = List.of("tickTime", "initLimit", "syncLimit");

    private final EventBuffer buffer = new EventBuffer();
    private final ElectionLines election = new ElectionLines(buffer::add);
    private final LeaderLines leading = new LeaderLines(this::report);
    private final ClientLines clients = new ClientLines(buffer::add);
    private final Troubles troubles = new Troubles(this::report);
    private final PortLines ports = new PortLines(buffer::add, troubles);
    private final Map<String, String> settings = new TreeMap<>();

    private @Nullable Span span;
    private @Nullable Event gap;
    private @Nullable Long myId;
    private @Nullable Long leader;
    private @Nullable Long startedMillis;
    private long leaderLostMillis = Long.MIN_VALUE / 2;
    private long lastMillis;
    private long previousMillis;
    private boolean quorateRuns;
    private boolean quorateStops;
    private boolean recognised;
    private boolean electing;
    private boolean roleKnown;

    private boolean zoned;
    private boolean observer;
    private boolean serving;
    /** Version 3.4 never says that it has caught up, so that has to be inferred. */
    private boolean oldVersion;

    private boolean awaitsSnapshot;

    /** The entry has been given a time. */
    void read(Entry entry) {
        LogLine line = entry.line();
        boolean speaks = line.level() != Level.NONE;
        if (speaks) {
            advance(line);
            recognised = recognised
                    || line.text().contains("[myid")
                    || line.text().contains("zookeeper.server.")
                    || line.text().contains("o.a.z.s.");
        }
        myId = myId == null ? OwnId.in(entry) : myId;
        long before = buffer.added();
        boolean told = HostLines.read(line, troubles)
                || troubles.read(entry, myId, leader, Math.abs(line.millis() - leaderLostMillis) <= WAKING_MILLIS);
        Failure failure = entry.failure();
        boolean understood = quorate(line)
                || ports.read(entry)
                || role(entry)
                || learning(entry, failure)
                || leading.read(line, failure)
                || voting(line, failure)
                || clients.read(line, electing)
                || process(entry);
        if (!told && !understood) {
            troubles.unexplained(entry);
        }
        recognised |= understood || entry.thrownIn("zookeeper.server.");
        if (!speaks && (understood || troubles.anyOpen() || buffer.added() > before)) {
            advance(line);
        }
    }

    private void advance(LogLine line) {
        long millis = line.millis();
        long quiet = span == null ? 0 : millis - lastMillis;
        if (quiet >= MIN_GAP_MILLIS
                && (gap == null || quiet > gap.durationMillis() || millis - gap.timeMillis() > WAKING_MILLIS)) {
            gap = Event.of(millis, EventKind.LOG_GAP, "").lasting(quiet);
        }
        previousMillis = lastMillis;
        lastMillis = millis;
        span = span == null
                ? new Span(millis, millis)
                : new Span(Math.min(span.fromMillis(), millis), Math.max(span.toMillis(), millis));
        zoned = line.stamp() != null && line.stamp().zoneMillis() != null;
    }

    void finish() {
        troubles.flush();
        clients.finish();
    }

    private boolean quorate(LogLine line) {
        Event event = QuorateLines.read(line);
        if (event == null) {
            return false;
        }
        quorateStops = event.kind() == EventKind.STOPPED || (quorateStops && event.kind() != EventKind.STARTED);
        if (quorateStops && event.kind().changesRole()) {
            return true;
        }
        // Unlike Apache, Quorate logs every orderly stop.
        if (event.kind() == EventKind.STARTED && quorateRuns && !troubles.died(previousMillis)) {
            buffer.add(Event.of(previousMillis, EventKind.CRASHED, "its log shows no stop before the next start"));
        }
        quorateRuns = switch (event.kind()) {
            case STARTED, STOPPED -> false;
            case LEADER_ELECTED, FOLLOWING, OBSERVING -> true;
            default -> quorateRuns;
        };
        if (event.kind() == EventKind.STARTED) {
            troubles.flush();
            myId = line.mentions(" as node ") ? line.numberAfter(" as node ") : myId;
        } else if (event.kind() == EventKind.LEADER_ELECTED || event.kind() == EventKind.FOLLOWING) {
            troubles.flush();
        }
        report(event);
        return true;
    }

    private boolean role(Entry entry) {
        LogLine line = entry.line();
        if (line.is("LOOKING")
                || (!electing && (line.says("Notification time out") || line.says("New election. My id")))) {
            electing = true;
            serving = false;
            awaitsSnapshot = false;
            startedMillis = null;
            election.begin();
            report(line, EventKind.LOOKING, "");
            return line.is("LOOKING");
        } else if (line.is("FOLLOWING") || line.is("OBSERVING") || line.is("LEADING")) {
            electing = false;
            roleKnown = true;
            observer = line.is("OBSERVING");
            Long winner = election.winner();
            leader = line.is("LEADING") ? myId : Objects.equals(winner, myId) ? null : winner;
            buffer.add(Event.of(line.millis(), EventKind.ELECTION_ENDED, "").withPeer(leader));
        } else if (line.says("Committing a reconfiguration") || entry.detailSays("changes proposed in reconfig")) {
            buffer.add(Event.of(line.millis(), EventKind.MEMBERSHIP_CHANGED, ""));
        } else if (line.says("Shutdown called") || entry.detailSays("shutdown Leader! reason:")) {
            leaderQuit(line.millis(), line.text() + String.join(" ", entry.details()));
        } else if (line.says("Have quorum of supporters")) {
            servesAgain();
            return false;
        } else {
            return false;
        }
        return true;
    }

    private void leaderQuit(long millis, String reason) {
        if (reason.contains("Not sufficient followers") || reason.contains("followers, need ")) {
            report(Event.of(millis, EventKind.QUORUM_LOST, "too few followers in sync"));
        } else if (reason.contains("zxid lower 32 bits")) {
            report(Event.of(millis, EventKind.ZXID_ROLLOVER, ""));
        }
    }

    private void servesAgain() {
        electing = false;
        troubles.flush();
    }

    private boolean learning(Entry entry, Failure failure) {
        LogLine line = entry.line();
        if (line.says("Getting a diff from")) {
            syncStarted(line, EventCause.DIFF);
        } else if (line.says("Truncating log to get in sync")) {
            syncStarted(line, EventCause.TRUNC);
        } else if (line.says("Getting a snapshot from")) {
            syncStarted(line, EventCause.SNAP);
        } else if (line.says("Learner received UPTODATE") || (awaitsSnapshot && line.says("Snapshotting: "))) {
            caughtUp(line);
        } else if (line.says("Closing connection to leader, exception") && !roleKnown) {
            // An excerpt may lack the line that usually follows.
            if (Math.abs(line.millis() - leaderLostMillis) > WAKING_MILLIS) {
                report(line, EventKind.LINK_LOST, failure.words);
            }
            leaderLostMillis = line.millis();
        } else if (line.says("Exception when following the leader") || line.says("Exception when observing the")) {
            boolean silent = failure == Failure.READ_TIMEOUT;
            boolean reported = !roleKnown && !silent && Math.abs(line.millis() - leaderLostMillis) <= WAKING_MILLIS;
            leaderLostMillis = line.millis();
            if (entry.detailSays("zxid lower 32 bits")) {
                report(line, EventKind.ZXID_ROLLOVER, "");
            } else if (!silent && failure != Failure.CLOSED_THERE && failure != Failure.RESET && !serving) {
                return failure != Failure.OTHER;
            } else if (!reported) {
                report(Event.of(line.millis(), silent ? EventKind.LINK_SILENT : EventKind.LINK_LOST, failure.words)
                        .because(
                                entry.thrownIn("Learner.syncWithLeader")
                                                || (silent && entry.thrownIn("Learner.registerWithLeader"))
                                        ? EventCause.SYNCING
                                        : EventCause.NONE)
                        .withPeer(leader));
            }
        } else {
            return false;
        }
        return true;
    }

    private void syncStarted(LogLine line, EventCause mode) {
        buffer.add(Event.of(line.millis(), EventKind.SYNC_STARTED, mode.name())
                .because(mode)
                .withPeer(leader)
                .withHistory(0, Objects.requireNonNullElse(line.hexAfter(" 0x"), 0L)));
        awaitsSnapshot = oldVersion && mode == EventCause.SNAP;
        if (oldVersion && !awaitsSnapshot) {
            caughtUp(line);
        }
    }

    private void caughtUp(LogLine line) {
        awaitsSnapshot = false;
        if (!serving) {
            serving = true;
            servesAgain();
            buffer.add(Event.of(line.millis(), observer ? EventKind.OBSERVING : EventKind.FOLLOWING, "")
                    .withPeer(leader));
        }
    }

    private boolean voting(LogLine line, Failure failure) {
        if (line.says("Notification time out")) {
            election.timedOut();
        } else if (line.says("Notification: ")) {
            election.notification(line);
            Long unheard = electing ? election.unheardLeader() : null;
            if (unheard != null && !unheard.equals(myId)) {
                troubles.fault(
                        line,
                        EventCause.LEADER_UNHEARD,
                        unheard,
                        () -> "others follow node " + unheard + ", from which no vote comes");
            }
        } else if (line.says("Have smaller server identifier")) {
            Long peer = line.numberAfter("--> sid:");
            election.contact(
                    line,
                    peer != null ? peer : line.numberAfter("connection: ("),
                    EventCause.NONE,
                    "reached its election port");
        } else if (line.says("Connection broken for id")) {
            Long peer = line.numberAfter("for id");
            if (peer != null && peer.equals(line.numberAfter("my id ="))) {
                report(Event.of(
                                line.millis(),
                                EventKind.CONFIG_MISMATCH,
                                "a caller had this node's id, so a myid is shared or a server line points back here")
                        .withPeer(peer));
            } else if (peer != null
                    && electing
                    && election.awaitsInVain(peer)
                    && (failure == Failure.CLOSED_THERE || failure == Failure.RESET)) {
                troubles.fault(
                        line,
                        EventCause.HUNG_UP,
                        peer,
                        () -> "the election link to node " + peer + " was " + failure.words + " before any vote came");
            }
        } else if (line.says("New election. My id =")) {
            myId = line.numberAfter("My id =");
        } else if (line.says("We got a connection request from a server with our own ID")) {
            report(Event.of(line.millis(), EventKind.CONFIG_MISMATCH, "another server uses this node's id")
                    .withPeer(myId));
        } else {
            return false;
        }
        return true;
    }

    private boolean process(Entry entry) {
        LogLine line = entry.line();
        if (line.says("Detected pause in JVM")) {
            jvmPause(entry);
        } else if (line.says("fsync-ing the write ahead log")) {
            Long millis = line.numberAfter(" took ");
            if (millis != null) {
                buffer.add(Event.of(line.millis(), EventKind.SLOW_FSYNC, "").lasting(bounded(millis)));
            }
        } else if (line.says("Reading configuration from") || line.says("Starting quorum peer")) {
            started(line);
        } else if (line.says("Server environment:zookeeper.version=")) {
            oldVersion = line.mentions("version=3.4.");
        } else if (line.says("FOLLOWING - LEADER ELECTION TOOK")) {
            oldVersion = !line.mentions(" MS");
        } else {
            for (String key : LOGGED_SETTINGS) {
                // Start scripts print the configuration file.
                Long value = line.says(key) ? line.numberAfter(line.says(key + "=") ? "=" : " set to") : null;
                if (value != null) {
                    settings.put(key, value.toString());
                }
            }
            return false;
        }
        return true;
    }

    /** A start writes several of these lines, and which ones depends on the version. */
    private void started(LogLine line) {
        boolean again = line.says("Reading configuration") && troubles.died(line.millis());
        if (startedMillis == null || again || line.millis() - startedMillis > STARTING_MILLIS) {
            troubles.flush();
            quorateRuns = false;
            electing = false;
            serving = false;
            startedMillis = line.millis();
            report(line, EventKind.STARTED, "");
        }
        myId = line.mentions("myid=") ? line.numberAfter("myid=") : myId;
    }

    /** The entry of Apache's pause monitor, whose next line says whether a collector ran. */
    private void jvmPause(Entry entry) {
        LogLine line = entry.line();
        boolean collected = entry.detailSays("GC pool '") || line.mentions("GC pool '");
        Long millis = line.numberAfter("approximately");
        if (millis != null) {
            buffer.add(Event.of(
                            line.millis(),
                            collected ? EventKind.GC_PAUSE : EventKind.STALL,
                            "seen by the pause monitor")
                    .because(EventCause.PAUSE_MONITOR)
                    .lasting(bounded(millis)));
        }
    }

    private static long bounded(long millis) {
        return Math.min(millis, Integer.MAX_VALUE);
    }

    private void report(LogLine line, EventKind kind, String detail) {
        report(Event.of(line.millis(), kind, detail));
    }

    /** Silence matters only where trouble follows it, so a gap is kept only then. */
    private void report(Event event) {
        if (gap != null && event.timeMillis() - gap.timeMillis() <= WAKING_MILLIS) {
            buffer.add(gap);
            gap = null;
        }
        buffer.add(event);
    }

    EventBuffer events() {
        return buffer;
    }

    /** Whether the lines are a server's, and not those of a sidecar or a broker. */
    boolean recognised() {
        return recognised;
    }

    /** Null if no line was understood. */
    @Nullable
    Span span() {
        return span;
    }

    /** Whether its times carry a zone, and so are already UTC. */
    boolean zoned() {
        return zoned;
    }

    @Nullable
    Long myId() {
        return myId;
    }

    Map<String, String> settings() {
        return settings;
    }
}
