package io.quorate.acceptance.history;

/** What {@link Nemesis} can do to an ensemble. */
enum Fault {
    KILL_LEADER,
    KILL_FOLLOWER,
    KILL_ALL,
    WIPE_FOLLOWER,
    PAUSE_LEADER,
    PAUSE_FOLLOWER,
    /** SIGTERM, on which a Quorate leader hands over. */
    STOP_LEADER,
    TRANSFER_LEADER,
    ISOLATE_LEADER,
    ISOLATE_FOLLOWER,
    /** The leader hears the others, but they do not hear it. */
    MUTE_LEADER,
    /** The others hear the leader, but it does not hear them. */
    DEAFEN_LEADER,
    /** The leader and one follower lose each other, and both still reach the rest. */
    CUT_ONE_LINK,
    RESET_LINKS,
    SLOW_SYNCS,
    /** A reconfig makes a voter, perhaps the leader, an observer, and another makes it a voter again. */
    DEMOTE_AND_PROMOTE
}
