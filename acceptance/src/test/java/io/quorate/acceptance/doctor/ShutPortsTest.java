package io.quorate.acceptance.doctor;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.clients.Pki;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A sound cluster of both kinds of server, whose client ports will not answer the operator. */
@Tag("faults")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ShutPortsTest {
    private static final int LIMIT = 10;

    @RegisterExtension
    static final Harness harness = new Harness();

    private static final List<String> secure = new ArrayList<>();
    private static Ensemble ensemble;
    private static Pki pki;

    @BeforeAll
    static void start() throws Exception {
        pki = new Pki(harness.folder());
        Path key = pki.pem("server");
        ensemble = harness.ensemble(QUORATE, QUORATE, APACHE)
                .adminServer()
                .config("maxClientCnxns", LIMIT)
                .config("secureClientPortAddress", "127.0.0.1")
                .config("serverCnxnFactory", "org.apache.zookeeper.server.NettyServerCnxnFactory")
                .config("ssl.keyStore.location", key)
                .config("ssl.trustStore.location", pki.trustPem())
                .build();
        for (Node node : ensemble.nodes()) {
            int port = ensemble.freePort();
            secure.add("127.0.0.1:" + port);
            node.config("secureClientPort", port);
        }
        ensemble.start();
        for (String address : secure) {
            awaitRefusalOfPlainText(address);
        }
    }

    /** Apache sets TLS up at its first connection, which on a busy machine takes longer than status waits. */
    private static void awaitRefusalOfPlainText(String address) throws IOException {
        int port = Integer.parseInt(address.substring(address.indexOf(':') + 1));
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout((int) Patience.LIMIT.toMillis());
            socket.getOutputStream().write("no TLS record\n".getBytes(US_ASCII));
            socket.getInputStream().readAllBytes();
        } catch (SocketException reset) {
            // That is a refusal too.
        }
    }

    private static JsonNode status(String servers, String... options) {
        List<String> arguments = new ArrayList<>(List.of("status", "--json"));
        arguments.addAll(List.of(options));
        return harness.cli()
                .server(servers)
                .run(arguments.toArray(String[]::new))
                .assertExit(1)
                .json();
    }

    @Test
    @Order(1)
    void statusSaysWhichOptionIsMissing() {
        String both = secure.get(0) + "," + secure.get(2);
        String authority = pki.trustPem().toString();

        assertThat(status(secure.get(2)).get("warnings").toString()).contains("Give --tls");
        assertThat(status(both, "--tls").get("warnings").toString()).contains("Give --ca-file");
        assertThat(status(both, "--tls", "--ca-file", authority).get("warnings").toString())
                .contains("Give --key-store");
        assertThat(status(ensemble.node(1).address(), "--tls", "--ca-file", authority)
                        .get("warnings")
                        .toString())
                .contains("Leave out --tls");
    }

    @Test
    @Order(2)
    void atTheConnectionLimitTheOtherDoorsAreUsed() throws Exception {
        for (Node node : ensemble.nodes()) {
            for (int i = 0; i < LIMIT; i++) {
                // An earlier connection may still count for a moment, and then this one is turned away.
                Patience.await("a session").ignoreExceptions().until(() -> holdsASession(node));
            }
            assertThat(node.ask("srvr")).isEmpty();
            assertThat(node.ask("ruok")).isEqualTo(node.implementation().isQuorate() ? "imok" : "");
        }

        JsonNode status = status(ensemble.node(3).address());
        assertThat(status.get("health").asText()).isEqualTo("degraded");
        assertThat(status.get("nodes").findValuesAsText("state"))
                .containsExactlyInAnyOrder("leading", "following", "following");

        Cli doctor = harness.cli().server(ensemble.node(1).address());
        JsonNode first = doctor.run("doctor", "--json").assertExit(1).json().at("/findings/0");
        assertThat(first.get("cause").asText()).isEqualTo("connection-limit");
        assertThat(first.get("remedy").asText()).contains("maxClientCnxns=" + 4 * LIMIT);

        // Without its zoo.cfg, nothing leads from a server's process to its other ports.
        Node apache = ensemble.node(3);
        Files.delete(apache.configFile());
        String address = "localhost:" + apache.clientPort();
        assertThat(status(address).get("health").asText()).isEqualTo("unknown");
        assertThat(status(address, "--admin-port", "3=" + apache.adminPort())
                        .at("/nodes/2/implementation")
                        .asText())
                .isEqualTo("apache");
    }

    /** Asks for a session of two minutes, since a connection without one is soon closed. */
    private static boolean holdsASession(Node node) throws IOException {
        Socket held = harness.own(new Socket(InetAddress.getLoopbackAddress(), node.clientPort()));
        held.getOutputStream()
                .write(ByteBuffer.allocate(48)
                        .putInt(44)
                        .putInt(0)
                        .putLong(0)
                        .putInt(120_000)
                        .putLong(0)
                        .putInt(16)
                        .array());
        return held.getInputStream().read() >= 0;
    }
}
