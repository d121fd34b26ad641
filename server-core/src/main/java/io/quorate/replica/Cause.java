package io.quorate.replica;

/** Why a replica did something, or what it waits for. Decisions read this, and never the words that come with it. */
public enum Cause {
    /** The kind of the event says all that there is to say. */
    NONE,

    // How a learner is synchronised.

    /** It is sent the transactions that it lacks. */
    DIFF,
    /** It cuts its log back, and is then sent what it lacks. */
    TRUNC,
    /** It is sent an image of the whole tree. */
    SNAP,

    // Why a leader hands over, or a role ends.

    NODE_STARTED,
    NODE_STOPPING,
    OPERATOR_REQUEST,
    /** This node's disk has been much slower than a follower's for some time. */
    DISK_SLOW,
    /** An fsync of this node has not returned for a large part of syncLimit. */
    DISK_HUNG,
    /** The epoch has few zxids left, or none. */
    ZXIDS_EXHAUSTED,
    /** The membership has changed, or another node knows a newer one. */
    MEMBERSHIP_CHANGED,
    /** The leader has named its successor. */
    LEADER_HANDED_OVER,
    /** The link to the leader ended, or fell silent, while this node served. */
    LEADER_LOST,
    /** A quorum had missed the leader, and did not wait for syncLimit. */
    TAKE_OVER,
    /** The leader was heard from, but committed nothing. */
    NO_COMMITS,
    /** The node has stood still several times, and so should not lead. */
    KEEPS_PAUSING,
    /** The quorum port of the elected node does not answer. */
    LEADER_UNREACHABLE,
    /** The elected node has turned to another candidate. */
    LEADER_WITHDREW,
    /** The handshake with the leader broke off before this node could serve. */
    JOIN_FAILED,
    /** A learner has promised a higher epoch than its leader's. */
    HIGHER_EPOCH_PROMISED,
    /** This node won an election, but too few voters can follow it. */
    TOO_FEW_FOLLOWERS,
    /** This node served as leader, and no longer has a quorum of followers. */
    QUORUM_LOST,
    /** A step of joining took longer than initLimit. */
    INIT_LIMIT,

    // Why a link between nodes ended, or a peer was turned away.

    /** The network or the peer ended it, as {@link ReplicaEvent#linkCause} tells. */
    LINK_FAILED,
    /** The peer sent nothing for about syncLimit, or in a take-over for the threshold. */
    SILENCE,
    /** The learner takes transactions more slowly than they are made. */
    FELL_BEHIND,
    /** The learner opened a new link. */
    RECONNECTED,
    /** The learner's history is ahead of this node's. */
    HISTORY_AHEAD,
    /** An observer sent a write for a session that had moved to its observer master, or to another of its observers. */
    SESSION_MOVED,
    /** The session passwords changed, and the observer cannot check keyed ones. */
    PASSWORDS_CHANGED,
    /** There are too many links from nodes that are not members. */
    TOO_MANY_LINKS,
    /** The peer has this node's id. */
    SAME_ID,
    /** The peer lists other voters under the same version of the membership. */
    VOTERS_DIFFER,
    /** The peer called the observer master port, and is no observer. */
    NOT_AN_OBSERVER,

    // What a node waits for. The first two also end a role, and need an operator.

    /** A peer holds the history of another cluster. */
    FOREIGN_CLUSTER,
    /** The leader may lack what this node wrote as a standalone server. */
    STANDALONE_WRITES,
    /** This node's files are damaged, so the other voters must form a quorum without it. */
    DAMAGED_FILES,
    /** A quorum had another tree than this node, which therefore needs an image from them. It also ends a role. */
    TREE_ASTRAY,
    /** This node is empty and may have been wiped, so it must hear every voter, or an established leader. */
    MAYBE_WIPED,
    /** This node does not vote until its last writes are on disk. */
    FSYNC_PENDING,
    /** This node has no vote, and the voters have no leader. */
    NOT_A_VOTER,
    /** No quorum of voters agrees on a candidate. */
    NO_AGREEMENT,
    /** A quorum has yet to accept the new leader's epoch. */
    EPOCH_PENDING,
    /** A quorum, or this node, has yet to take over the leader's history. */
    SYNCHRONISATION_PENDING,
    /** This node's tree has yet to be compared with those of the voters. */
    COMPARISON_PENDING,

    /** The node leads because it is a standalone server. */
    STANDALONE
}
