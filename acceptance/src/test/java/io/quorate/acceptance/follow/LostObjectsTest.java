package io.quorate.acceptance.follow;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Patience;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LostObjectsTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    @Tag("faults")
    void aRunningWriterSaysWhenItHasRecoveredAndMendsALossWithABase() throws Exception {
        Destination store = Destination.Directory.in(harness.folder());
        Ensemble ensemble = harness.ensemble(QUORATE).start();
        ZooKeeper client = ensemble.client();
        Following backup = new Following(harness, ensemble, store).start().awaitCaughtUp();
        Path history;
        try (Stream<Path> files = Files.list(Path.of(store.location()))) {
            history = files.filter(file -> file.getFileName().toString().startsWith("history-"))
                    .findAny()
                    .orElseThrow();
        }

        Files.move(history, harness.folder().resolve("lost"));
        Files.writeString(history, "in the way");
        Clients.create(client, "/later", "");
        awaitRemark(backup, "transactions: ");
        Files.delete(history);

        awaitRemark(backup, "caught up again");
        awaitRemark(backup, "has lost objects");
        Patience.await("a new base")
                .untilAsserted(() -> assertThat(
                                store.read("inspect", "tree", store.location()).out())
                        .contains("/later"));
    }

    private static void awaitRemark(Following backup, String text) {
        Patience.await(text)
                .untilAsserted(() -> assertThat(backup.process().err()).contains(text));
    }
}
