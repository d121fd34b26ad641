package io.quorate.storage.history;

import io.quorate.wire.Zxid;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds where a history passed a time. Leaders stamp transactions by their own clocks, which can be set back, so it may
 * have passed that time more than once. Only the whole history shows that it did not.
 */
public final class TimeSearch {
    private static final int MAX_NAMED = 8;
    private static final long NONE = -1;

    /**
     * One place at which the history passed the time.
     *
     * @param zxid the last transaction before it
     * @param nextZxid the first after it, or {@link Long#MAX_VALUE} if the history ends there
     */
    public record Place(long zxid, long nextZxid) {}

    private final long millis;
    private final List<String> choices = new ArrayList<>();
    private long passes;
    private Place place = new Place(NONE, NONE);
    private long lastZxid;
    private long lastMillis = Long.MIN_VALUE;
    private long firstMillis = Long.MIN_VALUE;
    private String firstJump = "";

    /** @param fromTheBeginning whether the first transaction to come is the cluster's very first */
    public TimeSearch(long millis, boolean fromTheBeginning) {
        this.millis = millis;
        lastZxid = fromTheBeginning ? 0 : NONE;
    }

    /** Takes the next transaction. Of a run that is stamped wholly on one side of the time, its two ends are enough. */
    public void accept(long zxid, long stampMillis) {
        if (firstMillis == Long.MIN_VALUE) {
            firstMillis = stampMillis;
        }
        if (lastMillis <= millis && stampMillis > millis) {
            pass(zxid, "the next is stamped " + Instant.ofEpochMilli(stampMillis));
        } else if (lastMillis > millis && stampMillis <= millis && firstJump.isEmpty()) {
            firstJump = "at " + Zxid.hex(zxid) + " the leader's clock went back from "
                    + Instant.ofEpochMilli(lastMillis) + " to " + Instant.ofEpochMilli(stampMillis);
        }
        lastZxid = zxid;
        lastMillis = stampMillis;
    }

    private void pass(long nextZxid, String next) {
        place = new Place(lastZxid, nextZxid);
        if (passes++ >= MAX_NAMED) {
            return;
        }
        String stamp = lastZxid > 0 ? "stamped " + Instant.ofEpochMilli(lastMillis) : "the empty tree";
        choices.add(
                lastZxid == NONE
                        ? "a point before the logs begin"
                        : Zxid.hex(lastZxid) + " (" + stamp + "; " + next + ")");
    }

    /**
     * Ends the search.
     *
     * @throws IOException if the history passed the time more than once, or before the first transaction that was given
     */
    public Place finish() throws IOException {
        if (lastMillis <= millis) {
            pass(Span.OPEN, "it is the last");
        }
        Instant time = Instant.ofEpochMilli(millis);
        if (passes > 1) {
            throw new IOException(time + " is ambiguous, because " + firstJump + ". Give a zxid instead. It may mean "
                    + String.join(", or ", choices)
                    + (passes > MAX_NAMED ? ", or one of " + (passes - MAX_NAMED) + " later points" : ""));
        }
        if (place.zxid() == NONE) {
            throw new OutOfReachException("the logs do not reach back to " + time
                    + (firstMillis == Long.MIN_VALUE ? "" : "; they start at " + Instant.ofEpochMilli(firstMillis)));
        }
        return place;
    }
}
