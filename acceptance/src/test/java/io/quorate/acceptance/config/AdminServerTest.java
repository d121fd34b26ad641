package io.quorate.acceptance.config;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.clients.Pki;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Whatever Apache's AdminServer was set to, what {@code init --from} writes has an agent, and still starts Apache. */
@Tag("faults")
class AdminServerTest {
    @RegisterExtension
    final Harness harness = new Harness();

    private final Cli cli = harness.cli();

    private Node apacheNode() {
        return harness.ensemble(APACHE).build().node(1).without("agent.port").without("agent.tokenFile");
    }

    private void convert(Node node, String... options) throws IOException {
        Path installed = Files.createSymbolicLink(cli.home().resolve("etc"), Path.of("cluster/node-1"));
        List<String> init = new ArrayList<>(List.of("init", "127.0.0.1", "--from", "" + node.configFile(), "--yes"));
        init.addAll(List.of("--config-dir", installed.toString()));
        init.addAll(List.of(options));
        cli.run(init.toArray(String[]::new)).assertExit(0);
        Files.copy(installed.resolve("zoo.cfg"), node.configFile(), REPLACE_EXISTING);
        node.startAs(QUORATE).awaitServing().awaitLog("The agent listens");
    }

    @Test
    void withClientCertificatesTheAgentStillAsksForThem() throws Exception {
        Pki pki = new Pki(harness.folder());
        Node node = apacheNode()
                .config("admin.enableServer", true)
                .config("admin.forceHttps", true)
                .config("admin.needClientAuth", true)
                .config("ssl.quorum.keyStore.location", pki.pem("node"))
                .config("ssl.quorum.trustStore.location", pki.trustPem());
        convert(node, "--ca-file", pki.trustPem().toString(), "--key-store", "" + pki.pem("operator"));

        assertThat(cli.run("config", "show", "admin.need").assertExit(0).out()).contains("true");
        Path stranger = new Pki(harness.folder()).pem("stranger");
        cli.run("config", "show", "--key-store", stranger.toString()).assertExit(1);

        node.kill().startAs(APACHE).awaitServing();
        assertThat(cli.run("config", "show", "admin.need", "--admin-port", "https:" + node.adminPort())
                        .assertExit(0)
                        .out())
                .contains("true");
    }

    @Test
    void withTheAdminServerOffThereIsAnAgentAllTheSame() throws IOException {
        Node node = apacheNode();
        convert(node);
        assertThat(cli.run("config", "show", "agent.port").assertExit(0).out()).contains("" + node.adminPort());
        node.kill().startAs(APACHE).awaitServing();
    }
}
