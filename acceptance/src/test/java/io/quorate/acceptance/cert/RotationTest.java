package io.quorate.acceptance.cert;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.LIGHT_JVM;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.cert.TlsClients.Load;
import io.quorate.acceptance.cert.TlsClients.Session;
import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Patience;
import io.quorate.agent.api.Api;
import io.quorate.agent.api.NodeClient;
import io.quorate.membership.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.zookeeper.KeeperException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Follows docs/rotation.md on three nodes that {@code init} wrote, and that take nothing but TLS. */
@Tag("faults")
class RotationTest {
    private static final String NEW_TOKEN = "0123456789abcdef0123456789abcdef";

    @RegisterExtension
    final Harness harness = new Harness();

    private final Cli cli = harness.cli();
    private final Path prod = cli.home().resolve("prod");
    private final Map<String, Integer> firstPorts = new HashMap<>();
    private final Map<Integer, Child> nodes = new HashMap<>();

    @BeforeEach
    void writeTheCluster() {
        List<String> init = new ArrayList<>(
                List.of("init", "localhost,localhost,localhost", "--tls", "--in-place", "--name", "prod", "--yes"));
        for (String port : List.of("client", "quorum", "election", "agent")) {
            // Each starts a reserved block, so the ports after it are free too.
            firstPorts.put(port, harness.freePort());
            init.addAll(List.of("--" + port + "-port", firstPorts.get(port).toString()));
        }
        cli.run(init.toArray(String[]::new)).assertExit(0);
    }

    @Test
    void certificatesTheAuthorityAndTheTokenChangeWithNoFailedRequest() throws Exception {
        for (int id = 1; id <= 3; id++) {
            start(id, QUORATE);
        }
        awaitHealthy();
        AtomicReference<Path> billing = new AtomicReference<>(copyOf(issue("billing")));
        Path billingAtFirst = billing.get();
        AtomicReference<String> token = new AtomicReference<>(
                Files.readString(prod.resolve("agent.token")).strip());
        String oldToken = token.get();
        AtomicInteger turn = new AtomicInteger();
        Session oldSession = harness.own(new Session(server(1), billing.get()));
        Load oldWriter = harness.own(new Load(10, oldSession::write));
        Load callers = harness.own(new Load(
                200, () -> TlsClients.connectAndWrite(server(turn.incrementAndGet() % 3 + 1), billing.get())));
        Load orders = harness.own(new Load(50, () -> {
            for (int id = 1; id <= 3; id++) {
                assertThat(agentStatus(id, token.get())).isEqualTo(200);
            }
        }));
        JsonNode atFirst = status();
        JsonNode running = cli.run("status", "--json").assertExit(0).json();

        cli.run("cert", "renew", "--yes").assertExit(0);
        JsonNode renewed = status();
        assertThat(presented(renewed, "serial")).hasSize(9).doesNotContainAnyElementsOf(presented(atFirst, "serial"));
        assertThat(presented(renewed, "subject")).isEqualTo(presented(atFirst, "subject"));
        callers.assertGoesOn();

        Cli.Result waiting =
                cli.run("cert", "renew", "--new-authority", "--yes", "--json").assertExit(3);
        assertThat(waiting.json().findValuesAsText("client")).containsExactly("CN=billing");
        billing.set(copyOf(issue("billing")));
        Session newSession = harness.own(new Session(server(2), billing.get()));
        Load newWriter = harness.own(new Load(10, newSession::write)).assertGoesOn();
        assertThat(cli.run("cert", "renew", "--yes").assertExit(3).out())
                .contains("CN=billing is connected with its old");
        oldWriter.assertGoesOn().close();
        oldSession.close();
        callers.assertGoesOn();
        cli.run("cert", "renew", "--yes").assertExit(0);

        JsonNode changed = status();
        String authority = presented(changed, "issuer").get(0);
        assertThat(presented(changed, "issuer"))
                .containsOnly(authority)
                .doesNotContainAnyElementsOf(presented(atFirst, "issuer"));
        assertThat(changed.findValues("trusts").stream()
                        .filter(names -> !names.isEmpty())
                        .map(JsonNode::toString))
                .hasSize(6)
                .containsOnly("[\"" + authority + "\"]");
        Files.copy(prod.resolve("ca.pem"), billingAtFirst.resolve("ca.pem"), REPLACE_EXISTING);
        assertThatThrownBy(() -> TlsClients.connectAndWrite(server(3), billingAtFirst))
                .isInstanceOf(KeeperException.ConnectionLossException.class);

        installToken("[tokens]\nold admin " + oldToken + "\nnew admin " + NEW_TOKEN + "\n");
        assertThat(status().findValues("tokens"))
                .allSatisfy(
                        tokens -> assertThat(tokens.findValuesAsText("name")).containsExactly("old", "new"));
        Files.writeString(prod.resolve("agent.token"), NEW_TOKEN + "\n");
        token.set(NEW_TOKEN);
        orders.assertGoesOn();
        installToken(NEW_TOKEN + "\n");
        assertThat(agentStatus(1, oldToken)).isEqualTo(401);

        for (Load load : List.of(newWriter, callers, orders)) {
            load.assertGoesOn().close();
        }
        System.out.printf(
                "No failure in %d writes, %d new sessions and %d rounds of agents%n",
                oldWriter.answered() + newWriter.answered(), callers.answered(), orders.answered());
        assertThat(cli.run("status", "--json").assertExit(0).json().get("leader"))
                .isNotNull()
                .isEqualTo(running.get("leader"));
        // The links between members are as old as the nodes, so only new ones show that the peer ports have changed.
        cli.run("leader", "transfer", "--yes").assertExit(0);
        awaitHealthy();
    }

