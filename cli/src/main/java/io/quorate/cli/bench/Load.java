package io.quorate.cli.bench;

import io.quorate.wire.WireReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * An endless stream of requests, timed. Without a rate, each reply makes room for the next request. With one, each
 * request has its own due time and is timed from then, however late it leaves: a stall is charged to all that it delayed.
 */
final class Load {
    private static final long FINEST_PACE_NANOS = 100_000;
    private static final long COARSEST_PACE_NANOS = 100_000_000;
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(10);

    /** Unsent requests enter the histogram in at most this many steps for each session. */
    private static final int UNSENT_STEPS = 1000;

    private final Fleet fleet;
    private final Operation operation;
    private final BenchPlan plan;
    private final List<Lane> lanes = new ArrayList<>();
    private final double intervalNanos;
    private final long originNanos = System.nanoTime();
    private final CompletableFuture<Boolean> drained = new CompletableFuture<>();
    private Tally tally = new Tally();
    private long measuredFromNanos;
    private long inFlight;
    private long paced;
    private boolean stopped;

    Load(Fleet fleet, List<Session> sessions, Operation operation, BenchPlan plan) {
        this.fleet = fleet;
        this.operation = operation;
        this.plan = plan;
        this.intervalNanos = plan.rate() == 0 ? 0 : 1e9 / plan.rate();
        sessions.forEach(session -> lanes.add(new Lane(session)));
    }

    BenchResult run(String root, Consumer<Phase> phases) throws InterruptedException {
        phases.accept(Phase.WARMING_UP);
        fleet.execute(() -> lanes.forEach(lane -> lane.session.listen(lane)));
        keepPace(plan.warmup());
        phases.accept(Phase.MEASURING);
        fleet.execute(() -> {
            tally = new Tally();
            measuredFromNanos = fleet.now();
        });
        keepPace(plan.duration());
        fleet.execute(this::stop);
        fleet.finishes(drained, DRAIN_LIMIT);
        return fleet.call(() -> {
            lanes.forEach(Lane::finish);
            return tally.result(plan.workload(), root, fleet.now() - measuredFromNanos);
        });
    }

    /** The event loop's own timers are too coarse for this. */
    private void keepPace(Duration time) throws InterruptedException {
        long end = System.nanoTime() + time.toNanos();
        for (long now = System.nanoTime(); now < end; now = System.nanoTime()) {
            long nap = Math.min(end - now, COARSEST_PACE_NANOS);
            if (plan.rate() > 0) {
                fleet.execute(this::promptDue);
                nap = Math.min(nap, Math.max(FINEST_PACE_NANOS, dueNanos(dueBy(now)) - now));
            }
            LockSupport.parkNanos(nap);
            fleet.checkHealthy();
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
        }
    }

    private void promptDue() {
        long due = dueBy(fleet.now());
        for (paced = Math.max(paced, due - lanes.size()); paced < due; paced++) {
            lanes.get((int) (paced % lanes.size())).session.prompt();
        }
    }

    /** How many requests, over all sessions, are due by then. */
    private long dueBy(long nanos) {
        return (long) ((nanos - originNanos) / intervalNanos) + 1;
    }

    private long dueNanos(long request) {
        return originNanos + (long) (request * intervalNanos);
    }

    private void stop() {
        if (plan.rate() > 0) {
            lanes.forEach(lane -> lane.session.prompt());
            lanes.forEach(Lane::countUnsent);
        }
        stopped = true;
        if (inFlight == 0) {
            drained.complete(true);
        }
    }

    /** One session's share. */
    private final class Lane implements Session.Listener {
        final Session session;
        private long sent;
        private boolean waiting;
        private long waitingSinceNanos;

        Lane(Session session) {
            this.session = session;
        }

        private long nextDueNanos(long ahead) {
            return dueNanos((sent + ahead) * lanes.size() + session.index());
        }

        @Override
        public void ready(Session unused) {
            long now = fleet.now();
            while (!stopped && session.inFlight() < plan.inFlight()) {
                long start = plan.rate() == 0 ? now : nextDueNanos(0);
                if (start > now) {
                    return;
                }
                if (!waiting) {
                    waiting = true;
                    waitingSinceNanos = now;
                }
                session.send(operation, sent++, start);
                inFlight++;
            }
        }

        @Override
        public void replied(Session unused, int error, long startNanos, WireReader body) {
            long now = fleet.now();
            // A multi that fails says so in its first entry, whose type is then -1.
            if (error == 0 && plan.workload() == Workload.MULTI && body.readInt() < 0) {
                tally.failed("multi-failed", 1);
            } else if (error != 0) {
                tally.failed(Tally.errorName(error), 1);
            } else {
                tally.succeeded(1, now - startNanos);
                stalledUntil(now);
                waiting = session.inFlight() > 0;
                waitingSinceNanos = now;
            }
            if (--inFlight == 0 && stopped) {
                drained.complete(true);
            }
        }

        @Override
        public boolean readsWholeBodies() {
            return false;
        }

        private void stalledUntil(long now) {
            tally.stalled(now - Math.max(waitingSinceNanos, measuredFromNanos));
        }

        @Override
        public void dropped() {
            tally.dropped();
        }

        void countUnsent() {
            long overdueNanos = fleet.now() - nextDueNanos(0);
            long unsent = overdueNanos < 0 ? 0 : (long) (overdueNanos / (intervalNanos * lanes.size())) + 1;
            long step = Math.max(1, unsent / UNSENT_STEPS);
            for (long i = 0; i < unsent; i += step) {
                tally.neverSent(Math.min(step, unsent - i), Math.max(0, fleet.now() - nextDueNanos(i)));
            }
        }

        void finish() {
            if (waiting) {
                stalledUntil(fleet.now());
            }
            if (session.inFlight() > 0) {
                tally.failed("unanswered", session.inFlight());
            }
            session.listen(Session.Listener.NONE);
        }
    }
}
