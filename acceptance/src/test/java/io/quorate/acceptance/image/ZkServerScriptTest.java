package io.quorate.acceptance.image;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.clients.Pki;
import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** bin/zkServer.sh and bin/zkCli.sh, as units, roles and probes use them. */
class ZkServerScriptTest {
    private static final String NOT_RUNNING = "Error contacting service. It is probably not running.\n";

    @RegisterExtension
    final Harness harness = new Harness();

    private final Node node = harness.ensemble(QUORATE).build().node(1);
    private final Scripts scripts = Scripts.ours(harness, node);

    @Test
    void startedMeansThatThePortIsOpenAndStoppedThatItIsShut() throws IOException {
        String saved = "\ufeff"
                + Files.readString(node.configFile()).replace("=", " = ").replace("\n", " \r\n");
        Files.writeString(node.configFile(), saved);

        assertThat(scripts.server("start").assertExit(0).out()).isEqualTo("Starting zookeeper ... STARTED\n");
        assertThat(node.ask("ruok")).isEqualTo("imok");
        assertThat(scripts.server("start").assertExit(1).out()).endsWith("running as process " + scripts.pid() + ".\n");
        assertThat(scripts.server("status").assertExit(0).out()).endsWith("Client SSL: false.\nMode: standalone\n");
        assertThat(scripts.client("ls", "/").assertExit(0).out()).endsWith("\n[zookeeper]\n");

        Child.signal(scripts.pid(), "QUIT");
        Patience.await("a dump of the threads").until(scripts::log, log -> log.contains("Full thread dump"));
        assertThat(node.ask("ruok")).isEqualTo("imok");

        assertThat(scripts.server("stop").assertExit(0).out()).isEqualTo("Stopping zookeeper ... STOPPED\n");
        assertThat(node.ask("ruok")).isEmpty();
        assertThat(scripts.pidFile()).doesNotExist();
        assertThat(scripts.server("stop").assertExit(0).out()).contains("no zookeeper to stop");
    }

    @Test
    void aNodeThatCannotStartFailsWithItsReason() {
        node.config("tickTime", "soon");
        Cli.Result result = scripts.server("start").assertExit(1);
        assertThat(result.out()).endsWith("FAILED TO START\n");
        assertThat(result.err()).contains("tickTime");
        assertThat(node.dataDir().toFile().list()).containsOnly("myid");
    }

    @Test
    @Tag("faults")
    void aRestartLeavesRunningANodeThatWouldNotStartAgain() {
        scripts.server("start").assertExit(0);
        long running = scripts.pid();

        node.config("tickTime", "soon");
        Cli.Result refused = scripts.server("restart").assertExit(1);
        assertThat(refused.out()).endsWith("FAILED TO STOP\n");
        assertThat(refused.err()).contains("tickTime", "process " + running + " is left running");

        node.config("tickTime", 2000).without("quorate.takeOverMillis");
        scripts.env("QUORATE_JAVA_OPTS", "-Dzookeeper.quorate.takeOverMillis=soon");
        assertThat(scripts.server("restart").assertExit(1).err()).contains("takeOverMillis");
        assertThat(scripts.pid()).isEqualTo(running);
        assertThat(node.ask("ruok")).isEqualTo("imok");

        scripts.env("QUORATE_JAVA_OPTS", "").server("restart").assertExit(0);
        assertThat(scripts.pid()).isNotEqualTo(running);
    }

    @Test
    void aStalePidFileKillsNothing() throws IOException {
        Process bystander =
                harness.own(new Child(new ProcessBuilder("sleep", "600"))).process();
        for (String stale : new String[] {Long.toString(bystander.pid()), "", "junk"}) {
            Files.writeString(scripts.pidFile(), stale);
            assertThat(scripts.server("stop").assertExit(0).err()).contains("named no running node");
            assertThat(scripts.pidFile()).doesNotExist();
        }
        assertThat(bystander.isAlive()).isTrue();
    }

    @Test
    void mistakesAreNamed() throws IOException {
        assertThat(scripts.server("begin").assertExit(2).err()).startsWith("Usage: ");
        assertThat(scripts.server("start", "other.cfg").assertExit(1).err())
                .contains("cannot read " + node.folder().resolve("other.cfg"));
        node.without("dataDir");
        assertThat(scripts.server("stop").assertExit(1).err()).contains("has no dataDir");

        Path unmounted = node.folder().resolve("unmounted");
        node.config("dataDir", unmounted);
        Files.writeString(node.folder().resolve("zookeeper-env.sh"), "ZOO_DATADIR_AUTOCREATE_DISABLE=1\n");
        assertThat(scripts.server("start").assertExit(1).err()).contains("Is its disk mounted?");
        assertThat(unmounted).doesNotExist();
    }

