package io.quorate.acceptance.doctor.incidents;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.clients.Pki;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Unchecked;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Trouble at the client ports, which may keep the operator from asking. */
final class ClientFaults {
    private static final int CONNECTION_LIMIT = 12;
    private static final int STORM_CLIENTS = 4;
    private static final int STORM_SESSIONS_EACH = 200;

    private ClientFaults() {}

    static void prepare(Stage stage) throws Exception {
        Fault fault = stage.plan.last();
        if (fault == Fault.ADDRESS_AT_ITS_LIMIT) {
            stage.ensemble.nodes().forEach(node -> node.config("maxClientCnxns", CONNECTION_LIMIT));
        } else if (fault == Fault.CERTIFICATE_ENDED || fault == Fault.NO_CLIENT_CERTIFICATE) {
            openSecurePorts(stage, fault == Fault.CERTIFICATE_ENDED);
        }
    }

    /** The operator knows the secure ports only. The plain ones are for the writer. */
    private static void openSecurePorts(Stage stage, boolean expired) throws Exception {
        Pki pki = new Pki(stage.harness.folder());
        stage.pki = pki;
        Path key = expired ? pki.pem("server", pki.issueExpired("server")) : pki.pem("server");
        List<String> addresses = new ArrayList<>();
        for (Node node : stage.ensemble.nodes()) {
            int port = stage.ensemble.freePort();
            addresses.add("127.0.0.1:" + port);
            node.config("secureClientPort", port)
                    .config("secureClientPortAddress", "127.0.0.1")
                    .config("serverCnxnFactory", "org.apache.zookeeper.server.NettyServerCnxnFactory")
                    .config("ssl.keyStore.location", key)
                    .config("ssl.trustStore.location", pki.trustPem());
        }
        stage.cli.server(String.join(",", addresses));
    }

    static Blame askWithoutCertificate(Stage stage) {
        stage.options = List.of("--tls", "--ca-file", stage.pki.trustPem().toString());
        return everyNode(stage);
    }

    static Blame askWithCertificate(Stage stage) throws Exception {
        String key = stage.pki.pem("operator").toString();
        stage.options = List.of("--tls", "--ca-file", stage.pki.trustPem().toString(), "--key-store", key);
        return everyNode(stage);
    }

    /** An application on the operator's host leaks its sessions, at some nodes or at all. */
    static Blame useUpConnections(Stage stage) throws IOException {
        List<Node> full = stage.random.nextBoolean() ? stage.ensemble.nodes() : stage.ensemble.others(stage.victim());
        for (Node node : full) {
            for (int i = 0; i < CONNECTION_LIMIT; i++) {
                openSession(stage.harness.own(dial(node)));
            }
            assertThat(node.ask("srvr")).as("the answer of %s", node).isEmpty();
        }
        return Blame.on(full, full.get(0));
    }

    private static Blame everyNode(Stage stage) {
        return Blame.on(stage.ensemble.nodes(), stage.ensemble.node(1));
    }

    /** Clients that open a session and drop it, over and over. */
    static Blame storm(Stage stage) throws InterruptedException {
        Node node = stage.follower();
        List<Thread> clients = IntStream.range(0, STORM_CLIENTS)
                .mapToObj(client -> new Thread(() -> Unchecked.run(() -> {
                    for (int i = 0; i < STORM_SESSIONS_EACH; i++) {
                        try (Socket socket = dial(node)) {
                            openSession(socket);
                        }
                        Stage.hold(Duration.ofMillis(40));
                    }
                })))
                .toList();
        clients.forEach(Thread::start);
        Stage.await("the storm's end", () -> clients.stream().noneMatch(Thread::isAlive));
        // The flight recorder writes a surge down once it is over.
        Stage.hold(Duration.ofSeconds(3));
        return Blame.NOBODY;
    }

    private static Socket dial(Node node) throws IOException {
        return new Socket(InetAddress.getLoopbackAddress(), node.clientPort());
    }

    private static void openSession(Socket socket) {
        try {
            socket.setSoTimeout(10_000);
            socket.getOutputStream()
                    .write(ByteBuffer.allocate(48)
                            .putInt(44)
                            .putInt(0)
                            .putLong(0)
                            .putInt(120_000)
                            .putLong(0)
                            .putInt(16)
                            .array());
            socket.getInputStream().readNBytes(4);
        } catch (IOException refused) {
            // Such clients do not care.
        }
    }
}
