package io.quorate.zab;

import io.quorate.replica.ReplicaStatus.Learner;
import io.quorate.replica.ReplicaStatus.Phase;
import io.quorate.replica.ReplicaStatus.State;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One stretch of a node's life. Timers and disk completions that arrive after it has ended are dropped. */
abstract sealed class Role permits Looking, Leading, Following {
    final Self self;
    final Succession succession;
    private boolean ended;
    private Phase phase;
    private long sinceWallMillis;

    Role(Self self, Succession succession, Phase first) {
        this.self = self;
        this.succession = succession;
        phase = first;
        sinceWallMillis = self.loop.wallMillis();
    }

    abstract void start();

    /** Closes the role's links and images. */
    abstract void release();

    /** Called several times a second. */
    abstract void tick();

    abstract State state();

    /** The candidate that the node backs, or its leader. */
    abstract Vote vote();

    /** In words, what keeps the node from serving. */
    abstract String obstacle();

    /** A notification from a node of this cluster. */
    abstract void heard(long peer, Notification notification);

    /** The election link to a peer is gone, or could not be opened. */
    void disconnected(long peer) {}

    /** How long the node has gone without word from a quorum. */
    long outOfTouchMillis() {
        return 0;
    }

    List<Learner> learners() {
        return List.of();
    }

    final void end() {
        ended = true;
        release();
    }

    final boolean ended() {
        return ended;
    }

    final Phase phase() {
        return phase;
    }

    final boolean serving() {
        return phase == Phase.BROADCAST;
    }

    final @Nullable String waitingFor() {
        return serving() ? null : obstacle();
    }

    final long sinceWallMillis() {
        return sinceWallMillis;
    }

    final void enter(Phase next) {
        phase = next;
        sinceWallMillis = self.loop.wallMillis();
    }

    final void after(long delayMillis, Runnable task) {
        self.loop.after(delayMillis, unlessEnded(task));
    }

    final void atTurnEnd(Runnable task) {
        self.loop.atTurnEnd(unlessEnded(task));
    }

    final void whenDurable(Runnable task) {
        self.store.whenDurable(unlessEnded(task));
    }

    /** Ends this role, if it has not ended already, and starts an election. */
    final void giveUp(String reason) {
        if (!ended) {
            succession.look(reason);
        }
    }

    private Runnable unlessEnded(Runnable task) {
        return () -> {
            if (!ended) {
                task.run();
            }
        };
    }
}
