package io.quorate.acceptance.shell;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.APACHE_3_8;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Writer;
import io.quorate.acceptance.ops.Supervisor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each shipped playbook, by its name, on real processes. */
class ShippedPlaybooksTest {
    @RegisterExtension
    final Harness harness = new Harness();

    private Ensemble ensemble;

    @Test
    @Tag("faults")
    void restartsBacksUpTriagesGrowsScalesOutAndReplaces() throws Exception {
        ensemble = harness.ensemble(3, QUORATE).reconfigurable().start();
        Writer writer = ensemble.writer().awaitWrites(20);
        Path folder = harness.folder().resolve("with space");

        List<ProcessHandle> before = ensemble.nodes().stream().map(Node::jvm).toList();
        run("rolling-restart", "pause=10ms");
        assertThat(before).noneMatch(ProcessHandle::isAlive);

        run(
                "backup",
                "to=" + folder,
                "upload=cp \"$QUORATE_ARCHIVE\" uploaded.tar.gz; mv uploaded.tar.gz \"$QUORATE_PARAM_TO\"");
        assertThat(folder.resolve("uploaded.tar.gz")).isNotEmptyFile();

        Cli.Result triage = start("leader-flapping-triage", "to=" + folder).await();
        assertThat(triage.out()).contains("\"links\"", "\"events\"", "\"findings\"");
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files).hasSize(3);
        }

        run("grow-3-to-5", "fourth=" + line(listening(joiner())), "fifth=" + line(listening(joiner())));
        assertThat(status().get("failureTolerance").asInt()).isEqualTo(2);

        Node observer = joiner();
        Supervisor starter = Supervisor.of(harness, ensemble, ShippedPlaybooksTest::listening);
        run("scale-out-observers", "observer=" + line(observer), "start=" + starter.command());
        assertThat(observer.mode()).isEqualTo("observer");

        Supervisor stopper = Supervisor.of(harness, ensemble, Node::stop);
        run("replace-node", "old=1", "new=" + line(listening(joiner())), "stop=" + stopper.command());
        assertThat(ensemble.node(1).isRunning()).isFalse();
        assertThat(status().get("nodes")).map(node -> node.get("id").asInt()).containsExactly(2, 3, 4, 5, 6, 7);
        assertUnharmed(writer);
    }

    @Test
    @Tag("ecosystem")
    void upgradesApacheAndThenMigratesIt() {
        ensemble = harness.ensemble(3, APACHE_3_8).start();
        Writer writer = ensemble.writer().awaitWrites(20);
        // Apache replicas are compared by walking them, which on a busy machine cannot keep up with a growing tree.
        writer.stop();

        run("rolling-upgrade", "version=3.9.6", "exec=" + switchTo(APACHE), "soak=1s");
        assertThat(status().get("nodes"))
                .allMatch(node -> node.get("version").asText().startsWith("3.9.6"));

        run(
                "migrate-from-apache",
                "exec=" + switchTo(QUORATE),
                "soak=1s",
                "config=" + ensemble.node(1).configFile());
        assertThat(status().findValuesAsText("implementation")).containsExactly("quorate", "quorate", "quorate");
        writer.assertNothingLost(ensemble);
        assertThat(writer.expiries()).isZero();
    }

    @Test
    @Tag("faults")
    void aRollThatIsKilledAtEveryNodeIsResumedToItsEnd() {
        ensemble = harness.ensemble(3, QUORATE).start();
        Writer writer = ensemble.writer().awaitWrites(20);
        int leader = ensemble.leader().id();
        List<ProcessHandle> before = ensemble.nodes().stream().map(Node::jvm).toList();
        Cli cli = ensemble.cli();
        List<Integer> order =
                new ArrayList<>(ensemble.followers().stream().map(Node::id).toList());
        order.add(leader);

        // A kill can fall between the record of a stop and its order. The resumed run then waits out this timeout.
        Cli.Running running = cli.start("playbook", "run", "rolling-restart", "--set=timeout=50s", "--yes", "--json");
        for (int id : order) {
            running.awaitOutput("restarting node " + id).signal("KILL");
            running.await();
            running = cli.start("playbook", "resume", "--yes", "--json");
        }
        List<JsonNode> events = running.await().assertExit(0).jsonLines();

        assertThat(events.get(events.size() - 1).get("event").asText()).isEqualTo("succeeded");
        assertThat(events).noneMatch(event -> event.get("step").asText().startsWith("1[" + order.get(0) + "]"));
        assertThat(before).noneMatch(ProcessHandle::isAlive);
        assertUnharmed(writer);
    }

    private String switchTo(Implementation implementation) {
        return Supervisor.of(harness, ensemble, node -> {
                    node.stop();
                    node.startAs(implementation);
                })
                .command();
    }

    private Node joiner() {
        return ensemble.addJoiner(QUORATE);
    }

    private static Node listening(Node node) {
        node.start();
        Patience.await(node + " to listen").until(() -> node.ask("ruok").equals("imok"));
        return node;
    }

    private static String line(Node node) {
        return node.id() + "=" + node.spec("participant").replace(":participant", "");
    }

    private Cli.Running start(String playbook, String... assignments) {
        List<String> arguments = new ArrayList<>(List.of("playbook", "run", playbook, "--yes", "--json"));
        Stream.of(assignments).forEach(assignment -> arguments.addAll(List.of("--set", assignment)));
        return cli().start(arguments.toArray(String[]::new));
    }

    private void run(String playbook, String... assignments) {
        assertThat(start(playbook, assignments).await().assertExit(0).jsonLines())
                .last()
                .matches(event -> event.get("event").asText().equals("succeeded"));
    }

    private Cli cli() {
        return ensemble.cli().server(Ensemble.connectString(ensemble.awake()));
    }

    private JsonNode status() {
        return cli().run("status", "--json").json();
    }

    private void assertUnharmed(Writer writer) {
        writer.awaitWrites(20).assertNothingLost(ensemble);
        assertThat(writer.expiries()).isZero();
    }
}
