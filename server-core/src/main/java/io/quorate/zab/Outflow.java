package io.quorate.zab;

import io.quorate.host.Link;
import io.quorate.txn.Txn;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;
import java.util.List;

/** Phase 3 towards one learner: proposals and commits for a follower, or committed transactions for an observer. */
final class Outflow {
    private static final long NONE = -1;
    private static final int MANY_EPHEMERALS = 1000;

    private final Self self;
    private final Link link;
    private final LearnerInfo learner;
    private boolean sendsProposals;
    private long sent;
    private long commitDue = NONE;
    private long backlogAllowance;

    // One proposal at a time is timed.
    private long timedZxid = NONE;
    private long timedAt;
    private long ackMillis;

    Outflow(Self self, Link link, LearnerInfo learner, boolean sendsProposals, long sent) {
        this.self = self;
        this.link = link;
        this.learner = learner;
        this.sendsProposals = sendsProposals;
        this.sent = sent;
    }

    void catchUp(List<Txn> missed, long leader) {
        for (Txn txn : missed) {
            if (sendsProposals) {
                send(txn);
            }
            committed(txn, leader);
        }
        flushCommits();
        sendInFlight();
        backlogAllowance = link.backlogBytes();
    }

    void proposed(Txn txn) {
        if (sendsProposals) {
            send(txn);
        } else if (txn.type() == OpCode.RECONFIG
                && learner.quorate()
                && self.roster.quorums().isVoter(learner.id())) {
            // A Quorate observer can vote on its own promotion without reconnecting.
            sendsProposals = true;
            sendInFlight();
        }
    }

    private void sendInFlight() {
        if (sendsProposals) {
            self.history.tail().forEach(this::send);
        }
    }

    private void send(Txn txn) {
        Packet.send(link, PacketType.PROPOSAL, txn);
        sent = txn.zxid();
        if (timedZxid == NONE) {
            timedZxid = sent;
            timedAt = self.now();
        }
    }

    void committed(Txn txn, long designatedLeader) {
        if (txn.type() == OpCode.RECONFIG) {
            flushCommits();
            WireWriter data = new WireWriter().writeLong(designatedLeader);
            if (sendsProposals) {
                Packet.write(link.out(), PacketType.COMMIT_AND_ACTIVATE, txn.zxid(), data);
            } else {
                Packet.write(link.out(), PacketType.INFORM_AND_ACTIVATE, txn.zxid(), data.writeRaw(txn.bytes()));
            }
        } else if (!sendsProposals) {
            Packet.send(link, PacketType.INFORM, txn);
        } else if (learner.quorate()) {
            commitDue = txn.zxid();
        } else {
            Packet.write(link.out(), PacketType.COMMIT, txn.zxid());
        }
        sent = Math.max(sent, txn.zxid());
        if (isSlowToApply(txn)) { // The learner applies it while this node does.
            flushCommits();
            link.flush();
        }
    }

    private boolean isSlowToApply(Txn txn) {
        return txn.bytes().length >= Link.LARGE_OUTPUT_BYTES
                || (txn.type() == OpCode.CLOSE_SESSION
                        && self.history.tree().ephemerals(txn.session()).size() >= MANY_EPHEMERALS);
    }

    /** A Quorate follower takes one COMMIT for a whole run. */
    void flushCommits() {
        if (commitDue != NONE) {
            Packet.write(link.out(), PacketType.COMMIT, commitDue);
            commitDue = NONE;
        }
    }

    void acknowledged(long zxid) {
        if (timedZxid != NONE && zxid >= timedZxid) {
            ackMillis = self.now() - timedAt;
            timedZxid = sent > zxid ? sent : NONE;
            timedAt = self.now();
        }
    }

    long unacknowledgedMillis() {
        return timedZxid == NONE ? 0 : self.now() - timedAt;
    }

    long ackMillis() {
        return Math.max(ackMillis, unacknowledgedMillis());
    }

    /** Whether the learner has fallen too far behind, beyond what it had to catch up on when it joined. */
    boolean overflows() {
        backlogAllowance = Math.min(backlogAllowance, link.backlogBytes());
        long limit = self.tuning.backlogBytes() / (sendsProposals ? 1 : 4);
        return link.backlogBytes() > limit + backlogAllowance;
    }

    boolean sendsProposals() {
        return sendsProposals;
    }

    long sent() {
        return sent;
    }
}
