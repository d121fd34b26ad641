package io.quorate.zab;

import io.quorate.host.Dialer.Protocol;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import io.quorate.replica.ReplicaEvent.Kind;
import io.quorate.replica.ReplicaStatus.Learner;
import io.quorate.replica.ReplicaStatus.Phase;
import io.quorate.replica.ReplicaStatus.State;
import io.quorate.txn.Txn;
import io.quorate.wire.MalformedException;
import io.quorate.wire.Zxid;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The role of a follower or observer: it reaches its leader, and gives it up when it fails or falls silent. */
final class Following extends Role {
    /** An Apache winner listens only after 200 ms of quiet, and after it has written a snapshot. */
    private static final long REACH_MILLIS = 1_500;

    private static final long FIRST_REDIAL_MILLIS = 2;
    private static final long SLOWEST_REDIAL_MILLIS = 40;

    private final Election election;
    private final Vote winner;
    private final boolean counts;
    private final boolean asObserver;
    private final long startedAt;
    private @Nullable LeaderLink current;
    private boolean viaFollower;
    private long redialMillis = FIRST_REDIAL_MILLIS;

    /** The epoch whose leader asked for a cut that this node cannot make. */
    private long needsImageInEpoch = -1;

    Following(Self self, Succession succession, Election election, Vote winner, boolean counts) {
        super(self, succession, Phase.DISCOVERY);
        this.election = election;
        this.winner = winner;
        this.counts = counts;
        asObserver = self.roster.isObserver();
        startedAt = self.now();
    }

    @Override
    void start() {
        dial();
    }

    private void dial() {
        List<Endpoint> addresses = addresses();
        if (addresses.isEmpty()) {
            failToJoin("node " + leader() + " is not a member");
            return;
        }
        LeaderLink link = new LeaderLink(this, counts, asObserver);
        current = link;
        self.dialer.dial(
                Protocol.QUORUM, addresses.stream().map(Endpoint::unresolved).toList(), link);
    }

    /** With observerMasterPort, an observer feeds from a follower, and from the leader if that one fails it. */
    private List<Endpoint> addresses() {
        int port = self.settings.observerMasterPort();
        List<Long> followers = self.roster.active().voters().stream()
                .filter(voter -> voter != leader() && election.links.isConnected(voter))
                .toList();
        viaFollower = asObserver && port != 0 && !followers.isEmpty() && self.now() - startedAt < REACH_MILLIS / 2;
        Member source = self.roster
                .quorums()
                .member(viaFollower ? followers.get(self.random.nextInt(followers.size())) : leader());
        if (source == null) {
            return List.of();
        }
        return viaFollower
                ? source.quorum().stream()
                        .map(endpoint -> new Endpoint(endpoint.host(), port))
                        .toList()
                : source.quorum();
    }

    long leader() {
        return winner.candidate();
    }

    /** Whether a node that cannot vouch for its history is starting a new cluster, and so has nothing to forget. */
    boolean isFounding() {
        return counts && election.vouching.isFounding();
    }

    boolean needsImage(long epoch) {
        return epoch == needsImageInEpoch;
    }

    void retryForImage(long epoch) {
        if (needsImage(epoch)) {
            failToJoin("node " + leader() + " does not send the image that this node needs");
        } else {
            needsImageInEpoch = epoch;
            release();
            dial();
        }
    }

    void linkClosed(LeaderLink link, String reason) {
        if (ended() || link != current) {
            return;
        }
        if (link.answered()) {
            lose(Kind.LINK_LOST, reason);
        } else if (self.now() - startedAt < REACH_MILLIS) {
            // The winner may not know yet that it has won.
            current = null;
            after(redialMillis, this::dial);
            redialMillis = Math.min(2 * redialMillis, SLOWEST_REDIAL_MILLIS);
        } else {
            unreachable(reason);
        }
    }

    private void unreachable(String reason) {
        self.report(Kind.LINK_LOST, leader(), "its quorum port does not answer: " + reason);
        self.grudges.shun(leader());
        failToJoin("cannot reach node " + leader() + ": " + reason);
    }

    private void lose(Kind kind, String reason) {
        self.report(kind, leader(), reason, 0, outOfTouchMillis());
        if (serving()) {
            giveUp("lost the leader, node " + leader() + ": " + reason);
        } else {
            failToJoin("lost node " + leader() + " while joining it: " + reason);
        }
    }

