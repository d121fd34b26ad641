package io.quorate.acceptance.shell;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static io.quorate.acceptance.harness.Implementation.QUORATE_RELEASED;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("faults")
class UndeleteFaultsTest {
    /** The pace of its requests makes an undelete of so many last a second at least, in which faults can strike. */
    private static final int ENTRIES = 20_000;

    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void finishesAfterItsOwnDeathAndThroughThatOfTheLeaderAndTheLastReleaseAppliesIt() throws Exception {
        Ensemble ensemble =
                harness.ensemble(3, QUORATE).observers(QUORATE_RELEASED).start();
        ZooKeeper client = ensemble.node(4).client();
        Clients.create(client, "/queue", "top");
        Trees.fill(client, "/queue", ENTRIES);
        Cli cli = ensemble.cli();
        List<String> before = contents(cli, ensemble.node(4));
        cli.server(ensemble.connectString()).run("delete", "-r", "-y", "/queue").assertExit(0);
        Writer bystander = ensemble.writer().awaitWrites(5);

        Cli.Running killed = cli.start("undelete", "/queue", "-y");
        awaitMoreThan(0, client);
        killed.signal("KILL");
        killed.await();
        client.sync("/");
        int reached = children(client);
        assertThat(reached).isLessThan(ENTRIES);
        // Even now, a new entry comes after all those that are still to return.
        assertThat(Trees.next(client, "/queue")).isEqualTo("log-00000" + ENTRIES);

        Node leader = ensemble.leader();
        Cli.Running again = cli.start("undelete", "/queue", "-y");
        awaitMoreThan(reached + 500, client);
        leader.pause();
        assertThat(children(client)).isLessThan(ENTRIES);
        leader.kill();
        again.await().assertExit(0);

        leader.start().awaitServing();
        bystander.awaitWrites(5).assertNothingLost(ensemble);
        for (Node node : List.of(leader, ensemble.node(4))) {
            List<String> after = contents(cli, node);
            assertThat(after.subList(1, after.size() - 1)).isEqualTo(before.subList(1, before.size()));
            assertThat(after.get(0)).endsWith("\"counter\":" + (ENTRIES + 1) + "}");
            assertThat(node.log()).doesNotContain("digest is", "does not fit the tree");
        }
    }

    @Test
    void refusesWhenTheLogsBeginInTheMiddleOfTheDeletion() throws Exception {
        Ensemble ensemble = harness.ensemble(QUORATE).config("snapCount", 100).start();
        Node node = ensemble.node(1);
        ZooKeeper client = node.client();
        Clients.create(client, "/queue", "top");
        Trees.fill(client, "/queue", 1000);
        for (String child : client.getChildren("/queue", false)) {
            client.delete("/queue/" + child, -1);
        }
        client.delete("/queue", -1);
        Cli cli = ensemble.cli();
        assertThat(cli.run("undelete", "/queue", "--dry-run", "--json")
                        .json()
                        .get("znodes")
                        .asInt())
                .isEqualTo(1001);

        node.stop();
        try (Stream<Path> files = Files.list(node.dataDir().resolve("version-2"))) {
            for (Path file : files.toList()) {
                if (file.getFileName().toString().matches("snapshot\\.0|log\\.1")) {
                    Files.delete(file);
                }
            }
        }
        node.start().awaitServing();
        assertThat(cli.run("undelete", "/queue", "-y").assertExit(3).err()).contains("may have begun before", "--at");
        assertThat(node.client().exists("/queue", false)).isNull();
    }

    @Test
    void readsAStoreWhenTheClusterHasLostItsOwnHistory() throws Exception {
        Ensemble ensemble = harness.ensemble(QUORATE).start();
        Cli cli = ensemble.cli();
        String store = harness.folder().resolve("store").toString();
        Cli.Running follower = cli.start("backup", "--follow", store);
        Patience.await("a first base")
                .until(() -> cli.run("inspect", "tree", store).exit() == 0);
        ZooKeeper client = ensemble.client();
        Trees.log(client, "/queue");
        Map<String, String> before = Trees.contents(client, "/queue");
        cli.run("delete", "-r", "-y", "/queue").assertExit(0);
        Patience.await("the deletion and its address in the store")
                .until(() -> cli.run("undelete", "/queue", "--from", store, "--dry-run")
                        .out()
                        .matches("(?s)/queue was deleted by session 0x\\w+ from 127.*"));
        follower.signal("KILL");
        follower.await();
        ensemble.node(1).kill().wipe().start().awaitServing();

        cli.run("undelete", "/queue", "--from", store, "-y").assertExit(0);
        assertThat(Trees.contents(ensemble.client(), "/queue")).isEqualTo(before);
    }

    private static void awaitMoreThan(int children, ZooKeeper client) {
        Patience.await("znodes to return")
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .until(() -> children(client) > children);
    }

    private static int children(ZooKeeper client) throws Exception {
        Stat stat = client.exists("/queue", false);
        return stat == null ? 0 : stat.getNumChildren();
    }

    private static List<String> contents(Cli cli, Node node) {
        cli.server(node.address()).run("sync", "/").assertExit(0);
        return cli.run("export", "/queue")
                .assertExit(0)
                .out()
                .replaceAll("\"mzxid\":\"\\w+\",", "")
                .lines()
                .toList();
    }
}
