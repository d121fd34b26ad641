package io.quorate.acceptance.config;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.clients.Pki;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Writer;
import io.quorate.acceptance.ops.Supervisor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Members whose certificates have a name and no address, on their way to Apache. */
@Tag("faults")
class WayBackTest {
    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void theMigrationIsRefusedUntilApacheWouldTakeThePeers() throws Exception {
        Path hosts = Files.writeString(harness.folder().resolve("hosts"), "127.0.0.1 zk.test localhost\n");
        String resolver = "-Djdk.net.hosts.file=" + hosts;
        Ensemble ensemble = harness.ensemble(3, QUORATE).jvm(resolver).build();
        Pki pki = new Pki(harness.folder());
        for (Node node : ensemble.nodes()) {
            pki.secureQuorum(node);
            pki.pem("node" + node.id(), pki.issueForHost("node" + node.id(), "zk.test"));
            ensemble.nodes()
                    .forEach(peer -> node.config(
                            "server." + peer.id(), peer.spec("participant").replaceFirst("127.0.0.1", "zk.test")));
        }
        ensemble.start();
        Cli cli = ensemble.cli().jvm(resolver);
        String exec = Supervisor.of(harness, ensemble, node -> {
                    node.stop();
                    node.startAs(APACHE);
                })
                .command();
        String[] migrate = {"migrate", "--to", "apache", "--exec", exec, "--soak", "1s", "--no-backup", "--yes"};

        assertThat(cli.run(migrate).assertExit(3).err()).contains("node 1: Apache would refuse", "fips-mode=false");
        assertThat(ensemble.nodes()).allMatch(node -> node.implementation().equals(QUORATE));

        // Apache bears the check out.
        Node trial = ensemble.node(1);
        trial.kill().startAs(APACHE);
        ensemble.node(3).awaitLog("election port of node 1: Received fatal alert: certificate_unknown");
        assertThat(trial.isServing()).isFalse();
        trial.kill().startAs(QUORATE).awaitServing();

        ensemble.nodes().forEach(node -> node.config("fips-mode", false));
        assertThat(cli.run("config", "check", "--for-apache").assertExit(0).out())
                .doesNotContain("not checked");
        Writer writer = ensemble.writer().awaitWrites(5);
        cli.run(migrate).assertExit(0);
        assertThat(ensemble.nodes()).extracting(Node::implementation).isEqualTo(List.of(APACHE, APACHE, APACHE));
        writer.awaitWrites(5).assertNothingLost(ensemble);
    }
}
