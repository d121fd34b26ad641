package io.quorate.acceptance.compat;

import static io.quorate.acceptance.compat.KeyedCluster.assertGuessFails;
import static io.quorate.acceptance.compat.KeyedCluster.awaitPasswords;
import static io.quorate.acceptance.compat.KeyedCluster.swap;
import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Apache's C client and kazoo take their password from each connect response. */
@Tag("tools")
class OtherClientsPasswordsTest {
    private static final Path C_SHELL = Path.of("/usr/lib/zookeeper/bin/cli_mt");

    /** Takes the one command of the C shell that is used here. */
    private static final String KAZOO_SHELL = """
            import sys
            from kazoo.client import KazooClient
            client = KazooClient(sys.argv[1], timeout=30)
            client.start(60)
            for line in sys.stdin:
                client.create_async(line.split()[-1], ephemeral=True)
            """;

    @RegisterExtension
    final Harness harness = new Harness();

    private final Map<String, PrintStream> keyboards = new TreeMap<>();
    private final Map<String, Long> sessions = new TreeMap<>();
    private int steps;

    @Test
    void theirSessionsLastThroughKeyingAndTheWayBack() throws Exception {
        assertThat(C_SHELL).as("the shell from Debian's zookeeper-bin").isExecutable();
        Child.output(new ProcessBuilder("/usr/bin/python3", "-c", "import kazoo"));
        Ensemble ensemble = harness.ensemble(APACHE, QUORATE, QUORATE).start();
        Node home = ensemble.node(2);
        start("c", C_SHELL.toString(), "-h", home.address());
        start("kazoo", "/usr/bin/python3", "-c", KAZOO_SHELL, home.address());
        assertSameSessions(home);

        swap(ensemble.node(1), QUORATE);
        awaitPasswords(ensemble, "keyed");
        for (long session : sessions.values()) {
            assertGuessFails(ensemble, session);
        }
        home.kill().start().awaitServing();
        assertSameSessions(home);

        swap(ensemble.node(1), APACHE);
        swap(home, APACHE);
        assertSameSessions(home);
    }

    private void start(String name, String... command) {
        Child child = harness.own(new Child(new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(harness.folder().resolve(name).toFile())));
        keyboards.put(name, new PrintStream(child.process().getOutputStream(), true, UTF_8));
    }

    /** Each program makes an ephemeral, whose owner must be the one that it was at first. */
    private void assertSameSessions(Node node) {
        ZooKeeper reader = node.client();
        keyboards.forEach((name, keyboard) -> {
            String path = "/" + name + steps++;
            Stat made = Patience.await("the ephemeral " + path)
                    .until(
                            () -> {
                                keyboard.println("create +e " + path);
                                return reader.exists(path, false);
                            },
                            Objects::nonNull);
            sessions.putIfAbsent(name, made.getEphemeralOwner());
            assertThat(made.getEphemeralOwner()).as(name).isEqualTo(sessions.get(name));
        });
        Clients.abandon(reader);
    }
}
