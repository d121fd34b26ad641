package io.quorate.cli.bench;

import io.quorate.cli.output.CliException;
import io.quorate.wire.OpCode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The workloads that set something up and then time one big event. At least one round is measured. */
final class Rounds {
    private static final int EXPIRING_TIMEOUT_MILLIS = 6000;
    private static final int EXPIRY_POLL_MILLIS = 5;
    private static final Duration EXPIRY_LIMIT = Duration.ofMinutes(5);
    private static final int FILL_FAN_OUT = 1000;

    /** Returns the nanoseconds that count. */
    private interface Timed {
        long run() throws InterruptedException;
    }

    private final Fleet fleet;
    private final List<Session> sessions;
    private final Znodes znodes;
    private final BenchPlan plan;
    private Consumer<Phase> phases = phase -> {};
    private Phase timedPhase = Phase.WARMING_UP;

    Rounds(Fleet fleet, List<Session> sessions, Znodes znodes, BenchPlan plan) {
        this.fleet = fleet;
        this.sessions = sessions;
        this.znodes = znodes;
        this.plan = plan;
    }

    BenchResult run(Consumer<Phase> listener) throws InterruptedException {
        phases = listener;
        return switch (plan.workload()) {
            case WATCHES -> {
                List<Session> watchers = fleet.open(plan.count(), Fleet.SESSION_TIMEOUT_MILLIS);
                BenchResult result = repeat(() -> fireWatches(watchers));
                fleet.close(watchers);
                yield result;
            }
            case CONNECT -> repeat(this::connect);
            case EXPIRE -> repeat(this::expire);
            case EPHEMERALS -> repeat(this::closeOwner);
            case FILL -> fill();
            case WRITE, READ, MIXED, CREATE_DELETE, SEQUENTIAL, MULTI, CHILDREN ->
                throw new IllegalArgumentException("not in rounds");
        };
    }

    private BenchResult repeat(Timed round) throws InterruptedException {
        for (long end = System.nanoTime() + plan.warmup().toNanos(); System.nanoTime() < end; ) {
            round.run();
        }
        timedPhase = Phase.MEASURING;
        Tally tally = new Tally();
        long total = 0;
        long end = System.nanoTime() + plan.duration().toNanos();
        do {
            long nanos = round.run();
            tally.succeeded(plan.count(), nanos);
            total += nanos;
        } while (System.nanoTime() < end);
        return tally.result(plan.workload(), znodes.root(), total);
    }

    private long startClock() {
        phases.accept(timedPhase);
        return System.nanoTime();
    }

    private long stopClock(long startNanos) {
        long nanos = System.nanoTime() - startNanos;
        phases.accept(Phase.PREPARING);
        return nanos;
    }

    private long fireWatches(List<Session> watchers) throws InterruptedException {
        byte[] path = znodes.rootPath();
        znodes.sync(watchers);
        new Burst(fleet, watchers, watchers.size(), (out, session, n) -> Requests.read(out, OpCode.EXISTS, path, true))
                .run("setting watches");
        CompletableFuture<Boolean> allFired = new CompletableFuture<>();
        Session.Listener counter = new Session.Listener() {
            private int fired;

            @Override
            public void notified() {
                if (++fired == watchers.size()) {
                    allFired.complete(true);
                }
            }
        };
        fleet.call(() -> {
            watchers.forEach(watcher -> watcher.listen(counter));
            return true;
        });
        long start = startClock();
        new Burst(fleet, sessions, 1, (out, session, n) -> Requests.setData(out, path, znodes.value()))
                .run("the write");
        fleet.await(allFired);
        return stopClock(start);
    }

    private long connect() throws InterruptedException {
        long start = startClock();
        List<Session> group = fleet.open(plan.count(), Fleet.SESSION_TIMEOUT_MILLIS);
        long nanos = stopClock(start);
        fleet.close(group);
        return nanos;
    }

    /** What counts is the time beyond the session timeout until the last ephemeral has gone. */
    private long expire() throws InterruptedException {
        List<Session> group = fleet.open(plan.count(), EXPIRING_TIMEOUT_MILLIS);
        znodes.createChildren(group, group.size(), Requests.EPHEMERAL);
        znodes.sync(sessions);
        znodes.sync(group);
        long timeoutNanos = TimeUnit.MILLISECONDS.toNanos(fleet.call(group.get(0)::timeoutMillis));
        long start = startClock();
        fleet.execute(() -> group.forEach(Session::abandon));
        while (znodes.countChildren() > 0) {
            if (System.nanoTime() - start > timeoutNanos + EXPIRY_LIMIT.toNanos()) {
                throw CliException.failed("the sessions did not expire");
            }
            // Polling is a load too, so it is sparse until expiry is near.
            boolean early = System.nanoTime() - start < timeoutNanos - TimeUnit.SECONDS.toNanos(1);
            Thread.sleep(early ? 500 : EXPIRY_POLL_MILLIS);
        }
        return Math.max(0, stopClock(start) - timeoutNanos);
    }

    private long closeOwner() throws InterruptedException {
        List<Session> owner = fleet.open(1, Fleet.SESSION_TIMEOUT_MILLIS);
        znodes.createChildren(owner, plan.count(), Requests.EPHEMERAL);
        znodes.sync(sessions);
        long start = startClock();
        fleet.close(owner);
        znodes.sync(sessions);
        long nanos = stopClock(start);
        if (znodes.countChildren() > 0) {
            throw CliException.failed("the session was closed, but its ephemerals remain");
        }
        return nanos;
    }

    /** In folders of a thousand. */
    private BenchResult fill() throws InterruptedException {
        int folders = (plan.count() + FILL_FAN_OUT - 1) / FILL_FAN_OUT;
        znodes.createChildren(sessions, folders, Requests.PERSISTENT);
        Operation create = (out, session, n) -> Requests.create(
                out, Znodes.child(znodes.child(n / FILL_FAN_OUT), n), znodes.value(), Requests.PERSISTENT);
        timedPhase = Phase.MEASURING;
        long start = startClock();
        Tally tally = new Burst(fleet, sessions, plan.count(), create)
                .window(plan.inFlight())
                .run("creating znodes");
        return tally.result(plan.workload(), znodes.root(), stopClock(start));
    }
}
