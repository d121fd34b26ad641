package io.quorate.acceptance.follow;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.replica.PasswordState;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.disk.LocalDisk;
import io.quorate.storage.history.HistorySettings;
import io.quorate.storage.history.StopPoint;
import io.quorate.storage.history.StoredHistory;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("faults")
class SealedZnodesTest {
    @RegisterExtension
    final Harness harness = new Harness();

    private Destination commands;
    private Ensemble ensemble;

    @Test
    void noCommandShowsOrCopiesThePasswordsKeyAndARestoredClusterTakesAnother() throws Exception {
        commands = Destination.Directory.in(harness.folder());
        ensemble = harness.ensemble(3, QUORATE).start();
        String key = awaitKey();
        Clients.create(ensemble.client(), "/app", "");
        String point = Zxid.hex(
                ensemble.client().exists("/zookeeper/passwords/state", false).getCzxid());
        String files = ensemble.node(1).dataDir().toString();
        String archive = harness.folder().resolve("backup.tar.gz").toString();
        run("backup", archive).assertExit(0);

        for (List<String> inspection : List.of(
                List.of("inspect", "tree", archive),
                List.of("inspect", "log", files),
                List.of("inspect", "history", files, "/zookeeper/passwords/state"),
                List.of("inspect", "diff", files + "@" + point, files))) {
            for (List<String> form : List.of(List.<String>of(), List.of("--json"))) {
                Cli.Result shown = commands.read(
                        Stream.concat(inspection.stream(), form.stream()).toArray(String[]::new));
                assertThat(shown.out() + shown.err())
                        .as("%s", inspection)
                        .contains("passwords")
                        .doesNotContain(key);
            }
        }
        assertThat(run("export", "/zookeeper").assertExit(0).out())
                .contains("/zookeeper/quota")
                .doesNotContain("passwords");
        run("cp", "-r", "-y", "/zookeeper", "/copy").assertExit(0);
        assertThat(run("ls", "/copy").out()).contains("quota").doesNotContain("passwords");
        run("export", "/zookeeper/passwords/state").assertExit(3);
        run("cp", "-r", "-y", "/zookeeper/limits", "/other").assertExit(3);
        run("undelete", "/zookeeper/passwords", "-y", "--at", point).assertExit(3);
        run("undelete", "/", "-y", "--overwrite", "--at", point).assertExit(0);
        assertThat(awaitKey()).isEqualTo(key);

        ensemble.killAll();
        List<String> restore = new ArrayList<>(List.of("restore", archive, "--yes"));
        ensemble.nodes().forEach(node -> restore.add(node.configFile().toString()));
        commands.read(restore.toArray(String[]::new)).assertExit(0);
        ensemble.start();

        awaitKey();
        assertThat(stateOf(ensemble.node(1)).keys()).doesNotContain(key);
    }

    private Cli.Result run(String... arguments) {
        Stream<String> target =
                Stream.of("--server=" + ensemble.connectString(), "--token-file=" + ensemble.tokenFile());
        return commands.read(Stream.concat(target, Stream.of(arguments)).toArray(String[]::new));
    }

    private String awaitKey() {
        return Patience.await("keyed passwords")
                .until(() -> stateOf(ensemble.node(1)), state -> state.phase() == PasswordState.Phase.KEYED)
                .currentKey();
    }

    private static PasswordState stateOf(Node node) throws IOException {
        Layout layout = Layout.of(node.dataDir(), node.dataDir());
        return PasswordState.of(new StoredHistory(new LocalDisk(), layout, HistorySettings.DEFAULTS)
                .replay(StopPoint.END)
                .tree());
    }
}
