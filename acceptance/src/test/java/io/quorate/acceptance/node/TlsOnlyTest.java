package io.quorate.acceptance.node;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The commands, on clusters from {@code init --tls}, whose server lines have no client port. */
@Tag("faults")
class TlsOnlyTest {
    /** Of {@code super:secret}. */
    private static final String SUPER_USER =
            "DigestAuthenticationProvider.superDigest=super:lK75jTNcA+U9vtVEw5vB51mj/w4=\n";

    @RegisterExtension
    final Harness harness = new Harness();

    private final Cli cli = harness.cli();
    private InPlaceCluster cluster;

    @Test
    void everyCommandWorksAndALaxLearnerIsCritical() throws IOException {
        cluster = new InPlaceCluster(harness, cli, "--tls", "localhost,localhost,localhost");
        cluster.start(QUORATE, 1, 2, 3);
        String address = cluster.awaitHealthy().at("/nodes/0/address").asText();
        cli.run("ls", "/", "-s", address, "--connect-timeout", "1s").assertExit(1);
        JsonNode links = cluster.run("probe", "--count", "1", "--timeout", "5s", "--json")
                .json()
                .get("links");
        assertThat(links.findValuesAsText("result")).hasSize(18).containsOnly("ok");
        inOneShell(
                "create /kept over-tls",
                "cp /kept /copy",
                "export /kept --output kept.json",
                "member list",
                "config diff",
                "config check",
                "can-stop 1",
                "consistency",
                "session list",
                "hot --for 1s",
                "limit list",
                "diag clients",
                "timeline",
                "top --count 1 --interval 100ms",
                "trace --for 1s",
                "log level",
                "diag fsync",
                "cert status",
                "migrate --to apache --exec true --dry-run",
                "backup backup.tar.gz",
                "bench --duration 1s --warmup 0s --connections 2",
                "bundle",
                "leader transfer",
                "doctor");

        String fourth = cluster.join("localhost");
        cluster.edit(4, text -> text + "clientPort=" + harness.freePort() + "\nclientPortAddress=localhost\n");
        cluster.start(QUORATE, 4);
        JsonNode status = Patience.await("a finding")
                .until(
                        () -> cli.run("status", "--json").json(),
                        seen -> !seen.get("critical").isEmpty());
        assertThat(status.get("health").asText()).isEqualTo("degraded");
        assertThat(status.at("/learners/0/id").asInt()).isEqualTo(4);
        assertThat(cli.run("doctor").assertExit(1).out()).contains("CRITICAL lax-node on node 4", "takes plaintext");
        assertThat(cli.run("observer", "add", fourth, "--yes").assertExit(3).err())
                .contains("takes plaintext");

        cluster.stop(4);
        cluster.edit(4, text -> text.replaceAll("(?m)^clientPort.*\n", ""));
        cluster.start(QUORATE, 4);
        assertThat(cli.run("member", "add", fourth + ";2181", "--yes")
                        .assertExit(3)
                        .err())
                .contains("plaintext");
        inOneShell("observer add " + fourth, "member promote 4", "member demote 3", "restart 3");
        changeTheAuthority();
        cluster.stop(1);
        String fifth = cluster.join("localhost");
        cluster.start(QUORATE, 5);
        inOneShell("member replace 1 " + fifth, "observer remove 3");
        assertThat(cluster.awaitHealthy().get("nodes").findValuesAsText("id")).containsExactly("2", "4", "5");
        assertThat(cluster.run("get", "/copy").out()).contains("over-tls");
    }

    @Test
    void apacheRunsOnTheSameFiles() throws IOException {
        cluster = new InPlaceCluster(harness, cli, "--tls", "localhost,localhost,localhost");
        for (int id = 1; id <= 3; id++) {
            cluster.edit(
                    id,
                    text -> text + SUPER_USER + "admin.enableServer=false\n"
                            + text.replaceAll("(?s).*admin.serverPort(=\\d+\n).*", "agent.port$1"));
        }
        cluster.start(APACHE, 1, 2, 3);
        Files.writeString(cli.home().resolve("super"), "super:secret\n");
        cluster.run("context", "set", "cluster", "--digest-file", "super");
        assertThat(cluster.awaitHealthy().get("warnings")).isEmpty();
        assertThat(cluster.run("probe", "--timeout", "5s").out())
                .contains("they speak TLS")
                .doesNotContain("wrong-peer");
        assertThat(cli.run("init", "--join", "localhost", "--yes").assertExit(3).err())
                .contains("no member has an agent");
        inOneShell("create /kept over-tls", "can-stop 1", "consistency", "doctor");

        int follower = cluster.awaitHealthy().get("leader").asInt() % 3 + 1;
        cluster.stop(follower);
        cluster.start(QUORATE, follower);
        cluster.awaitHealthy();
        String fourth = cluster.join("localhost");
        assertThat(cluster.zooCfg(4)).content().contains("super:lK75");
        cluster.edit(4, text -> text + "ssl.clientAuth=want\n");
        cluster.start(APACHE, 4);
        Patience.await("the joiner in status")
                .until(
                        () -> cli.run("status").out(),
                        out -> out.contains("beyond its members") || out.contains("no member"));
        inOneShell("observer add " + fourth, "member promote 4", "member demote " + follower);
        assertThat(cli.run("status").assertExit(1).out())
                .containsPattern("critical: node 4 .* needs no client certificate");
    }

    /** A folder that still has the old key, and a token file with one more token, each make no node. */
    private void changeTheAuthority() throws IOException {
        Path folder = cli.home().resolve("a folder");
        String oldKey = Files.readString(folder.resolve("ca-key.pem"));
        cluster.run("cert", "renew", "--new-authority", "--yes");
        Path stale = Files.createDirectory(cli.home().resolve("stale"));
        Files.writeString(stale.resolve("ca-key.pem"), oldKey);
        Files.copy(folder.resolve("ca.pem"), stale.resolve("ca.pem"));
        assertThat(cli.run("init", "--join", "localhost", "--in-place", "--ca-file", "stale/ca.pem", "--yes")
                        .assertExit(3)
                        .err())
                .contains("does not trust the authority here");
        String token = Files.readString(folder.resolve("agent.token"));
        Files.writeString(stale.resolve("tokens"), "[tokens]\nnow admin " + token + "gone admin " + "x".repeat(20));
        assertThat(cli.run(
                                "init",
                                "--join",
                                "localhost",
                                "--ca-file",
                                "stale/ca.pem",
                                "--token-file",
                                "stale/tokens",
                                "--yes")
                        .assertExit(3)
                        .err())
                .contains("would take other tokens");
    }

    /** One JVM for all. The shell stops at the first that fails. */
    private void inOneShell(String... lines) {
        cli.input(String.join("\n", List.of(lines))).run("--yes").assertExit(0);
    }
}
