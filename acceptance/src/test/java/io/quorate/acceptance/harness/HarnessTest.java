package io.quorate.acceptance.harness;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The harness's faults must really happen, and its check of lost writes must be able to fail. */
@Tag("faults")
class HarnessTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @ParameterizedTest
    @ValueSource(strings = {"3.4.14", "3.5.10", "3.6.4", "3.7.2", "3.8.6", "3.9.6"})
    void runsEachApacheRelease(String version) {
        Node node = harness.ensemble(Implementation.apache(version)).start().node(1);

        assertThat(node.ask("srvr")).contains("version: " + version);
    }

    @Test
    void writerNoticesLostWrites() {
        Ensemble ensemble = harness.ensemble(APACHE).start();
        Writer writer = ensemble.writer().awaitWrites(10);
        writer.assertNothingLost(ensemble);

        ensemble.node(1).kill().wipe().start().awaitServing();

        assertThat(writer.lostOn(ensemble.node(1))).hasSize(writer.acknowledged());
    }

    @Test
    void partitionAndFailedSyncTakeEffect() {
        Ensemble ensemble = harness.ensemble(3, APACHE)
                .config("syncLimit", 6)
                .faultyNetwork()
                .faultyDisks()
                .start();
        Node old = ensemble.leader();
        Writer writer = ensemble.writer(ensemble.others(old)).awaitWrites(10);

        ensemble.network().isolate(old);
        Patience.await("a new leader").until(() -> !old.isServing() && ensemble.leader() != old);
        ensemble.network().heal();
        old.awaitServing().disk().failSyncs();

        old.awaitLog("Input/output error");
        old.kill();
        writer.awaitWrites(10).assertNothingLost(ensemble);
    }
}
