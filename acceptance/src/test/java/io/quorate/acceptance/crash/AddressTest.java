package io.quorate.acceptance.crash;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Network;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Writer;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("faults")
class AddressTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @ParameterizedTest(name = "at first unknown: {0}")
    @ValueSource(booleans = {true, false})
    void namesAreResolvedAgainOnEveryAttempt(boolean unknown) {
        Ensemble ensemble = harness.ensemble(3, QUORATE).faultyNetwork().build();
        Network network = ensemble.network();
        Node one = ensemble.node(1);
        Node two = ensemble.node(2);
        if (unknown) {
            network.forgetName(one, two);
            network.forgetName(two, one);
        } else {
            network.misdirectName(one, two);
            network.misdirectName(two, one);
        }
        one.start();
        two.start();
        Patience.await("both to be up, and alone")
                .during(Duration.ofSeconds(2))
                .until(() -> one.ask("ruok").equals("imok") && two.ask("ruok").equals("imok"));
        assertThat(ensemble.awake()).noneMatch(Node::isServing);

        network.heal();

        ensemble.awaitServing().writer().awaitWrites(10).assertNothingLost(ensemble);
    }

    /** Containers write their own line so. The node with the lowest id depends on being called back. */
    @ParameterizedTest(name = "beside Apache: {0}")
    @ValueSource(booleans = {false, true})
    void everyNodeRejoinsWithAWildcardAsItsOwnAddress(boolean mixed) {
        Ensemble ensemble =
                harness.ensemble(QUORATE, mixed ? APACHE : QUORATE, QUORATE).build();
        for (Node node : ensemble.nodes()) {
            node.config("server." + node.id(), node.spec("participant").replaceFirst("127.0.0.1", "0.0.0.0"));
        }
        Writer writer = ensemble.start().writer();

        for (Node node : ensemble.nodes()) {
            writer.awaitWrites(10);
            node.kill().start().awaitServing();
        }

        writer.awaitWrites(10).assertNothingLost(ensemble);
    }

    @Test
    void twoNodesElectALeaderWhileTheThirdIsABlackHole() {
        Ensemble ensemble = harness.ensemble(3, QUORATE).faultyNetwork().build();
        Node silent = ensemble.node(3);
        ensemble.network().dropPort(silent.electionPort());
        ensemble.network().dropPort(silent.quorumPort());

        ensemble.others(silent).forEach(Node::start);

        ensemble.awaitServing().writer(ensemble.awake()).awaitWrites(10).assertNothingLost(ensemble);
    }

    @Test
    void aClusterFormsAroundANodeWhoseQuorumPortIsBlocked() {
        Ensemble ensemble = harness.ensemble(3, QUORATE)
                .config("initLimit", 10)
                .faultyNetwork()
                .build();
        // It has the best claim to lead, and can gather no follower.
        ensemble.network().refusePort(ensemble.node(3).quorumPort());

        ensemble.start();

        ensemble.writer().awaitWrites(10).assertNothingLost(ensemble);
    }
}
