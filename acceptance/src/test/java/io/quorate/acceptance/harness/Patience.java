package io.quorate.acceptance.harness;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** How long tests wait: generous, since a deadline that passes means failure and the machine may be busy. */
public final class Patience {
    public static final Duration LIMIT = Duration.ofSeconds(Long.getLong("harness.patience", 120));

    private Patience() {}

    public static ConditionFactory await(String what) {
        return Awaitility.await(what)
                .atMost(LIMIT)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread()
                .dontCatchUncaughtExceptions();
    }
}