    void failToJoin(String reason) {
        self.grudges.failedToJoin(leader());
        giveUp(reason);
    }

    /** Leaves a leader whose history would replace one that it knows nothing of. */
    void refuse(String cause) {
        self.grudges.refuse(leader(), refusal(cause));
        giveUp(cause);
    }

    static String refusal(String cause) {
        return "an operator: " + cause + ", and this node will not give up its own. To keep its data, stop the other"
                + " nodes, move their data aside and start this one first. To discard it, move this node's data aside";
    }

    /** A reconfig took effect, which may name another leader or change what this node is. */
    void membershipChanged(long designated) {
        Membership active = self.roster.active();
        if (designated != leader()) {
            succession.handedOver(designated, "the new membership names another leader");
        } else if (!active.isVoter(leader())) {
            giveUp("the leader is no longer a voter");
        } else if (asObserver && active.isVoter(self.id) && (viaFollower || !hasQuorateLeader())) {
            succession.settle(vote(), true);
        }
    }

    private boolean hasQuorateLeader() {
        return current != null && current.isQuorate();
    }

    void serve(Forwarder toLeader) {
        enter(Phase.BROADCAST);
        succession.serve(toLeader);
        membershipChanged(leader());
    }

    @Override
    void tick() {
        LeaderLink link = current;
        if (link == null) {
            return;
        }
        long silence = link.silentMillis();
        Relay relay = link.relay();
        if (!link.isOpen() && self.now() - startedAt > self.settings.syncMillis() + REACH_MILLIS) {
            unreachable("connecting timed out");
        } else if (serving() && link.diskWaitMillis() > self.settings.syncMillis()) {
            self.report(Kind.DISK_STALLED, null, "a sync has not finished", 0, link.diskWaitMillis());
            giveUp("its disk has hung for longer than syncLimit");
        } else if (serving() && silence > self.settings.silenceMillis()) {
            lose(Kind.LINK_SILENT, "silent for " + silence + " ms");
        } else if (!serving() && link.isOpen() && silence > self.settings.initMillis()) {
            self.grudges.shun(leader());
            lose(Kind.SYNC_TIMED_OUT, "silent for longer than initLimit");
        } else if (relay != null) {
            relay.tick();
        }
    }

    /** Stops waiting for a winner that has turned to another candidate. */
    @Override
    void heard(long voter, Notification theirs) {
        boolean stands = theirs.vote().candidate() == leader() && theirs.vote().backsSomeone();
        boolean handingOver = theirs.state() == State.FOLLOWING && self.now() - startedAt < REACH_MILLIS / 4;
        boolean lookingAgain = theirs.state() == State.LOOKING && theirs.round() > election.round();
        if (voter == leader() && phase() == Phase.DISCOVERY && (lookingAgain || (!stands && !handingOver))) {
            giveUp("node " + leader() + " is not going to lead");
        }
    }

    @Nullable
    Feed acceptObserver() {
        Relay relay = current == null ? null : current.relay();
        // Asked at each call, since a vote can be gained or lost without reconnecting.
        return relay == null || !self.roster.isVoter() ? null : relay.feeds.open(relay);
    }

    @Override
    void release() {
        if (current != null) {
            current.close();
        }
    }

    @Override
    long outOfTouchMillis() {
        return current == null ? 0 : current.silentMillis();
    }

    @Override
    State state() {
        return self.roster.isObserver() ? State.OBSERVING : State.FOLLOWING;
    }

    @Override
    Vote vote() {
        return serving() ? new Vote(leader(), self.credentials.currentEpoch(), winner.zxid()) : winner;
    }

    @Override
    String obstacle() {
        return phase() == Phase.DISCOVERY
                ? "node " + leader() + " to open a new epoch"
                : "node " + leader() + " to synchronise it and a quorum";
    }

    @Override
    List<Learner> learners() {
        Relay relay = current == null ? null : current.relay();
        return relay == null ? List.of() : relay.feeds.status();
    }

    static void requireSuccessor(long previous, Txn txn) {
        if (!Zxid.follows(previous, txn.zxid())) {
            throw new MalformedException(txn + " would leave a hole after " + Zxid.hex(previous));
        }
    }
}
