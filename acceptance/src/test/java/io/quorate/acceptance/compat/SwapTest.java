package io.quorate.acceptance.compat;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.APACHE_3_8;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Writer;
import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** From Apache to Quorate and back, a node at a time, on the same files and under writes. */
class SwapTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void thereAndBack() throws Exception {
        swapThereAndBack(APACHE);
    }

    @Test
    @Tag("ecosystem")
    void thereAndBackFromTheOlderRelease() throws Exception {
        swapThereAndBack(APACHE_3_8);
    }

    private void swapThereAndBack(Implementation apache) throws Exception {
        Ensemble ensemble = harness.ensemble(3, apache).start();
        ZooKeeper holder = ensemble.client();
        holder.create("/lock", new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);
        Writer writer = ensemble.writer();

        for (Implementation next : List.of(QUORATE, apache)) {
            for (Node node : ensemble.nodes()) {
                writer.awaitWrites(10);
                node.stop();
                node.startAs(next);
                ensemble.awaitServing();
                Patience.await("a write by the lock's holder")
                        .ignoreException(KeeperException.ConnectionLossException.class)
                        .until(() ->
                                holder.setData("/lock", new byte[0], -1).getEphemeralOwner() == holder.getSessionId());
                ensemble.nodes()
                        .forEach(each -> assertThat(each.mntr()).containsEntry("zk_digest_mismatches_count", "0"));
            }
        }

        writer.awaitWrites(10).assertNothingLost(ensemble);
        assertThat(writer.expiries()).isZero();
        Replicas.assertAlike(ensemble);
    }
}
