package io.quorate.acceptance.ops;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.APACHE_3_8;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static io.quorate.acceptance.ops.Looks.awaitHealth;
import static io.quorate.acceptance.ops.Looks.column;
import static io.quorate.acceptance.ops.Looks.pids;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Writer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UpgradeTest {
    private static final String SECOND_VERSION = "99.0.1";

    @RegisterExtension
    final Harness harness = new Harness();

    private Ensemble ensemble;
    private Cli cli;

    private void use(Ensemble started) {
        ensemble = started;
        cli = started.cli();
        awaitHealth(cli, "healthy");
    }

    private String exec(Consumer<Node> start) {
        return Supervisor.of(harness, ensemble, node -> {
                    if (node.isRunning()) {
                        node.stop();
                    }
                    start.accept(node);
                })
                .command();
    }

    private String switchTo(Implementation implementation) {
        return exec(node -> node.startAs(implementation));
    }

    private Cli.Result move(String command, String to, String exec, String... more) {
        List<String> line = new ArrayList<>(List.of(command, "--to", to, "--exec", exec, "--soak", "1s", "--yes"));
        line.addAll(List.of(more));
        return cli.run(line.toArray(String[]::new));
    }

    private List<String> running(String field) {
        return column(awaitHealth(cli, "healthy").get("nodes"), field);
    }

    /** The class path of the same code, stamped with another version. */
    private String secondBuild() throws IOException {
        Path classes = harness.folder();
        Path stamp =
                Files.createDirectories(classes.resolve("io/quorate/server")).resolve("build.properties");
        Files.writeString(stamp, "version=" + SECOND_VERSION + "\nbuilt=2099-01-01 00:00\n");
        return classes + File.pathSeparator + System.getProperty("java.class.path");
    }

    @Test
    @Tag("faults")
    void fromApacheThroughTwoBuildsOfQuorateAndBackUnderWrites() throws Exception {
        use(harness.ensemble(3, APACHE_3_8).start());
        Writer writer = ensemble.writer().awaitWrites(20);
        ZooKeeper owner = ensemble.client();
        owner.create("/held", new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);
        Path backup = harness.folder().resolve("before.tar.gz");
        String second = secondBuild();

        move("upgrade", "3.9.6", switchTo(APACHE), "--backup", backup.toString())
                .assertExit(0);
        assertThat(running("version")).containsOnly("3.9.6");
        assertThat(backup).isNotEmptyFile();
        move("migrate", "quorate", switchTo(QUORATE)).assertExit(0);
        assertThat(running("implementation")).containsOnly("quorate");
        move(
                        "upgrade",
                        SECOND_VERSION,
                        exec(node -> node.env("QUORATE_CLASSPATH", second).start()))
                .assertExit(0);
        assertThat(running("version")).containsOnly(SECOND_VERSION);
        assertThat(move("upgrade", SECOND_VERSION, "false").assertExit(0).out()).contains("Nothing to do");
        assertThat(move("upgrade", "3.9.6", switchTo(APACHE)).assertExit(3).err())
                .contains("quorate migrate --to apache");
        assertThat(move("migrate", "apache", switchTo(APACHE)).assertExit(0).err())
                .contains("Apache ignores agent.");
        assertThat(running("implementation")).containsOnly("apache");

        writer.awaitWrites(20).assertNothingLost(ensemble);
        assertThat(writer.expiries()).isZero();
        assertThat(ensemble.client().exists("/held", false).getEphemeralOwner()).isEqualTo(owner.getSessionId());
    }

    @Test
    @Tag("faults")
    void aNodeThatDoesNotComeBackHasEveryTouchedNodeRolledBack() {
        use(harness.ensemble(3, APACHE_3_8).without("4lw.commands.whitelist").start());
        Writer writer = ensemble.writer().awaitWrites(20);
        Node second = ensemble.followers().get(1);
        String install = exec(node -> {
                    if (node != second) {
                        node.startAs(APACHE);
                    }
                })
                + "; [ $QUORATE_NODE_ID != " + second.id() + " ]";

        Cli.Result result =
                move("upgrade", "3.9.6", install, "--rollback", switchTo(APACHE_3_8), "--stops-within", "0s");

        assertThat(result.assertExit(1).err()).contains("znodes are exported", "status 1", "Rolled back: nodes");
        assertThat(running("version")).containsOnly("3.8.6");
        writer.awaitWrites(20).assertNothingLost(ensemble);
    }

    @Test
    @Tag("faults")
    void aKilledMigrationGoesOnAndHaltsAtANodeThatEnforcesLess() {
        use(harness.ensemble(3, APACHE).start());
        Node second = ensemble.followers().get(1);
        String install = switchTo(QUORATE);
        Cli.Running killed = cli.start("migrate", "--to", "quorate", "--exec", install, "--yes");
        Patience.await("the first move")
                .until(() -> ensemble.nodes().stream()
                        .anyMatch(node -> node.implementation().isQuorate()));
        killed.signal("KILL");
        killed.await();
        second.config("skipACL", "yes");

        assertThat(move("migrate", "quorate", install).assertExit(1).err())
                .contains("goes on from the unfinished run", "node " + second.id() + " no longer enforces", "ACLs");
        // The node has arrived, and is still held to what it enforced before.
        assertThat(move("migrate", "quorate", install).assertExit(1).err()).contains("no longer enforces");
        assertThat(column(awaitHealth(cli, "degraded").get("nodes"), "implementation"))
                .containsOnlyOnce("apache");

        second.without("skipACL").kill().start().awaitServing();
        move("migrate", "quorate", install).assertExit(0);
        assertThat(running("implementation")).containsOnly("quorate");
    }

    @Test
    void aCanaryWithTheWrongVersionOrThatDiesHaltsIt() throws IOException {
        use(harness.ensemble(3, QUORATE).start());
        Node canary = ensemble.followers().get(0);
        List<Long> before = pids(ensemble);
        String second = secondBuild();

        assertThat(move("upgrade", SECOND_VERSION, switchTo(QUORATE))
                        .assertExit(1)
                        .err())
                .contains("node " + canary.id() + " came back as quorate");

        String install = exec(node -> node.env("QUORATE_CLASSPATH", second).start());
        Cli.Running upgrade = cli.start("upgrade", "--to", SECOND_VERSION, "--exec", install, "--soak", "10m", "--yes")
                .awaitOutput("has caught up");
        canary.kill();
        assertThat(upgrade.await().assertExit(1).err()).contains("did not stay well");
        assertThat(before).containsAll(pids(ensemble));
    }

    @Test
    void whatWouldNotCarryOverIsListedOrRefusedBeforehand() throws IOException {
        Path secret = Files.writeString(harness.folder().resolve("secret"), "s".repeat(64));
        use(harness.ensemble(3, QUORATE)
                .config("quorate.sessionSecretFile", secret)
                .start());
        List<Long> before = pids(ensemble);
        Path tuned = Files.writeString(
                cli.home().resolve("tuned.cfg"), "forceSync=no\r\ncommitLogCount=9\r\naudit.enable=true\r\n");
        Path oracular = Files.writeString(cli.home().resolve("oracular.cfg"), "oraclePath=/oracle\n");

        assertThat(move("migrate", "apache", "false").assertExit(3).err()).contains("--accept-session-loss");
        assertThat(pids(ensemble)).isEqualTo(before);

        use(harness.ensemble(APACHE).start());
        assertThat(move("migrate", "quorate", "false", "--config", oracular.toString())
                        .assertExit(3)
                        .err())
                .contains("oraclePath");
        assertThat(move("migrate", "quorate", "false", "--config", "" + tuned, "--accept-downtime", "--dry-run")
                        .assertExit(0)
                        .out())
                .contains("forceSync: ignored", "commitLogCount: ignored");
    }
}
