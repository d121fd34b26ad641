package io.quorate.agent.recorder;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Notices when the whole process does not run, by waking up late, and when the replica thread alone does not, by
 * asking it something. One thread calls {@link #tick} every {@link #TICK_MILLIS}.
 */
final class StallWatch {
    static final long TICK_MILLIS = 100;
    private static final long MIN_STALL_MILLIS = 200;
    private static final int TICKS_PER_READING = 20;

    private final LongSupplier monotonicMillis;
    private final LongSupplier gcPausedMillis;
    private final Supplier<CompletableFuture<?>> askReplica;
    private final Consumer<Event> stalls;
    private HostPressure pressure = HostPressure.read();
    private long ticks;
    private long lastTick;
    private long lastGc;
    private @Nullable CompletableFuture<?> question;
    /** Counted in ticks, so that a pause of the whole process adds nothing. */
    private long unansweredTicks;

    StallWatch(
            LongSupplier monotonicMillis,
            LongSupplier gcPausedMillis,
            Supplier<CompletableFuture<?>> askReplica,
            Consumer<Event> stalls) {
        this.monotonicMillis = monotonicMillis;
        this.gcPausedMillis = gcPausedMillis;
        this.askReplica = askReplica;
        this.stalls = stalls;
        lastTick = monotonicMillis.getAsLong();
        lastGc = gcPausedMillis.getAsLong();
    }

    void tick(long wallMillis) {
        long now;
        long gc;
        // A collection between the two readings would be in one and not in the other.
        do {
            gc = gcPausedMillis.getAsLong();
            now = monotonicMillis.getAsLong();
        } while (gc != gcPausedMillis.getAsLong());
        long lost = now - lastTick - TICK_MILLIS - (gc - lastGc);
        lastTick = now;
        lastGc = gc;
        if (lost >= MIN_STALL_MILLIS || ++ticks % TICKS_PER_READING == 0) {
            HostPressure before = pressure;
            pressure = HostPressure.read();
            if (lost >= MIN_STALL_MILLIS) {
                stalls.accept(Event.of(wallMillis, EventKind.STALL, pressure.explain(before, lost))
                        .lasting(lost));
            }
        }
        if (question != null && !question.isDone()) {
            unansweredTicks++;
            return;
        }
        if (unansweredTicks * TICK_MILLIS > MIN_STALL_MILLIS) {
            stalls.accept(Event.of(wallMillis, EventKind.STALL, "the replica thread alone was busy or blocked")
                    .lasting(unansweredTicks * TICK_MILLIS));
        }
        unansweredTicks = 0;
        question = askReplica.get();
    }
}