    @Test
    void aChangeWaitsForANodeThatIsDownAndThenLeadsAnApacheNodeThroughEachStep() throws Exception {
        start(1, QUORATE);
        start(2, QUORATE);
        Patience.await("a quorum").until(() -> cli.run("ls", "/").exit() == 0);
        assertThat(cli.run("cert", "renew", "--yes").assertExit(1).out()).contains("node 3: it does not answer");
        assertThat(cli.run("cert", "renew", "--new-authority", "--yes")
                        .assertExit(3)
                        .out())
                .contains("node 3: it does not answer");
        assertThat(file(1, "ca.pem")).hasSameTextualContentAs(file(3, "ca.pem"));

        Files.writeString(file(3, "zoo.cfg"), "sslQuorumReloadCertFiles=true\nclient.certReload=true\n", APPEND);
        start(3, APACHE);
        awaitHealthy();
        assertWaitsForApache("trust both");
        Files.copy(prod.resolve("ca.pem"), file(3, "ca.pem"), REPLACE_EXISTING);
        assertWaitsForApache("present new");
        cli.run("cert", "issue", "localhost", "--node", "3").assertExit(0);
        Files.copy(prod.resolve("renewed/node-3/node.pem"), file(3, "node.pem"), REPLACE_EXISTING);
        assertWaitsForApache("drop the old");
        Files.copy(prod.resolve("ca.pem"), file(3, "ca.pem"), REPLACE_EXISTING);
        Patience.await("the end of the change")
                .until(() -> cli.run("cert", "renew", "--yes").exit() == 0);

        nodes.get(1).close();
        Patience.await("a write that needs the Apache node")
                .until(() -> cli.run("create", "/after", "x").exit() == 0);
    }

    private void assertWaitsForApache(String step) {
        Patience.await("a wait for nodes to " + step)
                .until(
                        () -> cli.run("cert", "renew", "--yes").assertExit(3).out(),
                        out -> out.contains("waits for nodes to " + step) && out.contains("node 3: it runs Apache"));
    }

    private Path issue(String name) {
        cli.run("cert", "issue", name).assertExit(0);
        return prod.resolve("clients/" + name);
    }

    private Path copyOf(Path files) throws IOException {
        Path copy = harness.folder();
        for (String name : List.of("client.pem", "ca.pem")) {
            Files.copy(files.resolve(name), copy.resolve(name));
        }
        return copy;
    }

    private void installToken(String text) throws IOException {
        for (int id = 1; id <= 3; id++) {
            Files.writeString(file(id, "agent.token"), text);
        }
    }

    private int agentStatus(int id, String token) throws IOException {
        Endpoint agent = new Endpoint("localhost", firstPorts.get("agent") + id - 1);
        NodeClient.Reply reply = NodeClient.PLAIN.send(agent, Api.CONFIG, token, null, Patience.LIMIT);
        reply.body().close();
        return reply.status();
    }

    private JsonNode status() {
        return cli.run("cert", "status", "--json").assertExit(0).json().get("nodes");
    }

    private static List<String> presented(JsonNode status, String field) {
        return status.findValuesAsText(field);
    }

    private String server(int id) {
        return "localhost:" + (firstPorts.get("client") + id - 1);
    }

    private Path file(int id, String name) {
        return prod.resolve("node-" + id).resolve(name);
    }

    private void start(int id, Implementation kind) {
        ProcessBuilder server = kind.server(LIGHT_JVM, file(id, "zoo.cfg"));
        nodes.put(
                id,
                harness.own(new Child(server.redirectErrorStream(true)
                        .redirectOutput(file(id, "log").toFile()))));
    }

    private void awaitHealthy() {
        Patience.await("a healthy cluster").until(() -> cli.run("status").exit() == 0);
    }
}
