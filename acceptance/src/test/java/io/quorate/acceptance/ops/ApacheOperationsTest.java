package io.quorate.acceptance.ops;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.ops.Looks.awaitHealth;
import static io.quorate.acceptance.ops.Looks.column;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.clients.Pki;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Writer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same commands on stock Apache ZooKeeper. */
class ApacheOperationsTest {
    private static final String WHITELIST = "4lw.commands.whitelist";

    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void rollsFromOneAddressWithOnlySrvrAllowed() {
        assertRollsFromOneAddress("3.9.6");
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.5.10", "3.6.4", "3.7.2", "3.8.6"})
    @Tag("ecosystem")
    void rollsEveryOlderLine(String version) {
        assertRollsFromOneAddress(version);
    }

    private void assertRollsFromOneAddress(String version) {
        Ensemble ensemble = harness.ensemble(3, Implementation.apache(version))
                .without(WHITELIST)
                .start();
        Cli cli = ensemble.cli().server("localhost:" + ensemble.node(1).clientPort());
        JsonNode status = awaitHealth(cli, "healthy");
        assertThat(column(status.get("nodes"), "version")).containsExactly(version, version, version);
        assertThat(status.get("warnings")).singleElement().asString().contains(WHITELIST + "=srvr,mntr,conf");
        int leader = ensemble.leader().id();
        Writer writer = ensemble.writer().awaitWrites(10);
        Supervisor supervisor = Supervisor.restarting(harness, ensemble);

        cli.run("restart", "--rolling", "--yes", "--exec", supervisor.command()).assertExit(0);

        assertThat(supervisor.handled()).containsExactlyInAnyOrder(1, 2, 3).endsWith(leader);
        writer.awaitWrites(10).assertNothingLost(ensemble);
        assertThat(writer.expiries()).isZero();
    }

    @Test
    @Tag("faults")
    void aCommandThatRestartsNothingOrFailsHaltsTheRoll() {
        Ensemble ensemble = harness.ensemble(3, APACHE).without(WHITELIST).start();
        Cli cli = ensemble.cli();
        awaitHealth(cli, "healthy");

        assertThat(cli.run("restart", "--rolling", "--yes").assertExit(2).err()).contains("--exec");
        assertThat(cli.run("restart", "--rolling", "--yes", "--timeout", "5s", "--exec", "true")
                        .assertExit(1)
                        .err())
                .contains("has not restarted");
        assertThat(cli.run("restart", "2", "--yes", "--exec", "echo no route to $QUORATE_NODE_HOST; exit 7")
                        .assertExit(1)
                        .err())
                .contains("status 7", "no route to 127.0.0.1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"srvr", "srvr,mntr,conf"})
    @Tag("faults")
    void anElectionIsNotTakenForTheRestartThatIsStillToCome(String words) throws Exception {
        Ensemble ensemble = harness.ensemble(5, APACHE).config(WHITELIST, words).start();
        Cli cli = ensemble.cli();
        Node follower = ensemble.followers().get(0);
        for (int request = 0; request < 2000; request++) {
            follower.ask("srvr");
        }
        awaitHealth(cli, "healthy");
        Path ordered = harness.folder().resolve("ordered");

        CompletableFuture<Cli.Result> restart = CompletableFuture.supplyAsync(() ->
                cli.run("restart", "" + follower.id(), "--yes", "--timeout", "15s", "--exec", "touch " + ordered));
        Patience.await("the order").until(() -> Files.exists(ordered));
        ensemble.leader().kill();

        assertThat(restart.get().assertExit(1).err()).contains("has not restarted");
    }

    @Test
    void tellsDownFromNotServingAndRemembersTheMembersWithoutAQuorum() {
        Ensemble ensemble = harness.ensemble(3, APACHE).without(WHITELIST).start();
        Cli cli = ensemble.cli().server(ensemble.node(1).address());
        awaitHealth(cli, "healthy");

        ensemble.node(1).kill();
        assertThat(awaitHealth(cli, "degraded").get("failureTolerance").asInt()).isZero();
        cli.run("can-stop", "2").assertExit(3);
        cli.run("can-stop", "1").assertExit(0);

        ensemble.node(2).kill();
        assertThat(column(awaitHealth(cli, "unavailable").get("nodes"), "id")).containsExactly("1", "2", "3");
    }

    @Test
    void findsNodesWhoseServerLinesHaveNoClientPortAndAsksTheAdminServer() throws IOException {
        Ensemble ensemble =
                harness.ensemble(3, APACHE).without(WHITELIST).adminServer().build();
        for (Node node : ensemble.nodes()) {
            Files.writeString(
                    node.configFile(), Files.readString(node.configFile()).replaceAll(";.*", ""));
        }
        ensemble.start();
        String ports = ensemble.nodes().stream()
                .map(node -> node.id() + "=" + node.adminPort())
                .collect(Collectors.joining(","));

        for (Cli cli : List.of(harness.cli().server(ensemble.leader().address()), ensemble.cli())) {
            assertThat(column(awaitHealth(cli, "healthy").get("nodes"), "address"))
                    .isEqualTo(List.of(ensemble.connectString().split(",")));
        }
        // An AdminServer's first answer can take longer than a look waits.
        Patience.await("a status without complaints about the AdminServers")
                .untilAsserted(() -> assertThat(ensemble.cli()
                                .run("status", "--admin-port", ports)
                                .out())
                        .doesNotContain("AdminServer"));
    }

    @Test
    @Tag("faults")
    void restartsANodeOverTlsWithSasl() throws Exception {
        Pki pki = new Pki(harness.folder());
        String login = " { org.apache.zookeeper.server.auth.DigestLoginModule required %s; };\n";
        Path jaas = Files.writeString(
                harness.folder().resolve("jaas.conf"),
                ("Server" + login + "Client" + login).formatted("user_ops=\"pw\"", "username=\"ops\" password=\"pw\""));
        Ensemble ensemble = harness.ensemble(3, APACHE)
                .jvm("-Djava.security.auth.login.config=" + jaas)
                .without(WHITELIST)
                .config("serverCnxnFactory", "org.apache.zookeeper.server.NettyServerCnxnFactory")
                .config("ssl.keyStore.location", pki.pem("server"))
                .config("ssl.trustStore.location", pki.trustPem())
                .config("authProvider.1", "org.apache.zookeeper.server.auth.SASLAuthenticationProvider")
                .config("sessionRequireClientSASLAuth", true)
                .config("fips-mode", false)
                .build();
        StringJoiner securePorts = new StringJoiner(",");
        for (Node node : ensemble.nodes()) {
            int port = ensemble.freePort();
            node.config("secureClientPort", port).config("secureClientPortAddress", "127.0.0.1");
            securePorts.add("localhost:" + port);
        }
        ensemble.start();
        Cli cli = harness.cli();
        Path password = Files.writeString(cli.home().resolve("password"), Pki.PASSWORD);
        cli.run(
                        "context",
                        "set",
                        "secure",
                        "--server=" + securePorts,
                        "--tls",
                        "--ca-file=" + pki.trustPem(),
                        "--key-store=" + pki.store("ops.p12", "PKCS12"),
                        "--key-store-password-file=" + password,
                        "--jaas-file=" + jaas)
                .assertExit(0);
        cli.run("context", "use", "secure").assertExit(0);
        Supervisor supervisor = Supervisor.restarting(harness, ensemble);

        cli.run("restart", "1", "--yes", "--exec", supervisor.command(), "--stops-within", "0s")
                .assertExit(0);

        assertThat(supervisor.handled()).containsExactly(1);
        Path stranger = new Pki(harness.folder()).trustPem();
        assertThat(cli.run("status", "--ca-file=" + stranger).assertExit(1).out())
                .doesNotContain("leading");
    }

    @Test
    @Tag("faults")
    void theSuperUserChangesMembersAndMovesTheLeader() throws IOException {
        Ensemble ensemble = harness.ensemble(3, APACHE).reconfigurable().start();
        Cli cli = ensemble.cli();
        String digest = Files.writeString(cli.home().resolve("digest"), Clients.SUPER_USER + "\r\n")
                .toString();
        Writer writer = ensemble.writer();
        Node joiner = ensemble.addJoiner(APACHE).start().awaitServing();
        awaitHealth(cli, "healthy");

        assertThat(cli.run("member", "add", Looks.voter(joiner), "--yes")
                        .assertExit(2)
                        .err())
                .contains("super user");
        cli.run("member", "replace", "1", Looks.voter(joiner), "--yes", "--digest-file", digest)
                .assertExit(0);
        ensemble.node(1).kill();
        Node leader = ensemble.leader();
        cli.run("leader", "transfer", "--yes", "--digest-file", digest).assertExit(0);

        assertThat(ensemble.leader()).isNotSameAs(leader);
        JsonNode nodes = awaitHealth(cli.server(joiner.address()), "healthy").get("nodes");
        assertThat(column(nodes, "id")).containsExactly("2", "3", "4");
        assertThat(column(nodes, "role")).containsOnly("voter");
        writer.awaitWrites(10).assertNothingLost(ensemble);
    }
}
