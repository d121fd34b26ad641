package io.quorate.acceptance.follow;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Folders;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.disk.LocalDisk;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FollowTest {
    @RegisterExtension
    final Harness harness = new Harness();

    private Destination store;

    @BeforeEach
    void makeStore() throws IOException {
        store = Destination.Directory.in(harness.folder());
    }

    private Cli.Result tree(String... more) {
        return store.read(Stream.concat(Stream.of("inspect", "tree", store.location(), "--json"), Stream.of(more))
                .toArray(String[]::new));
    }

    @Test
    void aStoreAndAnArchiveTellWhoWroteWhat() throws Exception {
        Ensemble ensemble = harness.ensemble(QUORATE).start();
        Following backup =
                new Following(harness, ensemble, store, "--keep", "30d").start().awaitCaughtUp();
        ZooKeeper client = ensemble.client();
        client.addAuthInfo("digest", "billing:hunter2".getBytes(UTF_8));
        Clients.create(client, "/precious", "kept");
        String before = Zxid.hex(client.exists("/precious", false).getCzxid());
        client.delete("/precious", -1);
        backup.awaitCaughtUp();

        assertThat(tree("/precious", "--at", before).assertExit(0).jsonLines()).hasSize(1);
        tree("/precious").assertExit(1);
        Patience.await("the addresses")
                .until(
                        () -> store.read("inspect", "sessions", store.location())
                                .out(),
                        out -> out.contains("digest:billing"));
        Matcher alerted = Pattern.compile("quorate_backup_(\\w+)")
                .matcher(Files.readString(Folders.repository().resolve("docs/monitoring/alerts.yml")));
        for (MatchResult name : alerted.results().toList()) {
            assertThat(backup.metric(name.group(1))).isNotNegative();
        }
        Cli cli = ensemble.cli();
        cli.run("backup", "backup.tar.gz").assertExit(0);
        for (String source :
                List.of(store.location(), cli.home().resolve("backup.tar.gz").toString())) {
            assertThat(store.read("inspect", "history", source, "/precious")
                            .assertExit(0)
                            .out())
                    .contains("created", "deleted", "address=127.0.0.1:", "digest:billing");
        }
        assertThat(cli.run("backup", "--follow", store.location(), "--dry-run")
                        .assertExit(0)
                        .out())
                .contains("keep 30d");
        backup.withdrawToken(ensemble);
        backup.process().awaitOutput("rejected the token");
        backup.process().signal("TERM");
        assertThat(backup.process().await().out()).contains("Stopped.");
    }

    @Test
    @Tag("faults")
    void aSecondWriterARestoreAndAnotherClusterAreNoticed() throws Exception {
        Ensemble ensemble = harness.ensemble(QUORATE).start();
        Node node = ensemble.node(1);
        Following backup = new Following(harness, ensemble, store).start().awaitCaughtUp();
        assertThat(new Following(harness, ensemble, store)
                        .start()
                        .process()
                        .await()
                        .assertExit(3)
                        .err())
                .contains("another process is writing");

        ZooKeeper client = ensemble.client();
        Clients.create(client, "/kept", "");
        String kept = Zxid.hex(client.exists("/kept", false).getCzxid());
        Clients.create(client, "/undone", "");
        String undone = Zxid.hex(client.exists("/undone", false).getCzxid());
        backup.awaitCaughtUp();
        node.kill();
        store.read("restore", store.location(), node.configFile().toString(), "--at", kept, "--yes")
                .assertExit(0);
        Clients.create(node.start().awaitServing().client(), "/later", "");
        backup.awaitCaughtUp().process().awaitOutput("The cluster was restored");
        assertThat(tree().assertExit(0).out()).contains("/kept", "/later").doesNotContain("/undone");
        assertThat(tree("--at", undone).assertExit(0).out()).contains("/undone");

        Clients.create(node.kill().wipe().start().awaitServing().client(), "/stranger", "");
        assertThat(backup.process().await().assertExit(3).err()).contains("is not for this cluster");
        assertThat(tree().assertExit(0).out()).contains("/later").doesNotContain("/stranger");
    }

    @Test
    @Tag("faults")
    void basesAreRenewedAndOldHistoryExpires() throws Exception {
        Ensemble ensemble = harness.ensemble(QUORATE).start();
        Following backup =
                new Following(harness, ensemble, store, "--keep", "4s").start().awaitCaughtUp();
        Model model = harness.own(new Model(ensemble.client(), 1));
        String first = Zxid.hex(model.trees().firstKey());
        Patience.await("the first write to expire")
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> tree("--at", first).err(), err -> err.contains("does not lead to"));
        long recent = model.trees().lastKey();
        model.awaitWrites(1).close();
        backup.awaitCaughtUp().kill();
        assertThat(Model.treeIn(tree("/m", "--at", Zxid.hex(recent))))
                .isEqualTo(model.trees().get(recent));
        store.read("inspect", "verify", store.location(), "--deep").assertExit(0);
    }

    /** A stopped process reads nothing, as one does whose store has stalled. The node's heap could not hold the backlog. */
    @Test
    @Tag("faults")
    void aStalledBackupHoldsNothingAndPurgedLogsGiveANamedGap() throws Exception {
        Ensemble ensemble = harness.ensemble(QUORATE)
                .config("snapCount", 100)
                .jvm("-Xmx96m")
                .start();
        Node node = ensemble.node(1);
        ZooKeeper client = ensemble.client();
        Clients.create(client, "/big", "");
        Following backup = new Following(harness, ensemble, store).start().awaitCaughtUp();
        backup.process().signal("STOP");
        long inTheGap = 0;
        for (int write = 0; write < 400; write++) {
            long zxid = client.setData("/big", new byte[500_000], -1).getMzxid();
            inTheGap = write == 100 ? zxid : inTheGap;
        }
        assertThat(node.isServing()).isTrue();
        backup.kill();
        Layout layout = Layout.of(node.dataDir(), node.dataDir());
        List<DataFile> snapshots = layout.snapshots(new LocalDisk());
        List<DataFile> old = new ArrayList<>(layout.logs(new LocalDisk()));
        old.removeAll(Layout.logsFrom(old, snapshots.get(snapshots.size() - 1).zxid()).stream()
                .toList());
        old.addAll(snapshots.subList(0, snapshots.size() - 1));
        for (DataFile purged : old) {
            Files.delete(purged.path());
        }

        backup.start().awaitCaughtUp().process().awaitOutput("There is a gap after");
        Clients.create(client, "/after", "");
        assertThat(backup.awaitCaughtUp().metric("history")).isEqualTo(2);
        tree("/after").assertExit(0);
        assertThat(tree("--at", Zxid.hex(inTheGap)).assertExit(1).err()).contains("does not lead to");
    }

    @Test
    @Tag("faults")
    void aDirectoryIsFollowedOnTheWordOfTheServerThatIsNamed() throws Exception {
        Ensemble ensemble = harness.ensemble(3, APACHE).start();
        Node node = ensemble.leader();
        Following backup = new Following(
                        harness, ensemble, store, "--from", node.dataDir().toString(), "-s", node.address())
                .start()
                .awaitCaughtUp();
        Clients.create(node.client(), "/shipped", "");
        backup.awaitCaughtUp();
        assertThat(tree().assertExit(0).out()).contains("/shipped");
    }

    @Test
    @Tag("faults")
    void ofApachesFilesOnlyWhatIsCommittedIsShipped() throws Exception {
        Ensemble ensemble = harness.ensemble(3, APACHE).start();
        Node leader = ensemble.leader();
        List<Node> others = ensemble.others(leader);
        Following backup = new Following(
                        harness, ensemble, store, "--from", leader.configFile().toString())
                .start()
                .awaitCaughtUp();
        ZooKeeper client = leader.client();
        Clients.create(client, "/before", "");
        others.forEach(Node::pause);
        client.create(
                "/orphan",
                null,
                ZooDefs.Ids.OPEN_ACL_UNSAFE,
                CreateMode.PERSISTENT,
                (rc, path, context, name) -> {},
                null);
        Patience.await("the proposal in the leader's log")
                .until(() -> store.read("inspect", "log", leader.dataDir().toString())
                        .out()
                        .contains("/orphan"));
        // Time for a follower that wrongly trusts the log to ship it.
        Thread.sleep(1500);
        leader.kill();
        others.forEach(node -> node.kill().start());
        ensemble.awaitServing();
        Clients.create(others.get(0).client(), "/after", "");
        leader.start().awaitServing();
        backup.awaitCaughtUp();

        assertThat(store.read("inspect", "log", store.location()).out())
                .contains("/before")
                .doesNotContain("/orphan");
        assertThat(tree().assertExit(0).out()).contains("/before", "/after").doesNotContain("/orphan");
    }
}
