package io.quorate.acceptance.node;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LauncherTest {
    @RegisterExtension
    final Harness harness = new Harness();

    private final Ensemble ensemble = harness.ensemble(QUORATE).build();
    private final Node node = ensemble.node(1);

    @Test
    void aRestartOrderBringsANewJvmAndSigtermEndsWithZero() {
        ProcessHandle first = node.start().awaitServing().jvm();
        Patience.await("the node to be ready").until(() -> !node.ask("qrte").isEmpty());
        ensemble.cli().run("restart", "0", "--accept-downtime", "--yes").assertExit(0);
        assertThat(first.isAlive()).isFalse();
        assertThat(node.process().children()).hasSize(1);
        assertThat(node.stop()).isZero();
        assertThat(node.log()).contains("Stopping on a restart order", "Stopping on a signal");
    }

    @Test
    void aKilledJvmIsNotReplaced() {
        node.start().awaitServing().jvm().destroyForcibly();
        assertThat(node.awaitExit()).isEqualTo(128 + 9);
    }

    @Test
    void theJvmHaltsWithoutItsLauncher() {
        node.start().awaitServing();
        node.process().destroyForcibly();
        node.awaitLog("is gone. The node halts");
        Patience.await("the port to close").until(() -> node.ask("ruok").isEmpty());
    }

    @Test
    void aMistakeEndsWithTwoAndOneLine() {
        assertThat(node.config("tickTime", "fast").start().awaitExit()).isEqualTo(2);
        assertThat(node.log()).matches("error: .*zoo.cfg:\\d+: tickTime: 'fast' is not a whole number\n");
    }
}
