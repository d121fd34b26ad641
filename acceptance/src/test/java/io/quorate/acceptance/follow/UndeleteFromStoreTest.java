package io.quorate.acceptance.follow;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.wire.Zxid;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UndeleteFromStoreTest {
    @RegisterExtension
    final Harness harness = new Harness();

    /** The base is random, so it goes in several parts, and the tree is larger than the command's heap. */
    @Test
    @Tag("tools")
    void fromSeaweedFsInAHeapThatTheClustersTreeDoesNotFit() throws Exception {
        Destination store = new Seaweed(harness);
        Ensemble ensemble = harness.ensemble(QUORATE).jvm("-Xmx384m").start();
        ZooKeeper client = ensemble.client();
        Random random = new Random(1);
        byte[] data = new byte[400_000];
        Clients.create(client, "/big", "");
        for (int child = 0; child < 130; child++) {
            random.nextBytes(data);
            client.create("/big/" + child, data, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        }
        Clients.create(client, "/app", "in the base");
        Following backup = new Following(harness, ensemble, store).start().awaitCaughtUp();
        Clients.create(client, "/app/later", "in the log");
        ZKUtil.deleteRecursive(client, "/app", 1);
        backup.awaitCaughtUp().kill();
        Cli cli = harness.cli().server(ensemble.connectString()).jvm("-Xmx48m");
        store.environment().forEach(cli::env);
        String token = "--token-file=" + ensemble.tokenFile();

        assertThat(cli.run("undelete", "/app", "-y", "--from", store.location())
                        .assertExit(0)
                        .err())
                .contains("/app was deleted by session 0x" + Long.toHexString(client.getSessionId()));
        assertThat(Clients.read(client, "/app")).isEqualTo("in the base");
        assertThat(Clients.read(client, "/app/later")).isEqualTo("in the log");

        String point = Zxid.hex(client.exists("/app", false).getCzxid());
        client.delete("/big/129", -1);
        cli.run(token, "undelete", "/big/129", "-y").assertExit(0);
        assertThat(client.getData("/big/129", false, null)).isEqualTo(data);
        assertThat(cli.run(token, "undelete", "/big", "-y", "--at", point)
                        .assertExit(1)
                        .err())
                .contains("the past of /big does not fit", "Nothing was changed", "-Xmx");
    }

    @Test
    @Tag("faults")
    void aDamagedOldBaseIsNotInTheWay() throws Exception {
        Destination store = Destination.Directory.in(harness.folder());
        Ensemble ensemble = harness.ensemble(QUORATE).start();
        ZooKeeper client = ensemble.client();
        Clients.create(client, "/app", "kept");
        Following backup = new Following(harness, ensemble, store).start().awaitCaughtUp();
        client.delete("/app", -1);
        backup.awaitCaughtUp().kill();
        try (Stream<Path> files = Files.walk(Path.of(store.location()).toRealPath())) {
            Path base = files.filter(file -> file.getFileName().toString().startsWith("snapshot-"))
                    .findAny()
                    .orElseThrow();
            Files.writeString(base.resolveSibling("snapshot-0000000000000000-1.gz"), "damaged");
        }

        store.read("--server=" + ensemble.connectString(), "undelete", "/app", "-y", "--from", store.location())
                .assertExit(0);
        assertThat(Clients.read(client, "/app")).isEqualTo("kept");
    }

    @Test
    @Tag("faults")
    void aDamagedEndHidesTheDeletionButNotAnEarlierPoint() throws Exception {
        Destination store = Destination.Directory.in(harness.folder());
        Ensemble ensemble = harness.ensemble(QUORATE).start();
        ZooKeeper client = ensemble.client();
        Following backup = new Following(harness, ensemble, store).start().awaitCaughtUp();
        Clients.create(client, "/app", "kept");
        String point = Zxid.hex(client.exists("/app", false).getCzxid());
        backup.awaitCaughtUp();
        client.delete("/app", -1);
        backup.awaitCaughtUp().kill();
        String server = "--server=" + ensemble.connectString();
        assertThat(store.read(server, "undelete", "/app", "--dry-run", "--from", store.location())
                        .assertExit(0)
                        .out())
                .contains("as at " + point);

        try (Stream<Path> files = Files.walk(Path.of(store.location()).toRealPath())) {
            Path last = files.filter(file -> file.getFileName().toString().startsWith("log-"))
                    .max(Comparator.comparing(file -> file.toFile().lastModified()))
                    .orElseThrow();
            Files.writeString(last, "damaged");
        }

        assertThat(store.read(server, "undelete", "/app", "-y", "--from", store.location())
                        .assertExit(1)
                        .err())
                .contains("cannot be read", "breaks off", "--at");
        store.read(server, "undelete", "/app", "-y", "--from", store.location(), "--at", point)
                .assertExit(0);
        assertThat(Clients.read(client, "/app")).isEqualTo("kept");
    }
}
