package io.quorate.acceptance.compat;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.client.session.SessionPasswords;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooKeeper;

/** Steps that the tests of session passwords share. */
final class KeyedCluster {
    private KeyedCluster() {}

    static void swap(Node node, Implementation next) {
        node.stop();
        node.startAs(next).awaitServing();
    }

    static void awaitPasswords(Ensemble ensemble, String state) {
        for (Node node : ensemble.awake()) {
            if (node.implementation().equals(QUORATE)) {
                Patience.await("passwords that are " + state + " on " + node)
                        .until(() -> node.ask("qrte").replaceAll("\\s", "").contains("\"state\":\"" + state + "\""));
            }
        }
    }

    static void assertGuessFails(Ensemble ensemble, long session) throws IOException {
        for (Node node : ensemble.nodes()) {
            CompletableFuture<KeeperState> answer = new CompletableFuture<>();
            ZooKeeper guesser = new ZooKeeper(
                    node.address(),
                    (int) Clients.SESSION_TIMEOUT.toMillis(),
                    event -> answer.complete(event.getState()),
                    session,
                    SessionPasswords.derived().of(session));
            assertThat(answer).succeedsWithin(Patience.LIMIT).isEqualTo(KeeperState.Expired);
            Clients.abandon(guesser);
        }
    }
}
