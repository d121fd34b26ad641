package io.quorate.acceptance.files;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Writer;
import io.quorate.agent.api.DataApi;
import io.quorate.wire.Zxid;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BackupTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void aBackupTakenUnderWritesUndoesADeleteOnBothServers() throws Exception {
        Ensemble ensemble =
                harness.ensemble(3, QUORATE).config("snapCount", 2000).start();
        Cli cli = ensemble.cli();
        ZooKeeper client = ensemble.client();
        client.create("/lock", null, OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);
        Clients.create(client, "/precious", "kept");
        String beforeTheMistake = Zxid.hex(client.exists("/precious", false).getCzxid());
        client.delete("/precious", -1);
        Writer writer = ensemble.writer().awaitWrites(20);

        cli.run("backup", "backup.tar.gz").assertExit(0);
        assertThat(cli.run("consistency", "--json")
                        .assertExit(0)
                        .json()
                        .get("zxid")
                        .asText())
                .startsWith("0x");
        assertThat(writer.failures()).isZero();
        writer.stop();
        long seen = ensemble.leader().zxid();
        String first = ensemble.node(1).configFile().toString();
        cli.run("restore", "backup.tar.gz", first, "--yes").assertExit(3);

        ensemble.killAll();
        String second = ensemble.node(2).configFile().toString();
        cli.run("restore", "backup.tar.gz", first, second, "--at", beforeTheMistake, "--yes")
                .assertExit(0);
        ensemble.node(1).start();
        ensemble.node(2).startAs(APACHE);
        for (Node node : ensemble.awaitServing().awake()) {
            ZooKeeper later = node.client();
            assertThat(Clients.read(later, "/precious")).isEqualTo("kept");
            assertThat(later.exists("/lock", false)).isNull();
            assertThat(later.setData("/precious", "kept".getBytes(UTF_8), -1).getMzxid())
                    .isGreaterThan(seen);
        }
    }

    @Test
    void dataNeedsTheTokenAndTheLogTellsWho() throws Exception {
        Ensemble ensemble = harness.ensemble(QUORATE).start();
        Node node = ensemble.node(1);
        Cli.Running follower =
                harness.cli().start("inspect", "log", node.dataDir().toString(), "--follow");
        ZooKeeper client = node.client();
        client.addAuthInfo("digest", "billing:hunter2".getBytes(UTF_8));
        Clients.create(client, "/first", "");
        follower.awaitOutput("create /first");
        Clients.create(client, "/second", "");
        follower.awaitOutput("create /second");
        assertThat(harness.cli()
                        .run("inspect", "history", node.dataDir().toString(), "/second")
                        .assertExit(0)
                        .out())
                .contains("created", "address=127.0.0.1:", "digest:billing")
                .doesNotContain("hunter2");

        HttpClient http = HttpClient.newHttpClient();
        for (String route : List.of(DataApi.IMAGE, DataApi.SNAPSHOTS, DataApi.SNAPSHOT, DataApi.LOG, DataApi.CHECK)) {
            HttpRequest.Builder request =
                    HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + node.adminPort() + route));
            assertThat(http.send(request.build(), HttpResponse.BodyHandlers.ofString())
                            .statusCode())
                    .isEqualTo(401);
            if (route.equals(DataApi.CHECK)) {
                request.header("Authorization", "Bearer " + ensemble.token());
                assertThat(http.send(request.build(), HttpResponse.BodyHandlers.ofString())
                                .body())
                        .contains("\"usable\":true");
            }
        }
    }

    @Test
    @Tag("ecosystem")
    void aRunningApacheIsBackedUpFromItsFilesAndIsSafeFromRepair() throws Exception {
        Ensemble ensemble = harness.ensemble(APACHE).start();
        Node node = ensemble.node(1);
        harness.cli()
                .run("inspect", "repair", node.dataDir().toString(), "--yes")
                .assertExit(3);
        Writer writer = ensemble.writer().awaitWrites(50);
        writer.stop();
        ensemble.cli().run("backup", "backup.tar.gz").assertExit(0);
        node.kill().wipe();
        ensemble.cli()
                .run("restore", "backup.tar.gz", node.dataDir().toString(), "--yes")
                .assertExit(0);
        node.startAs(Implementation.APACHE_3_8).awaitServing();
        writer.assertNothingLost(ensemble);
    }

    @Test
    @Tag("faults")
    void recoverRebuildsFromOneSurvivor() throws Exception {
        Ensemble ensemble = harness.ensemble(3, QUORATE).start();
        Cli cli = ensemble.cli();
        Writer writer = ensemble.writer().awaitWrites(50);
        writer.stop();
        cli.run("recover").assertExit(3);
        ensemble.awaitSameZxid();
        ensemble.killAll();
        ensemble.node(2).start();
        Patience.await("node 2 to answer")
                .until(() -> ensemble.node(2).ask("ruok").equals("imok"));
        assertThat(cli.run("recover", "--json")
                        .assertExit(1)
                        .json()
                        .at("/survivors/0/node")
                        .asText())
                .isEqualTo("node 2");
        String survivor = ensemble.node(2).configFile().toString();
        cli.run("recover", survivor, "--yes").assertExit(3);

        ensemble.node(2).kill();
        cli.run("recover", survivor, "--archive", "kept.tar.gz", "--yes").assertExit(0);
        cli.run("restore", "kept.tar.gz", ensemble.node(1).wipe().dataDir().toString(), "--yes")
                .assertExit(0);
        ensemble.node(1).start();
        ensemble.node(2).start();
        ensemble.awaitServing();
        ensemble.node(3).wipe().start().awaitServing();
        writer.assertNothingLost(ensemble);
    }
}
