package io.quorate.acceptance.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Harness;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs the chosen rows on each server in turn. It fails if a row could not be measured, never on a figure. */
@Tag("benchmark")
class BenchmarkTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void measure() throws IOException {
        Settings settings = Settings.fromProperties();
        Report report = new Report(settings);
        MillionZnodes million = new MillionZnodes(harness);
        List<Scene> scenes = List.of(
                Ceiling.scene(),
                SteadyLoad.threeVoters(),
                SteadyLoad.overTls(),
                SteadyLoad.fiveVoters(),
                Availability.leaderChanges(),
                new SilentLeader().scene(),
                Availability.frozenObserver(),
                million.oneServer(),
                million.threeVoters(),
                Undeletion.scene(),
                Pauses.scene(),
                FollowCost.scene(),
                Crowds.scene(),
                LongRuns.tenMillion(),
                LongRuns.churn());
        settings.checkRowsExist(scenes);

        for (Scene scene : scenes) {
            settings.servers().forEach(server -> scene.play(server, settings, report));
        }

        System.out.println(report.markdown());
        assertThat(report.failures()).isEmpty();
    }
}
