package io.quorate.cli.doctor.evidence;

import io.quorate.agent.api.probe.ProbeLink;
import io.quorate.agent.api.recording.Event;
import io.quorate.agent.api.recording.EventKind;
import io.quorate.cli.output.Text;
import io.quorate.wire.Zxid;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** Events and probes in words, the same in a finding, a timeline and a report. */
public final class Wording {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS").withZone(ZoneOffset.UTC);

    private Wording() {}

    /** In UTC. A log without dates is read as if it were written in January 1970. */
    public static String time(long millis) {
        String text = TIME.format(Instant.ofEpochMilli(millis));
        return text.startsWith("1970-01-") ? "????-??-??" + text.substring(text.indexOf(' ')) : text;
    }

    /** For JSON. */
    public static String iso(long millis) {
        return TIME.format(Instant.ofEpochMilli(millis)).replace(' ', 'T') + "Z";
    }

    public static String length(long millis) {
        return Text.duration(Duration.ofMillis(millis));
    }

    public static String node(@Nullable Long id) {
        return id == null ? "a peer" : "node " + id;
    }

    public static String times(long count) {
        return count == 1 ? "once" : count == 2 ? "twice" : Text.number(count) + " times";
    }

    /** One line of evidence. */
    public static String cite(long node, Event event) {
        return time(event.timeMillis()) + " node " + node + " " + describe(event);
    }

    public static String cite(ProbeLink link) {
        return (link.from() == null ? "this host" : node(link.from())) + " to the " + Text.word(link.port())
                + " port of node " + link.to() + " at " + link.address() + ": " + Text.word(link.result())
                + (link.detail().isEmpty() ? "" : " (" + link.detail() + ")");
    }

    /** What the node did, without a subject. */
    public static String describe(Event event) {
        String detail = event.detail().isEmpty() ? "" : " (" + event.detail() + ")";
        boolean repeated = event.count() > 1 && !counted(event.kind());
        return action(event) + detail + (repeated ? ", " + times(event.count()) + over(event) : "");
    }

    private static boolean counted(EventKind kind) {
        return kind == EventKind.SESSIONS_EXPIRED
                || kind == EventKind.CONNECTIONS_REFUSED
                || kind == EventKind.CONNECTION_SURGE;
    }

    private static String over(Event event) {
        return event.lastMillis() > event.timeMillis() ? " in " + length(event.lastMillis() - event.timeMillis()) : "";
    }

    private static String action(Event event) {
        String peer = node(event.peer());
        String length = length(event.durationMillis());
        String epoch = event.epoch() > 0 ? " in epoch " + event.epoch() : "";
        String size = event.bytes() > 0 ? ", " + Text.bytes(event.bytes()) : "";
        return switch (event.kind()) {
            case STARTED -> "started";
            case STOPPED -> "was stopped";
            case CRASHED -> "ended without being stopped";
            case FATAL -> "hit a fatal error";
            case OUT_OF_MEMORY -> "ran out of memory";
            case FAULT -> "reports a fault";
            case UNEXPLAINED -> "logs what doctor does not understand";
            case SERVED -> "serves clients";
            case LISTENING -> "listens for votes";
            case LOOKING -> "looks for a leader";
            case VOTED -> "votes for " + peer;
            case ELECTION_ENDED -> "settles on " + peer;
            case LEADER_ELECTED -> "leads" + epoch;
            case FOLLOWING -> "follows " + peer + epoch;
            case OBSERVING -> "observes " + peer + epoch;
            case WAITING -> "waits";
            case QUORUM_LOST -> "gives up leading";
            case HANDED_OVER -> event.detail().endsWith(" handed over") ? "turns to " + peer : "hands over to " + peer;
            case ZXID_ROLLOVER -> "ran out of zxids in its epoch";
            case MEMBERSHIP_CHANGED -> "takes up a new membership";
            case TAKE_OVER -> "gives up on " + peer + ", which a quorum has missed";
            case TAKE_OVER_NEEDLESS -> "hears from " + peer + " again, and will wait longer for the next leader";
            case KEEPS_PAUSING -> "keeps pausing, and will lead only if no other node can";
            case TREES_DIFFER -> "finds that the voters' trees differ";
            case TREES_AGREE -> "finds that the voters' trees agree again";
            case WENT_ASTRAY -> "is outvoted, and gives up its tree";
            case CONFIG_MISMATCH -> "disagrees with " + peer + " about the configuration";
            case SYNC_STARTED -> "starts to sync with " + peer + " at " + Zxid.hex(event.zxid());
            case SYNC_FINISHED -> "synced with " + peer + " in " + length + size;
            case SYNC_TIMED_OUT -> "ran out of initLimit syncing with " + peer + size;
            case LINK_LOST -> "lost its link to " + peer;
            case LINK_SILENT -> "timed out on " + peer;
            case ACKS_LATE -> "dropped " + peer;
            case ELECTION_DIAL_FAILED -> "cannot reach the election port of " + peer;
            case PEER_CONTACT -> "is in touch with " + peer;
            case GC_PAUSE -> "paused " + length + " for GC" + (size.isEmpty() ? "" : size + " left in the heap");
            case STALL -> "did not run for " + length;
            case LOG_GAP -> "writes its first log line in " + length;
            case SLOW_FSYNC -> "took " + length + " to sync its log";
            case DISK_STALLED -> "is stuck in a log sync" + (event.durationMillis() > 0 ? " after " + length : "");
            case DISK_FULL -> "cannot write";
            case SESSIONS_EXPIRED -> "expired " + Text.count(event.count(), "session") + over(event);
            case CONNECTIONS_REFUSED -> "refused " + Text.count(event.count(), "connection") + over(event);
            case CONNECTION_SURGE -> "had " + Text.count(event.count(), "new connection") + over(event);
        };
    }
}