    @Test
    void theEnvironmentFilesChooseTheConfigAndTheLog() throws IOException {
        Path other = harness.folder();
        Files.writeString(other.resolve("zookeeper-env.sh"), "ZOOCFG=mine.cfg\r\nZOO_LOG_DIR=/var/log/zk\r\n");
        assertThat(scripts.server("--config", other.toString(), "print-cmd")
                        .assertExit(0)
                        .out())
                .contains(" server " + other + "/mine.cfg > /var/log/zk/zookeeper-tester-server-host.out");
        assertThat(scripts.server("print-cmd", "conf/x.cfg").err()).endsWith(node.folder() + "/conf/x.cfg\n");
    }

    @Test
    @Tag("faults")
    void aPidThatIsNowAnotherNodesIsLeftAlone() throws IOException {
        Node neighbour = harness.ensemble(QUORATE).start().node(1);
        Files.writeString(scripts.pidFile(), Long.toString(neighbour.process().pid()));
        scripts.server("stop").assertExit(0);
        assertThat(neighbour.isServing()).isTrue();
    }

    @Test
    @Tag("faults")
    void aLogThatAnotherNodeStillWritesStaysInPlace() throws IOException {
        Node neighbour = harness.ensemble(QUORATE).build().node(1);
        scripts.server("start").assertExit(0);

        Cli.Result second = Scripts.ours(harness, neighbour)
                .env("ZOO_LOG_DIR", node.folder().resolve("logs"))
                .server("start");

        assertThat(second.assertExit(0).err()).contains("Give each its own ZOO_LOG_DIR");
        assertThat(scripts.log())
                .contains(node.configFile().toString(), neighbour.configFile().toString());
    }

    @Test
    @Tag("faults")
    void aVoterWithoutAQuorumStartsAndHasNoMode() {
        Node alone = harness.ensemble(3, QUORATE)
                .build()
                .node(1)
                .without("clientPort")
                .without("clientPortAddress");
        Scripts its =
                Scripts.ours(harness, alone).env("ZOOPIDFILE", alone.folder().resolve("run/zk.pid"));
        its.server("start").assertExit(0);
        Cli.Result status = its.server("status").assertExit(1);
        assertThat(status.out())
                .contains("Client port found: " + alone.clientPort())
                .endsWith(NOT_RUNNING);
        assertThat(status.err()).contains("no quorum");

        long first = its.pid();
        assertThat(its.server("restart").assertExit(0).out()).containsSubsequence("STOPPED", "STARTED");
        assertThat(its.pid()).isNotEqualTo(first);
        assertThat(alone.ask("ruok")).isEqualTo("imok");
    }

    @Test
    @Tag("faults")
    void aNodeInTheForegroundWithOnlyTlsIsAskedOverTls() throws Exception {
        Pki pki = new Pki(harness.folder());
        node.without("clientPort").without("clientPortAddress");
        node.config("secureClientPort", node.clientPort()).config("secureClientPortAddress", "127.0.0.1");
        String stores = "-Dzookeeper.ssl.trustStore.location=" + pki.trustPem() + " -Dzookeeper.ssl.keyStore.location=";
        scripts.env("SERVER_JVMFLAGS", stores + pki.pem("server") + " -Dzookeeper.client.secure=false");
        Cli.Running running = scripts.start("zkServer.sh", "start-foreground").awaitOutput("The agent listens");
        Patience.await("a mode")
                .until(() -> scripts.server("status").out(), out -> out.endsWith("SSL: true.\nMode: standalone\n"));

        scripts.env(
                "CLIENT_JVMFLAGS",
                stores + pki.pem("client") + " -Dzookeeper.client.secure=true"
                        + " -Dzookeeper.clientCnxnSocket=org.apache.zookeeper.ClientCnxnSocketNetty");
        assertThat(scripts.client("whoami").assertExit(0).out()).contains("x509: CN=client");

        running.signal("TERM");
        running.await().assertExit(0);
    }

    @Test
    @Tag("faults")
    void theShellTakesTheSharedFlagsAndNotTheServers() {
        node.start().awaitServing();
        scripts.client("create", "/big", "x".repeat(2000)).assertExit(0);
        scripts.env("SERVER_JVMFLAGS", "-Djute.maxbuffer=1000")
                .client("get", "/big")
                .assertExit(0);
        scripts.env("JVMFLAGS", "-Djute.maxbuffer=1000").client("get", "/big").assertExit(1);
        assertThat(scripts.env("JVMFLAGS", "-Dzookeeper.ssl.keyStore.location=/absent.pem")
                        .client("ls", "/")
                        .err())
                .contains("cannot read the file of -Dzookeeper.ssl.keyStore.location=/absent.pem");
    }
}
