package io.quorate.zab.message;

/** The types of packets on the quorum port. */
final class PacketType {
    static final int REQUEST = 1;
    static final int PROPOSAL = 2;
    static final int ACK = 3;
    static final int COMMIT = 4;
    static final int PING = 5;
    static final int REVALIDATE = 6;
    static final int SYNC = 7;
    static final int INFORM = 8;
    static final int COMMIT_AND_ACTIVATE = 9;
    static final int NEW_LEADER = 10;
    static final int FOLLOWER_INFO = 11;
    static final int UP_TO_DATE = 12;
    static final int DIFF = 13;
    static final int TRUNC = 14;
    static final int SNAP = 15;
    static final int OBSERVER_INFO = 16;
    static final int LEADER_INFO = 17;
    static final int ACK_EPOCH = 18;
    static final int INFORM_AND_ACTIVATE = 19;

    /** Between Quorate nodes only: the leader has stopped, and the zxid field names its successor. */
    static final int HAND_OVER = 0x5101;

    /** Between Quorate nodes only: the cluster has been given the id in the data. */
    static final int CLUSTER = 0x5102;

    /** Between Quorate nodes that have both announced it: a step in comparing their trees. */
    static final int COMPARE = 0x5103;

    /** Between Quorate nodes only: the request for a renewal of leases, and its answer. */
    static final int RENEW_LEASES = 0x5104;

    /** Between Quorate nodes only: a note from one node's client service, which the leader passes on to all. */
    static final int NOTE = 0x5105;

    /** Between Quorate nodes only: an observer master names its observers. */
    static final int OBSERVERS = 0x5106;

    /** Sent in the handshake by every release since 3.4. */
    static final int PROTOCOL_VERSION = 0x10000;

    /** Follows the image of a SNAP. */
    static final String IMAGE_TRAILER = "BenWasHere";

    private PacketType() {}
}
