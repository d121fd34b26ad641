package io.quorate.zab;

import io.quorate.replica.ReplicaEvent.Kind;
import io.quorate.wire.WireWriter;
import io.quorate.zab.ReplicaControl.Transfer.Outcome;
import java.util.Comparator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Ends a leadership on purpose. The leader stops proposing until the heir holds everything, then sends its learners to
 * the heir, which runs discovery as any winner would. Apache nodes know no such order: where the Quorate nodes are a
 * quorum, the others join the heir once it leads, and otherwise there has to be an election.
 */
final class HandOver {
    /** Writes are held for no longer than this. */
    private static final long CATCH_UP_MILLIS = 2_000;

    private static final long SETTLE_MILLIS = 10_000;

    /** A sync this slow counts against the leader only if followers are this many times quicker. */
    private static final long SLOW_SYNC_MILLIS = 200;

    private static final int SLOWNESS_FACTOR = 10;

    /** How long the disk must stay slow, and how long a leader must have led, so that leadership cannot flap. */
    private static final long SLOW_FOR_MILLIS = 10_000;

    private static final long TENURE_MILLIS = 30_000;
    private static final long RETRY_MILLIS = 5_000;

    private record Attempt(
            Feed heir, String reason, long ping, long deadline, Consumer<ReplicaControl.Transfer> done) {}

    private final Role role;
    private final Self self;
    private final Feeds feeds;
    private final Broadcast broadcast;
    private final long leadingSince;
    private @Nullable Attempt attempt;

    /** Rises while the disk is slow, and falls while it is not. */
    private long slowMillis;

    private long nextOwnAttemptAt;
    private long tickedAtZxid;

    HandOver(Role role, Feeds feeds, Broadcast broadcast) {
        this.role = role;
        this.self = role.self;
        this.feeds = feeds;
        this.broadcast = broadcast;
        leadingSince = self.now();

        nextOwnAttemptAt = leadingSince;
    }

    void begin(@Nullable Long wanted, String reason, Consumer<ReplicaControl.Transfer> done) {
        Feed heir = fittest(wanted);
        if (broadcast.isEnding() || self.roster.quorums().pending() != null) {
            done.accept(result(Outcome.REFUSED, "a hand-over or a membership change is under way"));
        } else if (wanted != null && wanted == self.id) {
            done.accept(result(Outcome.TRANSFERRED, "node " + self.id + " leads already"));
        } else if (heir == null) {
            String who = wanted == null ? "no other node is" : "node " + wanted + " is not";
            done.accept(result(Outcome.REFUSED, who + " a synchronised voter"));
        } else {
            attempt = new Attempt(heir, reason, feeds.nextPing(), self.now() + CATCH_UP_MILLIS, done);
            broadcast.hold();
            feeds.ping();
        }
    }

    private ReplicaControl.Transfer result(Outcome outcome, String detail) {
        return new ReplicaControl.Transfer(outcome, self.id, detail);
    }

    /** Prefers a follower that answers promptly, then one that can be named as heir, then the higher id. */
    private @Nullable Feed fittest(@Nullable Long wanted) {
        return feeds
                .select(feed -> feed.votes()
                        && self.roster.active().hasWeight(feed.id())
                        && (wanted == null || wanted == feed.id()))
                .stream()
                .max(Comparator.comparing((Feed feed) -> feed.silentMillis() <= self.settings.tickMillis())
                        .thenComparingLong(feed -> -(feed.ackMillis() / SLOW_SYNC_MILLIS))
                        .thenComparing(feed -> feed.info().quorate())
                        .thenComparingLong(Feed::id))
                .orElse(null);
    }

    /** Completes the hand-over once everything is committed, and the heir has it and has shown that it is alive. */
    void progressed() {
        Attempt current = attempt;
        long end = self.history.lastLogged();
        if (current == null
                || self.history.applied() < end
                || current.heir.acked() < end
                || current.heir.pingAnswered() < current.ping) {
            return;
        }
        attempt = null;
        long heir = current.heir.id();
        boolean named = current.heir.info().quorate()
                && feeds.areQuorum(feed -> feed.votes() && feed.info().quorate());
        role.succession.awaitLeader(SETTLE_MILLIS, leader -> current.done.accept(outcome(heir, named, leader)));
        if (named) {
            feeds.select(Feed::isLive).forEach(feed -> feed.tell(PacketType.HAND_OVER, heir, new WireWriter()));
            role.succession.handedOver(heir, current.reason);
        } else {
            self.report(Kind.HANDED_OVER, null, current.reason);
            self.grudges.shun(self.id);
            role.giveUp("it stood down: " + current.reason);
        }
    }

    private ReplicaControl.Transfer outcome(long heir, boolean named, @Nullable Long leader) {
        if (leader == null || leader == self.id) {
            return new ReplicaControl.Transfer(Outcome.FAILED, leader, "no other node took the lead");
        }
        if (named && leader == heir) {
            return new ReplicaControl.Transfer(Outcome.TRANSFERRED, leader, "node " + leader + " leads");
        }
        String cause = named
                ? "node " + heir + " did not take the lead"
                : "an heir can be chosen only if it and a quorum run Quorate";
        return new ReplicaControl.Transfer(Outcome.ELECTED, leader, cause + ", so an election picked node " + leader);
    }

    void tick() {
        Attempt current = attempt;
        if (current == null) {
            considerLeaving();
        } else if (self.now() > current.deadline || !current.heir.isLive()) {
            attempt = null;
            broadcast.release();
            current.done.accept(result(Outcome.FAILED, "node " + current.heir.id() + " did not catch up in time"));
        } else {
            progressed();
        }
    }

    private void considerLeaving() {
        Feed heir = fittest(null);
        long now = self.now();
        long latency = broadcast.disk.latencyMillis();
        // An idle disk gives no evidence either way.
        if (tickedAtZxid != self.history.lastLogged() || broadcast.disk.waitingMillis() > 0) {
            boolean slow = heir != null && latency >= Math.max(SLOW_SYNC_MILLIS, SLOWNESS_FACTOR * heir.ackMillis());
            slowMillis = Math.max(0, slowMillis + (slow ? 1 : -1) * self.settings.pulseMillis());
        }
        tickedAtZxid = self.history.lastLogged();
        if (heir == null || now < nextOwnAttemptAt) {
            return;
        }
        long waiting = broadcast.disk.waitingMillis();
        if (waiting > self.settings.syncMillis() / 2 && waiting > SLOWNESS_FACTOR * heir.ackMillis()) {
            self.report(Kind.DISK_STALLED, null, "a sync has not finished", 0, waiting);
            leave("its disk has hung for " + waiting + " ms");
        } else if (slowMillis > SLOW_FOR_MILLIS && latency >= SLOW_SYNC_MILLIS && now - leadingSince > TENURE_MILLIS) {
            leave("its disk takes " + latency + " ms to sync, and that of node " + heir.id() + " " + heir.ackMillis());
        } else if (broadcast.isShortOfZxids()) {
            leave("the epoch is running out of zxids");
        }
    }

    private void leave(String reason) {
        nextOwnAttemptAt = self.now() + RETRY_MILLIS;
        begin(null, reason, ignored -> {});
    }

    void abandon() {
        if (attempt != null) {
            attempt.done.accept(new ReplicaControl.Transfer(Outcome.FAILED, null, "the node lost the lead first"));
        }
    }
}
