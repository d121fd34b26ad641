package io.quorate.acceptance.node;

import static io.quorate.acceptance.harness.Implementation.LIGHT_JVM;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Clusters that run on nothing but what {@code init} wrote. */
class InitTest {
    @RegisterExtension
    final Harness harness = new Harness();

    private final Cli cli = harness.cli();

    @Test
    void aClusterOnOneHostServesOverTlsLinksAndGrowsFromItsRunningSettings() {
        InPlaceCluster cluster = new InPlaceCluster(harness, cli, "localhost,localhost");
        for (int id = 1; id <= 2; id++) {
            cluster.edit(id, text -> text + "maxClientCnxns=77\n");
        }
        cluster.start(QUORATE, 1, 2);
        cluster.awaitHealthy();
        String third = cluster.join("localhost");
        assertThat(cluster.zooCfg(3)).content().contains("maxClientCnxns=77", "sslQuorum=true");
        assertThat(cluster.zooCfg(3).resolveSibling("session.secret"))
                .hasSameTextualContentAs(cluster.zooCfg(1).resolveSibling("session.secret"));
        cluster.start(QUORATE, 3);
        cli.input("member add '" + third + "'\nleader transfer\n").run("--yes").assertExit(0);
    }

    /** Needs root. Each node has a network and an /etc of its own, and the CLI is on a fourth host. */
    @Test
    @Tag("tools")
    void aClusterAcrossHostsIsInstalledRolledAndGrown() throws IOException {
        try (Hosts hosts = new Hosts(5)) {
            cli.run("init", "10.77.0.1", "10.77.0.2", "10.77.0.3", "--user", "root", "--yes")
                    .assertExit(0);
            for (int id = 1; id <= 3; id++) {
                installAndStart(hosts, id);
            }
            Patience.await("a healthy cluster")
                    .ignoreExceptionsInstanceOf(AssertionError.class)
                    .until(() -> operate(hosts, "status").contains("healthy"));
            assertThat(operate(hosts, "create", "/kept", "across hosts")).contains("/kept");
            assertThat(operate(hosts, "restart", "--rolling", "--yes")).contains("healthy");
            assertThat(operate(hosts, "config", "check", "--strict")).contains("3 configurations: 0 errors");

            String token =
                    Files.readString(cli.home().resolve("cluster/agent.token")).strip();
            ProcessBuilder inTheClear = new ProcessBuilder(
                    "curl", "-s", "--noproxy", "*", "--oauth2-bearer", token, "http://10.77.0.1:8080/v1/config");
            assertThat(Child.output(hosts.on(5, inTheClear))).contains("only taken over TLS or loopback");

            String out = cli.home().resolve("cluster").toString();
            operate(hosts, "init", "10.77.0.1,10.77.0.2,10.77.0.3,10.77.0.4", "--out", out, "--yes");
            installAndStart(hosts, 4);
            operate(hosts, "observer", "add", "4=10.77.0.4:2888:3888;2181", "--yes");
            assertThat(operate(hosts, "get", "/kept", "-s", "10.77.0.4")).contains("across hosts");
        }
    }

    private void installAndStart(Hosts hosts, int id) throws IOException {
        Path folder = cli.home().resolve("cluster/node-" + id);
        ProcessBuilder server = QUORATE.server(LIGHT_JVM, Path.of("/etc/quorate/zoo.cfg"));
        List<String> command = new ArrayList<>(List.of("unshare", "--mount", "sh", "-ec", """
                mkdir "$0/etc"
                mount -t tmpfs none "$0/etc"
                cp -a /etc/. "$0/etc"
                mount --bind "$0/etc" /etc
                mount -t tmpfs none /var/lib
                "$0/install.sh"
                exec "$@"
                """, folder.toString()));
        command.addAll(server.command());
        start(hosts.on(id, server.command(command)), folder.resolve("log"));
    }

    private String operate(Hosts hosts, String... arguments) {
        ProcessBuilder command = QUORATE.launcher(LIGHT_JVM, List.of(arguments));
        command.environment().put("QUORATE_HOME", cli.home().toString());
        return Child.output(hosts.on(5, command));
    }

    private void start(ProcessBuilder server, Path log) {
        harness.own(new Child(server.redirectErrorStream(true).redirectOutput(log.toFile())));
    }
}
