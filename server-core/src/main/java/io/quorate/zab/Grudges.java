package io.quorate.zab;

import io.quorate.host.Loop;
import java.util.HashMap;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Candidates that have let this node down lately. Ranking by history alone would elect, over and over, a node that
 * wins votes but cannot gather followers; passing it over for a while lets the next best try.
 */
final class Grudges {
    private static final long SHUN_MILLIS = 3_000;
    private static final long FIRST_PAUSE_MILLIS = 25;
    private static final long LONGEST_PAUSE_MILLIS = 2_000;
    private static final long REFUSAL_PAUSE_MILLIS = 10_000;

    private final Loop loop;
    private final RandomGenerator random;
    private final Map<Long, Long> shunnedUntil = new HashMap<>();
    private final Map<Long, Long> retryAt = new HashMap<>();
    private long pauseMillis = FIRST_PAUSE_MILLIS;
    private @Nullable String refusal;

    Grudges(Loop loop, RandomGenerator random) {
        this.loop = loop;
        this.random = random;
    }

    /** Stops backing a candidate, which may be this node. The time is random, so that nodes do not take turns. */
    void shun(long candidate) {
        shunnedUntil.put(candidate, loop.nowMillis() + SHUN_MILLIS + random.nextLong(SHUN_MILLIS));
    }

    boolean shuns(long candidate) {
        return loop.nowMillis() < shunnedUntil.getOrDefault(candidate, Long.MIN_VALUE);
    }

    /** Waits ever longer before each new attempt to join a leader. */
    void failedToJoin(long leader) {
        retryAt.put(leader, loop.nowMillis() + pauseMillis);
        pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
    }

    /** Joining this leader would lose data, which only an operator may decide on. */
    void refuse(long leader, String reason) {
        refusal = reason;
        shun(leader);
        retryAt.put(leader, loop.nowMillis() + REFUSAL_PAUSE_MILLIS);
    }

    boolean mayJoin(long leader) {
        return loop.nowMillis() >= retryAt.getOrDefault(leader, Long.MIN_VALUE);
    }

    @Nullable
    String refusal() {
        return refusal;
    }

    void forgive() {
        shunnedUntil.clear();
        retryAt.clear();
        pauseMillis = FIRST_PAUSE_MILLIS;
        refusal = null;
    }
}
