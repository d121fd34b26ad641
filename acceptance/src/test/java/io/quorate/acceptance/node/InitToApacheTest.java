package io.quorate.acceptance.node;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.LIGHT_JVM;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Patience;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What {@code init} wrote for hosts with names, unedited, goes back to Apache. Needs root. */
@Tag("tools")
class InitToApacheTest {
    private static final int OPERATOR = 4;
    private static final String SWITCH =
            ": >\"switch-$QUORATE_NODE_ID\"; while [ -e \"switch-$QUORATE_NODE_ID\" ]; do sleep 0.1; done";

    @RegisterExtension
    final Harness harness = new Harness();

    private final Path home = harness.cli().home();
    private final Path names = home.resolve("hosts");
    private final Map<Integer, Child> servers = new HashMap<>();
    private Hosts hosts;

    @Test
    void aWrongReverseRecordIsNoObstacleUntilTheWayBack() throws IOException {
        hosts = harness.own(new Hosts(OPERATOR));
        // The first name of an address is its reverse record.
        name("10.77.0.1 zk1.test\n10.77.0.2 zk2.test\n10.77.0.3 pod-3.test zk3.test\n");
        operate("init", "zk1.test,zk2.test,zk3.test", "--in-place", "--tls", "--yes")
                .assertExit(0);
        for (int id = 1; id <= 3; id++) {
            start(id, QUORATE);
        }
        Patience.await("a healthy cluster").until(() -> operate("status").exit() == 0);
        operate("create", "/kept", "from Quorate").assertExit(0);
        // These rewrite the nodes' files, which is no edit that waits for a restart.
        operate("member", "demote", "3", "--yes").assertExit(0);
        operate("member", "promote", "3", "--yes").assertExit(0);
        operate("cert", "renew", "--yes").assertExit(0);
        assertThat(operate("config", "diff").assertExit(0).out()).startsWith("Found 0 differences");
        String[] migrate = {"migrate", "--to", "apache", "--exec", SWITCH, "--soak", "1s", "--yes"};
        assertThat(operate(migrate).assertExit(3).out())
                .contains("node 1: Apache would refuse the certificate of node 3", "a reverse record for zk3.test");

        name("10.77.0.1 zk1.test\n10.77.0.2 zk2.test\n10.77.0.3 zk3.test\n");
        operate(migrate).assertExit(0);
        // A node that has just started is slow with its first handshakes.
        Cli.Result status = Patience.await("a healthy cluster")
                .until(() -> operate("status", "--json"), result -> result.exit() == 0);
        assertThat(status.json().get("nodes").findValuesAsText("implementation"))
                .containsExactly("apache", "apache", "apache");
        assertThat(operate("get", "/kept").assertExit(0).out()).contains("from Quorate");
    }

    private void name(String records) throws IOException {
        Files.writeString(names, "127.0.0.1 localhost\n" + records);
    }

    private List<String> jvm() {
        List<String> options = new ArrayList<>(LIGHT_JVM);
        options.add("-Djdk.net.hosts.file=" + names);
        return options;
    }

    private void start(int id, Implementation implementation) {
        Path folder = home.resolve("cluster/node-" + id);
        ProcessBuilder server = hosts.on(id, implementation.server(jvm(), folder.resolve("zoo.cfg")))
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(folder.resolve("log").toFile()));
        servers.put(id, harness.own(new Child(server)));
    }

    /** Meanwhile it switches the nodes that the command asks for. */
    private Cli.Result operate(String... arguments) throws IOException {
        Path out = home.resolve("out");
        ProcessBuilder command = hosts.on(OPERATOR, QUORATE.launcher(jvm(), List.of(arguments)))
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(out.toFile());
        command.environment().put("QUORATE_HOME", home.toString());
        Child child = harness.own(new Child(command));
        Patience.await(arguments[0])
                .atMost(Duration.ofMinutes(5))
                .pollInSameThread()
                .until(() -> {
                    for (int id = 1; id <= 3; id++) {
                        if (Files.exists(home.resolve("switch-" + id))) {
                            servers.get(id).process().destroy();
                            servers.get(id).awaitExit();
                            start(id, APACHE);
                            Files.delete(home.resolve("switch-" + id));
                        }
                    }
                    return !child.process().isAlive();
                });
        return new Cli.Result(child.awaitExit(), Files.readString(out), "");
    }
}
