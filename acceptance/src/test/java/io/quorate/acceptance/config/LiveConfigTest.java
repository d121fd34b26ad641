package io.quorate.acceptance.config;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static io.quorate.acceptance.harness.Implementation.QUORATE_RELEASED;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code config show}, {@code diff} and {@code check} on running nodes. Every secret here has "hush" in it. */
class LiveConfigTest {
    @RegisterExtension
    final Harness harness = new Harness();

    private static String run(Cli cli, int status, String line) {
        Cli.Result result = cli.run(line.split(" ")).assertExit(status);
        assertThat(result.out() + result.err()).doesNotContain("hush");
        return (result.out() + result.err()).replaceAll(" +", " ");
    }

    @Test
    void showAndDiffTellRunningValuesAndUnappliedEdits() throws IOException {
        Ensemble ensemble = harness.ensemble(QUORATE, QUORATE, APACHE)
                .config("ssl.trustStore.password", "hush-same")
                .config("skipACL", "true")
                .build();
        Node first = ensemble.node(1).config("SASLAuthenticationProvider.superPassword", "hush-1");
        Node second = ensemble.node(2).config("SASLAuthenticationProvider.superPassword", "hush-2");
        first.config("ssl.keyStore.type", "JKS ssl.keyStore.password=hush-swallowed");
        first.jvm("-Djute.maxbuffer=2000000");
        Files.writeString(second.folder().resolve("java.env"), "JVMFLAGS=-Dzookeeper.snapCount=5000\n");
        ensemble.node(3).config("maxClientCnxns", 7);
        ensemble.start();
        first.config("syncLimit", 21)
                .config("ssl.trustStore.password", "hush-new")
                .without("maxSessionTimeout");
        Cli cli = ensemble.cli();

        assertThat(run(cli, 0, "config show"))
                .contains(
                        "tickTime 1,2 500 zoo.cfg",
                        "tickTime 3 500 not told",
                        "syncLimit 1,2 20 zoo.cfg",
                        "snapCount 1 100000 default",
                        "snapCount 2 5000 java.env",
                        "jute.maxbuffer 1 2000000 JVM option",
                        "skipACL 1,2 no zoo.cfg (ignored",
                        "ssl.trustStore.password 1,2 ****",
                        "not seen: node 3: its files");
        assertThat(run(cli, 1, "config diff"))
                .contains(
                        "maxClientCnxns 1,2 0",
                        "maxClientCnxns 3 7",
                        "snapCount 2 5000",
                        "superPassword 1 ****",
                        "superPassword 2 ****",
                        "1 syncLimit 20 21",
                        "1 maxSessionTimeout 120000 10000",
                        "1 ssl.trustStore.password **** ****",
                        "6 differences between nodes and 3 unapplied edits")
                .doesNotContain("dataDir", "clientPort");
        assertThat(run(cli, 0, "config check"))
                .contains("only the exact value yes", "jute.maxbuffer differs", "node 3: most of its settings");
    }

    @Test
    @Tag("faults")
    void aNodeOfTheLastReleaseTellsWhatIsSetAndSaysWhatItCannot() {
        Cli cli = harness.ensemble(QUORATE_RELEASED)
                .config("ssl.keyStore.password", "hush")
                .config("tickTime", "0x1f4")
                .start()
                .cli();
        assertThat(run(cli, 0, "config show")).contains("maxSessionTimeout", "120000", "its release is older");
        assertThat(run(cli, 1, "config check --for-apache"))
                .contains("unless tickTime is a decimal number", "only its running settings were checked");
    }

    @Test
    @Tag("faults")
    void aClusterThatAgreesHasNoDifferenceUntilANodeCannotBeAsked() throws IOException {
        Ensemble ensemble = harness.ensemble(QUORATE, QUORATE, APACHE)
                .adminServer()
                .reconfigurable()
                .config("ssl.keyStore.password", "hush")
                .config("snapCount", 5000)
                .jvm("-Djute.maxbuffer=2000000")
                .start();
        Cli cli = ensemble.cli();
        String admin = " --admin-port 3=" + ensemble.node(3).adminPort();
        assertThat(run(cli, 0, "config diff" + admin)).contains("In what could be seen, found 0 differences");
        assertThat(run(cli, 0, "config show --json" + admin)).contains("ssl.keyStore.password");
        assertThat(run(cli, 0, "config show snapCount --node 3" + admin)).contains("snapCount 3 5000");

        Path wrong = Files.writeString(harness.folder().resolve("token"), "not-the-token-of-this-cluster\n");
        assertThat(run(cli, 2, "config show --token-file " + wrong)).contains("rejected the token");
        assertThat(run(cli, 2, "log level debug --token-file " + wrong)).contains("rejected the token");
        assertThat(run(cli, 1, "log level debug --logger NoSuch --node 1")).contains("there is no logger");
        assertThat(run(cli, 1, "log level")).contains("node 3: it runs Apache");

        ensemble.node(1).config("tickTime", "soon");
        assertThat(run(cli, 1, "config diff")).contains("node 1 would not start from its files", "tickTime");
        ensemble.node(2).kill();
        assertThat(run(cli, 1, "config show tickTime")).contains("tickTime 1 500", "not seen: node 2: anything");
        assertThat(run(cli, 1, "log level warn --node 2")).contains("it does not answer");
    }
}
