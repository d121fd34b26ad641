package io.quorate.acceptance.crash;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Writer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("faults")
class DiskFaultTest {
    @RegisterExtension
    final Harness harness = new Harness();

    private Ensemble ensemble;

    @BeforeEach
    void start() {
        ensemble = harness.ensemble(3, QUORATE).faultyDisks().start();
    }

    @ParameterizedTest
    @CsvSource({
        "leader, Input/output error",
        "follower, Input/output error",
        "leader, No space left on device",
        "follower, No space left on device"
    })
    void aFailingDiskTakesItsNodeOutWithAtMostOneElection(String role, String error) throws Exception {
        Node victim =
                role.equals("leader") ? ensemble.leader() : ensemble.followers().get(0);
        Node witness = ensemble.others(victim).get(0);
        Writer writer = ensemble.writer().awaitWrites(20);
        long epoch = DataFiles.currentEpoch(witness);

        if (error.contains("space")) {
            victim.disk().fill();
        } else {
            victim.disk().failSyncs();
        }

        assertThat(victim.awaitExit()).isNotZero();
        assertThat(victim.log()).contains(error);
        writer.awaitWrites(20);
        // A supervisor that keeps restarting it must not disturb the others either.
        assertThat(victim.start().awaitExit()).isNotZero();
        writer.awaitWrites(20);
        assertThat(DataFiles.currentEpoch(witness)).isEqualTo(role.equals("leader") ? epoch + 1 : epoch);

        victim.disk().heal();
        victim.start().awaitServing();
        writer.awaitWrites(20).assertNothingLost(ensemble);
    }

    @Test
    void aLeaderWhoseDiskHangsIsReplacedAndHoldsUpNobody() {
        Node stuck = ensemble.leader();
        Writer writer = ensemble.writer(ensemble.others(stuck)).awaitWrites(20);

        stuck.disk().hangSyncs();

        writer.awaitWrites(100);
        Patience.await("another leader")
                .until(() -> ensemble.others(stuck).stream().anyMatch(Node::leads));
        writer.awaitWrites(20);
        stuck.disk().heal();
        writer.awaitWrites(20).assertNothingLost(ensemble);
    }

    @Test
    void aLeaderWhoseDiskIsSlowHandsOver() {
        Node slow = ensemble.leader();
        Writer writer = ensemble.writer().awaitWrites(20);

        slow.disk().delaySyncs(Duration.ofMillis(800));

        Patience.await("another leader")
                .until(() -> ensemble.others(slow).stream().anyMatch(Node::leads));
        slow.disk().heal();
        writer.awaitWrites(20).assertNothingLost(ensemble);
    }

    /** A kill leaves the page cache intact, so only this shows that a reply really waits for two disks. */
    @ParameterizedTest
    @CsvSource({"leader", "follower"})
    void noWriteIsAcknowledgedWhileOnlyOneDiskSyncs(String healthyRole) {
        Node healthy = healthyRole.equals("leader")
                ? ensemble.leader()
                : ensemble.followers().get(0);
        ZooKeeper client = healthy.client();
        Node stuck = ensemble.others(healthy).get(0);
        ensemble.others(healthy).forEach(node -> node.disk().hangSyncs());
        CompletableFuture<Integer> answer = new CompletableFuture<>();

        client.setData("/", new byte[1], -1, (code, path, context, stat) -> answer.complete(code), null);

        Patience.await("silence")
                .failFast(answer::isDone)
                .during(Duration.ofMillis(1500))
                .until(() -> true);
        stuck.disk().heal();
        assertThat(answer).succeedsWithin(Patience.LIMIT).isEqualTo(0);
    }
}
