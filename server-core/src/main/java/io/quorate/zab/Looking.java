package io.quorate.zab;

import io.quorate.membership.Quorums;
import io.quorate.replica.ReplicaEvent.Kind;
import io.quorate.replica.ReplicaStatus.Phase;
import io.quorate.replica.ReplicaStatus.State;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Phase 0, fast leader election. The node backs the best candidate that it hears from directly, since it could not
 * follow any other. Safety does not rest on the outcome: discovery checks the winner against a quorum.
 */
final class Looking extends Role {
    /** How long a quorum that agrees waits for a better vote from voters that may still answer. */
    private static final long GRACE_MILLIS = 50;

    private static final long RESEND_MILLIS = 200;
    private static final long SLOWEST_RESEND_MILLIS = 1_000;
    private static final long FIRST_REDIAL_MILLIS = 600;
    private static final long SLOWEST_REDIAL_MILLIS = 5_000;
    private static final long STALL_MILLIS = 1_000;

    private final Election election;
    private final Map<Long, Notification> positions = new TreeMap<>();
    private final Map<Long, Long> heardAt = new HashMap<>();
    private final Set<Long> foreigners = new TreeSet<>();
    private Vote vote;
    private boolean drained;
    private boolean inGrace;
    private long startedAt;
    private long resendAt;
    private long redialAt;
    private long stallAt;
    private String reportedObstacle = "";

    Looking(Self self, Succession succession, Election election) {
        super(self, succession, Phase.ELECTION);
        this.election = election;
        vote = noVote();
    }

    @Override
    void start() {
        startedAt = self.now();
        resendAt = startedAt + RESEND_MILLIS;
        redialAt = startedAt + FIRST_REDIAL_MILLIS;
        postponeStall();
        election.enterRound(election.round() + 1);
        election.vouching.newElection();
        dial(voter -> !election.links.isConnected(voter));
        // A vote claims that the log would survive a power cut.
        whenDurable(() -> {
            drained = true;
            reconsider(true);
        });
    }

    boolean drained() {
        return drained;
    }

    @Override
    void heard(long voter, Notification theirs) {
        heardAt.put(voter, self.now());
        foreigners.remove(voter);
        election.vouching.heard(voter, theirs);
        Notification earlier = positions.put(voter, theirs);
        boolean looking = theirs.state() == State.LOOKING;
        boolean newRound = looking && theirs.round() > election.round();
        if (newRound) {
            election.enterRound(theirs.round());
        }
        boolean announced = reconsider(newRound);
        boolean uninformed = earlier == null
                || earlier.state() != State.LOOKING
                || (!earlier.equals(theirs)
                        && (theirs.round() < election.round() || theirs.vote().compareTo(vote) < 0));
        if (looking && uninformed && !announced && !ended()) {
            election.tell(voter);
        }
    }

    void heardForeigner(long voter) {
        heardAt.put(voter, self.now());
        positions.remove(voter);
        foreigners.add(voter);
    }

    @Override
    void disconnected(long peer) {
        positions.remove(peer);
        reconsider(false);
    }

    @Override
    void tick() {
        long now = self.now();
        long age = now - startedAt;
        if (now >= redialAt) {
            // Votes that go unanswered may be going into a half-open connection.
            long silence = Math.min(age, SLOWEST_REDIAL_MILLIS);
            dial(voter -> now - heardAt.getOrDefault(voter, startedAt) >= silence);
            redialAt = now + silence;
        }
        boolean resend = now >= resendAt;
        if (resend) {
            dial(voter -> !election.links.isConnected(voter));
            resendAt = now + Math.max(RESEND_MILLIS, Math.min(age / 4, SLOWEST_RESEND_MILLIS));
        }
        if (now >= stallAt) {
            if (positions.values().stream().anyMatch(election::learnPendingChange)) {
                succession.look("another voter knows of a pending change");
                return;
            }
            resend |= breakStall();
        }
        reconsider(resend);
    }

    /** With enough voters present and still no winner, the favourite is probably out of the others' reach. */
    private boolean breakStall() {
        postponeStall();
        String obstacle = obstacle();
        if (!obstacle.equals(reportedObstacle)) {
            reportedObstacle = obstacle;
            self.report(Kind.WAITING, null, obstacle);
        }
        Set<Long> present = voters(theirs -> theirs.state() == State.LOOKING);
        if (!vote.backsSomeone() || present.isEmpty()) {
            return false;
        }
        present.add(self.id);
        if (!self.roster.active().isQuorum(present)) {
            return false;
        }
        if (self.random.nextBoolean()) {
            self.grudges.shun(vote.candidate());
        }
        election.enterRound(election.round() + 1);
        return true;
    }

    private void postponeStall() {
        stallAt = self.now() + STALL_MILLIS + self.random.nextLong(STALL_MILLIS / 2);
    }

    private void dial(Predicate<Long> needed) {
        for (long voter : self.roster.quorums().voters()) {
            if (voter != self.id && needed.test(voter)) {
                election.links.dial(voter);
            }
        }
    }

