package io.quorate.cli.backup.follow;

import io.quorate.agent.api.ApiJson;
import io.quorate.cli.output.CliException;
import io.quorate.cli.store.Heartbeat;
import io.quorate.cli.store.ObjectStore;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a store to one writer, by a heartbeat that a newcomer watches. It compares no clocks and needs no conditional put. Two
 * writers can overlap for a moment, which harms nothing: an object's name says what it holds, and a writer removes only what the
 * store has been seen to do without.
 */
final class Lease {
    static final long BEAT_MILLIS = 1_500;

    /** A writer that is silent for this long is taken for dead, and leaves if it was not. */
    static final long SILENCE_MILLIS = 4_000;

    private static final long LOOK_MILLIS = 250;

    /** Lets time pass. */
    interface Pause {
        void millis(long millis) throws InterruptedException;
    }

    private final ObjectStore store;
    private final Clock clock;
    private Heartbeat own;

    private Lease(ObjectStore store, Clock clock, Heartbeat own) {
        this.store = store;
        this.clock = clock;
        this.own = own;
    }

    /** Refuses if another writer is alive. */
    static Lease take(ObjectStore store, Clock clock, Pause pause, String writer, String host, long keepMillis)
            throws IOException, InterruptedException {
        Heartbeat seen = Heartbeat.read(store);
        int changes = 0;
        for (long since = clock.tick(); seen != null && !seen.stopped() && clock.tick() - since < SILENCE_MILLIS; ) {
            pause.millis(LOOK_MILLIS);
            Heartbeat now = Heartbeat.read(store);
            if (now != null && !now.stopped() && !now.equals(seen)) {
                // One beat may be the last of a dead writer, which a slow store has only now carried out.
                if (++changes > 1) {
                    throw taken(store, now, "is");
                }
                since = clock.tick();
            }
            seen = now;
        }
        Heartbeat first = seen == null
                ? new Heartbeat(Heartbeat.FORMAT, 1, writer, host, 0, false, null, 0, 0, keepMillis)
                : new Heartbeat(
                        Heartbeat.FORMAT,
                        seen.term() + 1,
                        writer,
                        host,
                        0,
                        false,
                        seen.history(),
                        seen.zxid(),
                        seen.completeMillis(),
                        keepMillis);
        store.put(Heartbeat.KEY, ApiJson.writeIndented(first));
        return new Lease(store, clock, first);
    }

    private static CliException taken(ObjectStore store, Heartbeat other, String tense) {
        return CliException.refused("another process " + tense + " writing to " + store.name() + ": " + other.host())
                .advise("Stop one of them, or give each a DEST of its own.");
    }

    /** Tells how far the store has come. It refuses once another writer has taken over. */
    synchronized void beat(Shipper.@Nullable Lead lead, boolean last) throws IOException {
        Heartbeat found = Heartbeat.read(store);
        if (found == null) {
            throw CliException.refused(
                            store.name() + " has lost " + Heartbeat.KEY + ", and may have been emptied or unmounted")
                    .advise("Start the command again, and it ships whatever the store lacks.");
        }
        if (found.term() >= own.term() && !found.writer().equals(own.writer())) {
            throw taken(store, found, "has taken over");
        }
        boolean knows = lead != null && lead.completeTick() != Long.MIN_VALUE;
        // Until lost objects have been shipped again, the old mark is all that tells a reader of them.
        Shipper.Lead mark = lead != null
                        && !knows
                        && own.isBeyond(lead.history(), lead.cursor().zxid())
                ? null
                : lead;
        own = new Heartbeat(
                Heartbeat.FORMAT,
                own.term(),
                own.writer(),
                own.host(),
                own.beat() + 1,
                last,
                mark == null ? own.history() : mark.history().folder(),
                mark == null ? own.zxid() : mark.cursor().zxid(),
                lead != null && knows
                        ? clock.wallMillis() - (clock.tick() - lead.completeTick())
                        : own.completeMillis(),
                own.keepMillis());
        store.put(Heartbeat.KEY, ApiJson.writeIndented(own));
    }
}
