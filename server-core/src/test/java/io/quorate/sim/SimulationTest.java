package io.quorate.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final Long ONLY_SEED = Long.getLong("sim.seed");
    private static final int BATCH = 5_000;
    private static final int ENOUGH_FAILURES = 10;

    @Test
    void survivesAFewHundredStorms() {
        Storm.Tally tally = ONLY_SEED != null ? run(ONLY_SEED, 1) : run(0, 300);
        assertThat(tally.commits()).isPositive();
    }

    @Test
    void replaysASeedExactly() {
        LongStream.range(0, 8).forEach(seed -> assertThat(new Storm(seed).run()).isEqualTo(new Storm(seed).run()));
    }

    @Test
    @Tag("soak")
    void survivesAHundredThousandStorms() {
        Storm.Tally tally = run(Long.getLong("sim.from", 1000), Integer.getInteger("sim.seeds", 100_000));
        assertThat(tally.commits()).isPositive();
    }

    /** Storms share nothing, so they run on every core. The failure that is thrown is that of the lowest seed. */
    private static Storm.Tally run(long first, int count) {
        Storm.Tally tally = Storm.Tally.NONE;
        SortedMap<Long, AssertionError> failures = new ConcurrentSkipListMap<>();
        for (long from = first; from < first + count && failures.size() < ENOUGH_FAILURES; from += BATCH) {
            long to = Math.min(from + BATCH, first + count);
            tally = tally.plus(LongStream.range(from, to)
                    .parallel()
                    .mapToObj(seed -> run(seed, failures))
                    .reduce(Storm.Tally.NONE, Storm.Tally::plus));
            System.out.println(
                    "seeds " + first + " to " + (to - 1) + ": " + tally + ", " + failures.size() + " failed");
        }
        if (!failures.isEmpty()) {
            throw failures.get(failures.firstKey());
        }
        return tally;
    }

    private static Storm.Tally run(long seed, Map<Long, AssertionError> failures) {
        try {
            return new Storm(seed).run();
        } catch (AssertionError failure) {
            System.out.println("seed " + seed + ": " + failure.getCause());
            failures.put(seed, failure);
            return Storm.Tally.NONE;
        }
    }
}
