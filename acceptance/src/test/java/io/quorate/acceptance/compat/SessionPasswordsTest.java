package io.quorate.acceptance.compat;

import static io.quorate.acceptance.compat.KeyedCluster.assertGuessFails;
import static io.quorate.acceptance.compat.KeyedCluster.awaitPasswords;
import static io.quorate.acceptance.compat.KeyedCluster.swap;
import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static io.quorate.acceptance.harness.Implementation.QUORATE_RELEASED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.ops.Supervisor;
import io.quorate.client.session.SessionPasswords;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A cluster keys its session passwords by itself, and gives Apache's back, while every session lives on. */
class SessionPasswordsTest {
    @RegisterExtension
    final Harness harness = new Harness();

    private static ZooKeeper holding(ZooKeeper client, String path) throws Exception {
        client.create(path, new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);
        return client;
    }

    private static void assertHolds(ZooKeeper client, String path) {
        Patience.await("a write by the holder of " + path)
                .ignoreException(KeeperException.ConnectionLossException.class)
                .until(() -> client.setData(path, new byte[0], -1).getEphemeralOwner() == client.getSessionId());
    }

    private static boolean hasApachesPassword(ZooKeeper client) {
        return Arrays.equals(
                client.getSessionPasswd(), SessionPasswords.derived().of(client.getSessionId()));
    }

    @Test
    void aNewClusterIsKeyedForGoodAndShowsItsKeyToNobody() throws Exception {
        Ensemble ensemble =
                harness.ensemble(3, QUORATE).config("skipACL", "yes").start();
        awaitPasswords(ensemble, "keyed");
        ZooKeeper holder = holding(ensemble.client(), "/held");
        byte[] password = holder.getSessionPasswd();

        ensemble.killAll();
        ensemble.start();
        assertHolds(holder, "/held");
        assertThat(holder.getSessionPasswd()).isEqualTo(password);
        assertGuessFails(ensemble, holder.getSessionId());

        Node leader = ensemble.leader();
        Path bundle = harness.folder().resolve("bundle.tar.gz");
        ensemble.cli().run("bundle", "-o", bundle.toString()).assertExit(0);
        String status = ensemble.cli().run("status").out();
        assertThat(status).contains("Session passwords are keyed");
        String inspected = ensemble.cli()
                .run("inspect", "log", leader.dataDir().toString())
                .out();
        assertThat(inspected).contains("quorate-passwords:1:x");
        String key = storedKey(leader);
        try (InputStream packed = new GZIPInputStream(Files.newInputStream(bundle))) {
            assertThat(List.of(
                            new String(packed.readAllBytes(), ISO_8859_1),
                            holder.getACL("/zookeeper/passwords/state", null).toString(),
                            status,
                            inspected,
                            leader.ask("qrte")))
                    .noneMatch(text -> text.contains(key));
        }
        assertThat(ensemble.nodes()).noneMatch(node -> node.log().contains(key));
    }

    private static String storedKey(Node node) throws IOException {
        try (Stream<Path> files = Files.walk(node.folder())) {
            for (Path log : files.filter(file -> file.getFileName().toString().matches("log\\.[0-9a-f]+"))
                    .toList()) {
                try (InputStream in = Files.newInputStream(log)) {
                    Matcher key = Pattern.compile("KEYED,\\d+,\\d+,([0-9a-f]{64})")
                            .matcher(new String(in.readNBytes(1 << 16), ISO_8859_1));
                    if (key.find()) {
                        return key.group(1);
                    }
                }
            }
        }
        throw new AssertionError("no key in the logs of " + node);
    }

    @Test
    @Tag("faults")
    void apacheLeavesAndComesBack() throws Exception {
        leavesAndComesBack(APACHE);
    }

    @Test
    @Tag("faults")
    void theLastReleaseLeavesAndComesBack() throws Exception {
        leavesAndComesBack(QUORATE_RELEASED);
    }

    private void leavesAndComesBack(Implementation foreign) throws Exception {
        Ensemble ensemble = harness.ensemble(foreign, QUORATE, QUORATE).start();
        ZooKeeper old = holding(ensemble.node(2).client(), "/old");
        assertThat(hasApachesPassword(old)).isTrue();

        swap(ensemble.node(1), QUORATE);
        awaitPasswords(ensemble, "keyed");
        assertGuessFails(ensemble, old.getSessionId());
        assertHolds(old, "/old");
        ZooKeeper young = holding(ensemble.client(), "/young");
        assertThat(List.of(old, young)).noneMatch(SessionPasswordsTest::hasApachesPassword);

        swap(ensemble.node(1), foreign);
        assertThat(List.of(old, young)).allMatch(SessionPasswordsTest::hasApachesPassword);
        swap(ensemble.node(2), foreign);
        assertHolds(old, "/old");
        assertHolds(young, "/young");
    }

    @Test
    @Tag("faults")
    void apacheServesAtOnceIfTheQuorumNeedsIt() throws Exception {
        Ensemble ensemble = harness.ensemble(3, QUORATE).start();
        awaitPasswords(ensemble, "keyed");
        ZooKeeper holder = holding(ensemble.node(3).client(), "/held");
        ensemble.node(2).kill();

        swap(ensemble.node(1), APACHE);
        awaitPasswords(ensemble, "mixed");
        assertHolds(holder, "/held");
        ZooKeeper fromApache = holding(ensemble.node(1).client(), "/apache");

        ensemble.node(2).start().awaitServing();
        swap(ensemble.node(1), QUORATE);
        awaitPasswords(ensemble, "keyed");
        assertHolds(holder, "/held");
        assertHolds(fromApache, "/apache");
        assertGuessFails(ensemble, fromApache.getSessionId());
    }

    @Test
    @Tag("faults")
    void migrateKeepsTheSessionsOfClientsThatKnowOneNode() throws Exception {
        keepsTheSessionsOfClientsThatKnowOneNode(APACHE, "migrate", "apache");
    }

    @Test
    @Tag("faults")
    void goingBackToTheLastReleaseKeepsThemToo() throws Exception {
        keepsTheSessionsOfClientsThatKnowOneNode(QUORATE_RELEASED, "upgrade", "0.1.0");
    }

    private void keepsTheSessionsOfClientsThatKnowOneNode(Implementation foreign, String command, String goal)
            throws Exception {
        Ensemble ensemble = harness.ensemble(3, QUORATE).start();
        awaitPasswords(ensemble, "keyed");
        List<ZooKeeper> holders = ensemble.nodes().stream().map(Node::client).toList();
        for (ZooKeeper holder : holders) {
            holding(holder, "/" + holder.getSessionId());
        }
        Supervisor installer = Supervisor.of(harness, ensemble, node -> {
            node.stop();
            node.startAs(foreign);
        });

        ensemble.cli()
                .run(command, "--to", goal, "--exec", installer.command(), "--soak", "0s", "--no-backup", "--yes")
                .assertExit(0);

        holders.forEach(holder -> assertHolds(holder, "/" + holder.getSessionId()));
    }
}
