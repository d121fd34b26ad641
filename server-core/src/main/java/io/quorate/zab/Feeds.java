package io.quorate.zab;

import io.quorate.replica.ReplicaEvent.Kind;
import io.quorate.replica.ReplicaStatus.Learner;
import io.quorate.txn.Txn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** All the learners that a node feeds. */
final class Feeds {
    /** Links that have not said who they are. The oldest makes way, so that idle ones cannot lock out a voter. */
    private static final int MAX_UNNAMED = 256;

    /** Learners outside the membership: joiners, and nodes that were removed. */
    private static final int MAX_STRANGERS = 32;

    /** More observers than this wait for their images, so that a scale-out cannot starve the voters. */
    private static final int MAX_OBSERVER_IMAGES = 2;

    private final Self self;

    /** Replaced on every change, since feeds are dropped while they are being visited. */
    private Feed[] feeds = {};

    private long pingSequence;
    private long pingedAt;

    Feeds(Self self) {
        this.self = self;
    }

    Feed open(Feed.Source source) {
        List<Feed> unnamed =
                Arrays.stream(feeds).filter(feed -> !feed.isIntroduced()).toList();
        if (unnamed.size() >= MAX_UNNAMED) {
            unnamed.get(0).drop(Kind.LINK_LOST, "it never said who it is");
        }
        feeds = Arrays.copyOf(feeds, feeds.length + 1);
        feeds[feeds.length - 1] = new Feed(self, source);
        return feeds[feeds.length - 1];
    }

    void remove(Feed lost) {
        feeds = Arrays.stream(feeds).filter(feed -> feed != lost).toArray(Feed[]::new);
    }

    /** Returns false, having dropped it, if there is no room for a learner that has just introduced itself. */
    boolean admit(Feed newcomer) {
        // One that calls again has given up its earlier link, and with it whatever it acknowledged there.
        for (Feed feed : select(feed -> feed != newcomer && feed.id() == newcomer.id())) {
            feed.drop(Kind.LINK_LOST, "it connected again");
        }
        Predicate<Feed> stranger = feed -> self.roster.quorums().member(feed.id()) == null;
        if (stranger.test(newcomer) && select(stranger).size() > MAX_STRANGERS) {
            newcomer.drop(Kind.LINK_LOST, "more than " + MAX_STRANGERS + " learners are not members");
            return false;
        }
        return true;
    }

    /** The feeds whose learners have introduced themselves and pass the test. */
    List<Feed> select(Predicate<Feed> test) {
        List<Feed> selected = new ArrayList<>();
        for (Feed feed : feeds) {
            if (feed.isIntroduced() && test.test(feed)) {
                selected.add(feed);
            }
        }
        return selected;
    }

    List<Feed> at(Feed.Stage stage) {
        return select(feed -> feed.stage() == stage);
    }

    /** The ids of the learners that pass the test. The caller may add to the list. */
    List<Long> ids(Predicate<Feed> test) {
        List<Long> ids = new ArrayList<>();
        select(test).forEach(feed -> ids.add(feed.id()));
        return ids;
    }

    /** Whether this node and the learners that pass the test are a quorum. */
    boolean areQuorum(Predicate<Feed> test) {
        List<Long> ids = ids(test);
        ids.add(self.id);
        return self.roster.quorums().isQuorum(ids);
    }

    /** Starts the transfers of the learners that have accepted the epoch, as far as pacing allows. */
    void synchronise(long lastZxid, String config) {
        for (Feed feed : at(Feed.Stage.ACKED_EPOCH)) {
            Transfer plan = feed.plan(lastZxid);
            if (!plan.isImage()
                    || self.roster.quorums().isVoter(feed.id())
                    || select(Feed::isReceivingImage).size() < MAX_OBSERVER_IMAGES) {
                feed.synchronise(plan, config);
            }
        }
    }

    void proposed(Txn txn) {
        for (Feed feed : feeds) {
            feed.proposed(txn);
        }
    }

    void committed(Txn txn, long designatedLeader) {
        for (Feed feed : feeds) {
            feed.committed(txn, designatedLeader);
        }
    }

    void flushCommits() {
        for (Feed feed : feeds) {
            feed.flushCommits();
        }
    }

    /** The number that the next ping will carry, and that learners echo. */
    long nextPing() {
        return pingSequence + 1;
    }

    /** Whether a quorum has answered this ping or a later one, and so still followed this node when it was sent. */
    boolean confirmLeadership(long ping) {
        return areQuorum(feed -> feed.isLive() && feed.pingAnswered() >= ping);
    }

    void ping() {
        pingSequence++;
        pingedAt = self.now();
        for (Feed feed : feeds) {
            feed.ping(pingSequence);
        }
    }

    void tick() {
        if (self.now() - pingedAt >= self.settings.primary().renewalMillis() - self.settings.pulseMillis() / 2) {
            ping();
        }
        for (Feed feed : feeds) {
            feed.check();
        }
    }

    void close() {
        for (Feed feed : feeds) {
            feed.close();
        }
        feeds = new Feed[0];
    }

    List<Learner> status() {
        return select(feed -> true).stream().map(Feed::status).toList();
    }
}
