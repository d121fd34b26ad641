package io.quorate.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final Long ONLY_SEED = Long.getLong("sim.seed");

    @Test
    void survivesAFewHundredStorms() {
        Storm.Tally tally = ONLY_SEED != null ? run(ONLY_SEED, 1) : run(0, 300);
        assertThat(tally.commits()).isPositive();
    }

    @Test
    void replaysASeedExactly() {
        assertThat(new Storm(7).run()).isEqualTo(new Storm(7).run());
    }

    @Test
    @Tag("soak")
    void survivesAHundredThousandStorms() {
        Storm.Tally tally = run(Long.getLong("sim.from", 1000), Integer.getInteger("sim.seeds", 100_000));
        assertThat(tally.commits()).isPositive();
    }

    private static Storm.Tally run(long first, int count) {
        Storm.Tally tally = new Storm.Tally(0, 0, 0, 0);
        List<AssertionError> failures = new ArrayList<>();
        for (long seed = first; seed < first + count && failures.size() < 10; seed++) {
            try {
                tally = tally.plus(new Storm(seed).run());
            } catch (AssertionError failure) {
                System.out.println("seed " + seed + ": " + failure.getCause());
                failures.add(failure);
            }
            if ((seed - first + 1) % 10_000 == 0) {
                System.out.println("to seed " + seed + ": " + tally);
            }
        }
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
        System.out.println(count + " seeds from " + first + ": " + tally);
        return tally;
    }
}
