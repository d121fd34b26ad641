package io.quorate.acceptance.crash;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Writer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CrashTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void killingTheLeaderAndThenEveryNodeLosesNoWriteAndNoSession() {
        // Snapshots are frequent, so that kills land in them too.
        Ensemble ensemble =
                harness.ensemble(3, QUORATE).config("snapCount", 100).start();
        Writer writer = ensemble.writer().awaitWrites(100);

        Node first = ensemble.leader().kill();
        writer.awaitWrites(100);
        first.start().awaitServing();
        writer.awaitWrites(50);
        ensemble.killAll();
        ensemble.start();

        writer.awaitWrites(50).assertNothingLost(ensemble);
        assertThat(writer.expiries()).isZero();
    }

    @Test
    @Tag("faults")
    void aMinorityServesNothingUntilItIsAMajorityAgain() {
        Ensemble ensemble = harness.ensemble(3, QUORATE).start();
        Node last = ensemble.leader();
        Writer writer = ensemble.writer().awaitWrites(20);

        ensemble.others(last).forEach(Node::kill);

        Patience.await("the last node to stop serving").until(() -> !last.isServing());
        assertThat(last.ask("ruok")).isEqualTo("imok");
        Patience.await("its clients to be let go").until(() -> writer.disconnections() > 0);
        ensemble.others(last).get(0).start();
        writer.awaitWrites(20).assertNothingLost(ensemble);
    }

    @Test
    @Tag("faults")
    void killingAStandaloneServerLosesNothing() {
        Ensemble ensemble = harness.ensemble(QUORATE).config("snapCount", 100).start();
        Writer writer = ensemble.writer().awaitWrites(150);

        ensemble.node(1).kill().start();

        writer.awaitWrites(20).assertNothingLost(ensemble);
    }
}