    /** Picks a candidate afresh and finishes if it can. Returns whether all voters were told of the choice. */
    private boolean reconsider(boolean announce) {
        if (!drained) {
            return false;
        }
        Vote best = bestCandidate();
        boolean changed = !best.equals(vote);
        vote = best;
        if (changed && best.backsSomeone() && self.roster.isVoter()) {
            self.report(Kind.VOTED, best.candidate(), "round " + election.round());
        }
        if (changed || announce) {
            election.announce();
        }
        if (!joinLeader() && hasAgreement()) {
            finishOrWait();
        }
        return changed || announce;
    }

    private Vote noVote() {
        return self.roster.isVoter() ? Vote.abstention(self.id) : Vote.NONE;
    }

    /** A node that is no voter backs one all the same: a change that it has not heard of may be waiting for its vote. */
    private Vote bestCandidate() {
        Vote best = isEligible(self.candidacy()) ? self.candidacy() : noVote();
        for (Map.Entry<Long, Notification> position : positions.entrySet()) {
            Vote theirs = position.getValue().vote();
            boolean stands = theirs.candidate() == position.getKey()
                    && position.getValue().state() == State.LOOKING;
            if (stands && theirs.compareTo(best) > 0 && isEligible(theirs)) {
                best = theirs;
            }
        }
        return best;
    }

    private boolean isEligible(Vote candidate) {
        Quorums quorums = self.roster.quorums();
        long id = candidate.candidate();
        return (quorums.active().hasWeight(id) || quorums.newest().hasWeight(id))
                && !self.grudges.shuns(id)
                && election.vouching.mayBack(candidate);
    }

    /** Follows a node that says it leads, if its backers are a quorum, with this node where it may vote. */
    private boolean joinLeader() {
        for (Map.Entry<Long, Notification> position : positions.entrySet()) {
            long leader = position.getKey();
            Vote claim = position.getValue().vote();
            if (position.getValue().state() != State.LEADING
                    || claim.candidate() != leader
                    || !self.grudges.mayJoin(leader)) {
                continue;
            }
            Set<Long> settled = voters(theirs -> theirs.state() != State.LOOKING && backs(theirs, leader));
            Set<Long> backers = voters(theirs -> backs(theirs, leader));
            boolean counts = self.credentials.vouches() || election.vouching.mayBack(claim);
            if (counts && !self.grudges.shuns(leader)) {
                backers.add(self.id);
            }
            if (self.roster.active().isQuorum(counts ? backers : settled)) {
                finish(claim, counts);
                return true;
            }
        }
        return false;
    }

    private static boolean backs(Notification theirs, long candidate) {
        return theirs.vote().candidate() == candidate && theirs.vote().backsSomeone();
    }

    private boolean hasAgreement() {
        return vote.backsSomeone() && self.roster.quorums().isQuorum(agreeing());
    }

    private Set<Long> agreeing() {
        Set<Long> agreeing = voters(theirs -> theirs.round() == election.round()
                && (theirs.state() == State.LOOKING ? theirs.vote().equals(vote) : backs(theirs, vote.candidate())));
        agreeing.add(self.id);
        return agreeing;
    }

    private void finishOrWait() {
        Set<Long> agreeing = agreeing();
        if (self.roster.quorums().voters().stream()
                .allMatch(voter -> agreeing.contains(voter) || !election.links.mayAnswer(voter))) {
            finish(vote, true);
        } else if (!inGrace) {
            inGrace = true;
            after(GRACE_MILLIS, () -> {
                inGrace = false;
                if (hasAgreement()) {
                    finish(vote, true);
                }
            });
        }
    }

    private void finish(Vote winner, boolean counts) {
        self.report(Kind.ELECTED, winner.candidate(), "round " + election.round(), 0, self.now() - startedAt);
        succession.settle(winner, counts);
    }

    private Set<Long> voters(Predicate<Notification> test) {
        Set<Long> voters = new TreeSet<>();
        positions.forEach((voter, theirs) -> {
            if (test.test(theirs)) {
                voters.add(voter);
            }
        });
        return voters;
    }

    @Override
    void release() {}

    @Override
    State state() {
        return State.LOOKING;
    }

    @Override
    Vote vote() {
        return vote;
    }

    @Override
    String obstacle() {
        if (!drained) {
            return "its disk to finish a sync";
        }
        String refusal = self.grudges.refusal();
        if (refusal != null) {
            return refusal;
        }
        if (!foreigners.isEmpty()) {
            return Following.refusal("nodes " + foreigners + " hold the history of another cluster");
        }
        if (!self.roster.isVoter()) {
            boolean member = self.roster.isObserver();
            return (member ? "" : "a leader to learn from; it is not a member, and waits for ") + "the voters "
                    + self.roster.active().voters() + " to elect one";
        }
        String objection = election.vouching.objection();
        return objection != null
                ? objection
                : "a quorum of the voters " + self.roster.quorums().voters() + " to agree; it hears "
                        + (positions.isEmpty() ? "none of the others" : positions.keySet());
    }
}
