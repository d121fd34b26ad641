package io.quorate.agent.api.recording;

import java.util.Locale;

/** What an {@link Event} reports. Recordings store the names, so a name is never reused. */
public enum EventKind {
    STARTED,
    /** The node was asked to stop, and did. */
    STOPPED,
    /** The node ended without being asked to; the time is its last sign of life. */
    CRASHED,
    /** An error that the node cannot go on after. */
    FATAL,
    OUT_OF_MEMORY,
    /** A log names something that is wrong, and the process goes on. The cause says what, and the detail quotes it. */
    FAULT,
    /** A warning or an error in a log that was not understood. The detail quotes it. */
    UNEXPLAINED,
    /** A log shows work that only a node with a leader and a quorum does, though not the node's role. */
    SERVED,
    /** The election port was bound to the address in the detail. */
    LISTENING,

    LOOKING,
    VOTED,
    /** An election ended here with the peer as winner, who has yet to gather a quorum. */
    ELECTION_ENDED,
    /** This node serves as leader of the epoch. */
    LEADER_ELECTED,
    FOLLOWING,
    OBSERVING,
    WAITING,
    /** A leader gave up because too few voters were with it. */
    QUORUM_LOST,
    HANDED_OVER,
    ZXID_ROLLOVER,
    MEMBERSHIP_CHANGED,
    CONFIG_MISMATCH,

    /** Some voters have another tree than this node. */
    TREES_DIFFER,
    TREES_AGREE,
    /** A quorum has another tree, so this node gives up its own. */
    WENT_ASTRAY,
    /** This node left its leader early, because a quorum had missed it. */
    TAKE_OVER,
    /** The leader that was replaced was back so soon that this node now waits longer. */
    TAKE_OVER_NEEDLESS,
    /** This node has paused so often that it leads only if no other can. */
    KEEPS_PAUSING,

    /** Seen at both ends. The cause is the mode: DIFF, TRUNC or SNAP. */
    SYNC_STARTED,
    SYNC_FINISHED,
    SYNC_TIMED_OUT,

    /** The quorum link to the peer was closed or reset. */
    LINK_LOST,
    /** The quorum link to the peer was given up after syncLimit of silence. */
    LINK_SILENT,
    /** The peer was dropped for not acknowledging proposals. */
    ACKS_LATE,
    ELECTION_DIAL_FAILED,
    /** This node connected to the peer's election port, or had a vote from it. */
    PEER_CONTACT,

    /** Its bytes are the heap in use afterwards. */
    GC_PAUSE,
    /** The process did not run, and not because of a collection. */
    STALL,
    /** A log holds nothing for this long. */
    LOG_GAP,
    SLOW_FSYNC,
    /** A sync has been in progress for this long and has not returned. */
    DISK_STALLED,
    DISK_FULL,

    SESSIONS_EXPIRED,
    CONNECTIONS_REFUSED,
    /** Clients connected at an unusual rate. */
    CONNECTION_SURGE;

    /** Not told of a node that is stopping: the role that it takes on its way out would read as the one it kept while down. */
    public boolean changesRole() {
        return switch (this) {
            case LOOKING, ELECTION_ENDED, LEADER_ELECTED, FOLLOWING, OBSERVING -> true;
            default -> false;
        };
    }

    /** The public spelling, such as {@code leader-elected}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
