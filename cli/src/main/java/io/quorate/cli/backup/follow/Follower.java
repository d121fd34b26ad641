package io.quorate.cli.backup.follow;

import io.quorate.agent.api.Deadline;
import io.quorate.cli.Failures;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Console;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.store.Heartbeat;
import io.quorate.cli.store.ObjectStore;
import io.quorate.cli.store.Packing;
import io.quorate.cli.store.catalog.Catalog;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** One run of {@code backup --follow}: a thread for each part, each of which tries again after a failure, until one refuses. */
public final class Follower {
    private static final long FIRST_RETRY_MILLIS = 100;
    private static final long LAST_RETRY_MILLIS = 1_000;
    private static final long REPEAT_WARNING_MILLIS = 60_000;
    private static final long UPKEEP_MILLIS = 500;
    private static final Duration WIND_DOWN = Duration.ofSeconds(5);

    private interface Step {
        void run() throws IOException, InterruptedException;
    }

    private final Shipping shipping;
    private final Console console;
    private final Clock clock;
    private final FollowMeters meters;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final List<Thread> threads = new ArrayList<>();

    public Follower(Shipping shipping, Console console, FollowMeters meters) {
        this.shipping = shipping;
        this.console = console;
        this.meters = meters;
        clock = shipping.clock();
    }

    /** Refuses a place that holds other things, or that would get plain objects beside encrypted ones. */
    public static void check(ObjectStore store, Packing packing) throws IOException {
        List<String> keys = store.list();
        if (!keys.isEmpty()
                && !keys.contains(Heartbeat.KEY)
                && Catalog.of(keys).keys().isEmpty()) {
            throw CliException.refused(
                            store.name() + " holds other things, such as " + keys.get(0) + ". Nothing was changed.")
                    .advise("Give a directory or a prefix that is new or empty.");
        }
        if (packing.recipients().isEmpty() && keys.stream().anyMatch(key -> key.endsWith(Packing.ENCRYPTED))) {
            throw CliException.refused(
                    store.name() + " is encrypted, and --encrypt-to is missing. Nothing was changed.");
        }
    }

    /** Goes on until the thread is interrupted, and returns the last zxid in the store, if it has one. */
    public @Nullable Long run(String host) throws IOException, InterruptedException {
        Lease lease = Lease.take(
                shipping.store(),
                clock,
                Thread::sleep,
                UUID.randomUUID().toString(),
                host,
                shipping.retention().keepMillis());
        AtomicReference<@Nullable Shipper> started = new AtomicReference<>();
        // Listing a large store takes longer than a lease lasts.
        repeat("heartbeat", Lease.BEAT_MILLIS, () -> lease.beat(leadOf(started.get()), false));
        try {
            Merger merger = new Merger(shipping);
            Shipper shipper =
                    new Shipper(shipping, merger, Catalog.of(shipping.store().list()));
            started.set(shipper);
            start(shipper, merger);
            ended.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) Objects.requireNonNull(e.getCause());
        } catch (InterruptedException stoppedByTheOperator) {
            // That is how following ends.
        } finally {
            stop(lease, started.get());
        }
        Shipper.Lead lead = leadOf(started.get());
        return lead == null ? null : lead.cursor().zxid();
    }

    private static Shipper.@Nullable Lead leadOf(@Nullable Shipper shipper) {
        return shipper == null ? null : shipper.lead();
    }

    private void start(Shipper shipper, Merger merger) {
        Keeper keeper = new Keeper(shipping, shipper);
        ClientShipper clients = new ClientShipper(shipping, merger);
        Shipper.Lead resumed = shipper.lead();
        if (resumed != null) {
            console.remark("Resuming " + resumed.history().folder() + " after "
                    + Zxid.hex(resumed.cursor().zxid()) + ".");
        }
        meters.watch(shipper, keeper);
        repeat("transactions", 0, shipper::step, failureTick -> {
            Shipper.Lead lead = shipper.lead();
            return lead != null && lead.completeTick() > failureTick;
        });
        repeat("bases", UPKEEP_MILLIS, keeper::step);
        repeat("merging", UPKEEP_MILLIS, merger::step);
        repeat("addresses", 2 * UPKEEP_MILLIS, () -> {
            Shipper.Lead lead = shipper.lead();
            if (lead != null) {
                clients.step(keeper.newestBase(lead));
            }
        });
    }

    private void repeat(String part, long pauseMillis, Step step) {
        repeat(part, pauseMillis, step, failureTick -> false);
    }

    /** A step that passes may have had nothing to store, so only {@code recovered} shows that a failure is over. */
    private void repeat(String part, long pauseMillis, Step step, LongPredicate recovered) {
        Thread thread = new Thread(() -> loop(part, pauseMillis, step, recovered), "follow-" + part);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((dead, failure) -> ended.completeExceptionally(failure));
        threads.add(thread);
        thread.start();
    }

    private void loop(String part, long pauseMillis, Step step, LongPredicate recovered) {
        long retryMillis = 0;
        Map<String, Long> warned = new HashMap<>();
        boolean toldOfFailure = false;
        long lastFailureTick = 0;
        while (!ended.isDone()) {
            try {
                step.run();
                if (toldOfFailure && recovered.test(lastFailureTick)) {
                    console.remark(part + ": the store has caught up again.");
                    toldOfFailure = false;
                }
                retryMillis = 0;
            } catch (InterruptedException e) {
                return;
            } catch (IOException | CliException e) {
                if (e instanceof CliException failure && isFinal(failure)) {
                    throw failure;
                }
                meters.countFailure();
                lastFailureTick = clock.tick();
                toldOfFailure |= warn(part + ": " + Failures.explain(e).getMessage() + "; trying again", warned);
                retryMillis =
                        Math.min(LAST_RETRY_MILLIS, Math.max(FIRST_RETRY_MILLIS, retryMillis + FIRST_RETRY_MILLIS));
            }
            long pause = Math.max(pauseMillis, retryMillis);
            if (pause > 0) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pause));
            }
        }
    }

    /** Credentials that never worked are a mistake. Those that stop working may be in the middle of a rotation. */
    private boolean isFinal(CliException failure) {
        return failure.exitCode() == ExitCode.REFUSED
                || (failure.exitCode() == ExitCode.USAGE && !meters.hasCaughtUp());
    }

    /** Each kind of failure is told once a minute, whichever object or zxid it names. */
    private boolean warn(String message, Map<String, Long> warned) {
        long now = clock.tick();
        warned.values().removeIf(tick -> now - tick >= REPEAT_WARNING_MILLIS);
        if (!ended.isDone() && warned.putIfAbsent(message.replaceAll("[0-9a-f]{4,}", ""), now) == null) {
            console.warn(message);
            return true;
        }
        return false;
    }

    /** Lets each part finish its step, so that what has been read is stored, and then frees the store for the next writer. */
    private void stop(Lease lease, @Nullable Shipper shipper) throws IOException, InterruptedException {
        boolean orderly = ended.complete(null);
        threads.forEach(LockSupport::unpark);
        Deadline deadline = Deadline.after(WIND_DOWN);
        for (Thread thread : threads) {
            thread.join(deadline.remainingMillis());
            thread.interrupt();
        }
        if (threads.stream().anyMatch(Thread::isAlive)) {
            return;
        }
        try (shipper) {
            lease.beat(leadOf(shipper), true);
        } catch (IOException | CliException e) {
            if (orderly) {
                console.warn("the store was not marked as free: "
                        + Failures.explain(e).getMessage());
            }
        }
    }
}
