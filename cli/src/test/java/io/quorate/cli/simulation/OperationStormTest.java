package io.quorate.cli.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.cli.operation.OperationState.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class OperationStormTest {

    @Test
    void thousandsOfSeedsKeepTheInvariants() {
        Long only = Long.getLong("seed");
        if (only != null) {
            new Storm(only, step -> {}, System.getProperty("pods") != null).run();
        } else {
            storm(0, 3000, false);
            storm(0, 1000, true);
        }
    }

    @Test
    void aNewcomerThatDiesAfterCatchingUpDoesNotCountForTheQuorum() {
        assertThat(new Storm(15_992, step -> {}, true).run()).isEqualTo("halted");
    }

    @Test
    @Tag("soak")
    void aHundredThousandSeedsKeepTheInvariants() {
        storm(3000, Integer.getInteger("seeds", 100_000), false);
        storm(1000, Integer.getInteger("seeds", 100_000), true);
    }

    @Test
    void aSeedAlwaysTakesTheSameSteps() {
        for (long seed = 0; seed < 20; seed++) {
            List<Step> once = new ArrayList<>();
            List<Step> again = new ArrayList<>();
            new Storm(seed, once::add, seed % 2 == 0).run();
            new Storm(seed, again::add, seed % 2 == 0).run();
            assertThat(again).isEqualTo(once);
        }
    }

    private static void storm(long first, int count, boolean inPods) {
        Map<String, Long> outcomes = LongStream.range(first, first + count)
                .parallel()
                .mapToObj(seed -> new Storm(seed, step -> {}, inPods).run())
                .collect(Collectors.groupingBy(outcome -> outcome, TreeMap::new, Collectors.counting()));
        System.out.println(count + (inPods ? " seeds in pods: " : " seeds: ") + outcomes);
        // Faults that stopped every run at once, or none at all, would prove little.
        assertThat(List.of("done", "halted", "killed"))
                .allSatisfy(outcome -> assertThat(outcomes.get(outcome)).isGreaterThan(count / 20));
    }
}
