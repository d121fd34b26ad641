package io.quorate.acceptance.ops;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.clients.Pki;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The agent asks the other voters before it stops, so it must reach them however their ports are set up. */
class RestartByAgentTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void onlyTlsPortsAreEnough() throws Exception {
        Pki pki = new Pki(harness.folder());
        Ensemble ensemble = harness.ensemble(3, QUORATE)
                .config("admin.forceHttps", true)
                .config("sslQuorum", true)
                .build();
        List<String> securePorts = new ArrayList<>();
        for (Node node : ensemble.nodes()) {
            securePorts.add(serveOnlyTls(ensemble, node));
            for (String family : List.of("ssl.", "ssl.quorum.")) {
                node.config(family + "keyStore.location", pki.pem(family + node.id()))
                        .config(family + "trustStore.location", pki.trustPem());
            }
            node.start();
        }

        assertRestartsOverTls(ensemble, securePorts, pki.trustPem(), pki.pem("operator"));
    }

    /** The client ports demand a certificate that the nodes do not have, so only the agents can answer. */
    @Test
    @Tag("faults")
    void agentsWithACertificateOfTheirOwnAskEachOther() throws Exception {
        Pki pki = new Pki(harness.folder());
        Pki clients = new Pki(harness.folder());
        Ensemble ensemble =
                harness.ensemble(3, QUORATE).config("admin.forceHttps", true).build();
        List<String> securePorts = new ArrayList<>();
        for (Node node : ensemble.nodes()) {
            Path certificate = pki.pem("node" + node.id());
            Files.writeString(certificate, Files.readString(pki.trustPem()), StandardOpenOption.APPEND);
            securePorts.add(serveOnlyTls(ensemble, node));
            node.config("agent.tls.certFile", certificate)
                    .config("agent.tls.keyFile", certificate)
                    .config("ssl.keyStore.location", certificate)
                    .config("ssl.trustStore.location", clients.trustPem())
                    .start();
        }

        assertRestartsOverTls(ensemble, securePorts, pki.trustPem(), clients.pem("operator"));
    }

    /** Returns the address of the node's secure client port. */
    private static String serveOnlyTls(Ensemble ensemble, Node node) throws IOException {
        int port = ensemble.freePort();
        endServerLinesWith(node, "");
        node.without("clientPort")
                .without("clientPortAddress")
                .config("secureClientPort", port)
                .config("secureClientPortAddress", "127.0.0.1");
        return "127.0.0.1:" + port;
    }

    private static void assertRestartsOverTls(Ensemble ensemble, List<String> securePorts, Path trust, Path key) {
        Cli cli = ensemble.cli().server(String.join(",", securePorts));
        List<String> tls = List.of("--tls", "--ca-file", trust.toString(), "--key-store", key.toString());
        Patience.await("a healthy cluster")
                .until(() -> cli.run(with(tls, "status")).exit() == 0);

        assertRestarts(ensemble.node(1), cli, with(tls, "restart", "1", "--yes"));
    }

    /** Each node sees what it would on a host of its own: the same loopback address, its own, at the end of every line. */
    @Test
    void serverLinesMayEndInALoopbackAddress() throws Exception {
        Ensemble ensemble = harness.ensemble(QUORATE, QUORATE, APACHE).build();
        for (Node node : ensemble.nodes()) {
            endServerLinesWith(node, ";" + node.address());
        }
        ensemble.start();

        assertRestarts(ensemble.node(1), ensemble.cli().server(ensemble.connectString()), "restart", "1", "--yes");
    }

    private static void assertRestarts(Node node, Cli cli, String... command) {
        long before = node.jvm().pid();
        cli.run(command).assertExit(0);
        assertThat(node.jvm().pid()).isNotEqualTo(before);
    }

    private static void endServerLinesWith(Node node, String ending) throws IOException {
        Files.write(
                node.configFile(),
                Files.readAllLines(node.configFile()).stream()
                        .map(line -> line.startsWith("server.") ? line.substring(0, line.indexOf(';')) + ending : line)
                        .toList());
    }

    private static String[] with(List<String> options, String... command) {
        return Stream.concat(options.stream(), Stream.of(command)).toArray(String[]::new);
    }
}
