package io.quorate.zab;

import io.quorate.replica.ReplicaEvent.Kind;
import io.quorate.replica.ReplicaStatus.State;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Phase 1 at a would-be leader: it picks an epoch above all that a quorum has promised, and collects a quorum's promises
 * for it, from nodes whose history is not ahead of its own. That last check is what makes any election safe.
 */
final class Discovery {
    private static final long UNKNOWN = -1;

    /** Time for election links to come up before a voter without one is written off. */
    private static final long LINK_GRACE_MILLIS = 400;

    private final Role role;
    private final Self self;
    private final Election election;
    private final Feeds feeds;
    private final Runnable done;
    private final Vote own;
    private final long startedAt;
    private final Map<Long, Long> acceptedEpochs = new HashMap<>();
    private final Set<Long> promised = new HashSet<>();
    private final Set<Long> refused = new HashSet<>();
    private final Set<Long> elsewhere = new HashSet<>();
    private long epoch = UNKNOWN;

    private boolean finished;

    /** Runs {@code done} once the epoch is this node's currentEpoch, which is then on its way to the disk. */
    Discovery(Role role, Election election, Feeds feeds, Runnable done) {
        this.role = role;
        this.self = role.self;
        this.election = election;
        this.feeds = feeds;
        this.done = done;
        own = self.candidacy();
        startedAt = self.now();
    }

    void start() {
        acceptedEpochs.put(self.id, self.credentials.acceptedEpoch());
        chooseEpoch();
    }

    void introduced(Feed feed) {
        if (counts(feed)) {
            acceptedEpochs.put(feed.id(), feed.info().acceptedEpoch());
        }
        chooseEpoch();
        offerEpoch();
    }

    /** An Apache observer does not know that a pending change makes it a voter, and keeps no voter's promises. */
    static boolean counts(Feed feed) {
        return feed.info().counts() && (feed.info().quorate() || !feed.info().observer());
    }

    private void chooseEpoch() {
        if (epoch != UNKNOWN || !self.roster.quorums().isQuorum(acceptedEpochs.keySet())) {
            return;
        }
        acceptedEpochs.keySet().removeIf(id -> !self.roster.quorums().isVoter(id));
        epoch = 1 + acceptedEpochs.values().stream().reduce(0L, Math::max);
        if (self.credentials.cluster() == null && self.history.lastLogged() == 0) {
            self.credentials.joinCluster(self.newClusterId());
        }
        self.credentials.promise(epoch);
        // The learners store their promises while this node stores its own, which counts only once it is on disk.
        offerEpoch();
        role.whenDurable(() -> {
            promised.add(self.id);
            finishIfPromised();
        });
    }

    private void offerEpoch() {
        if (epoch != UNKNOWN) {
            feeds.at(Feed.Stage.INTRODUCED).stream()
                    .filter(feed -> feed.info().counts())
                    .forEach(feed -> feed.offerEpoch(epoch));
        }
    }

    void ackedEpoch(Feed feed, Vote history, boolean fresh) {
        if (finished || !counts(feed) || promised.contains(feed.id())) {
            return;
        }
        if (fresh && own.covers(history)) {
            promised.add(feed.id());
            finishIfPromised();
            return;
        }
        refused.add(feed.id());
        if (fresh) {
            feed.drop(Kind.LINK_LOST, "its history is ahead of this node's");
        }
        giveUpIfHopeless();
    }

    private void finishIfPromised() {
        if (!finished && promised.contains(self.id) && self.roster.quorums().isQuorum(promised)) {
            finished = true;
            self.credentials.enter(epoch);
            done.run();
        }
    }

    /** Notes voters that have turned to another candidate since this one won. */
    void heard(long voter, Notification theirs) {
        boolean backsThis = theirs.vote().candidate() == self.id;
        boolean mayYet = theirs.state() == State.LOOKING
                ? theirs.round() <= election.round() && theirs.vote().compareTo(own) <= 0
                : backsThis;
        if (mayYet) {
            elsewhere.remove(voter);
        } else {
            elsewhere.add(voter);
        }
    }

    /** Gives up as soon as the supporters that are still possible are no quorum, rather than sit out initLimit. */
    void giveUpIfHopeless() {
        long age = self.now() - startedAt;
        Set<Long> possible = new TreeSet<>(feeds.ids(Discovery::counts));
        boolean overdue = epoch == UNKNOWN && age > self.settings.syncMillis();
        if (!overdue) {
            for (long voter : self.roster.quorums().voters()) {
                if (age < LINK_GRACE_MILLIS || (election.links.isConnected(voter) && !elsewhere.contains(voter))) {
                    possible.add(voter);
                }
            }
        }
        if (!finished) {
            possible.removeAll(refused);
        }
        possible.add(self.id);
        if (!self.roster.quorums().isQuorum(possible)) {
            if (overdue) {
                // Voters that back it and never arrive cannot reach its quorum port.
                self.grudges.shun(self.id);
            }
            role.giveUp("elected, but only " + possible + " can follow this node");
        }
    }
}
