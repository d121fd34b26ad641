package io.quorate.acceptance.ops;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static io.quorate.acceptance.ops.Looks.awaitHealth;
import static io.quorate.acceptance.ops.Looks.column;
import static io.quorate.acceptance.ops.Looks.pids;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Writer;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RollTest {
    private static final String[] ROLL = {"restart", "--rolling", "--yes"};

    @RegisterExtension
    final Harness harness = new Harness();

    private Ensemble ensemble;
    private Cli cli;

    private void use(Ensemble started) {
        ensemble = started;
        cli = started.cli().server(started.node(1).address());
        awaitHealth(cli, "healthy");
    }

    private void useVoters(int voters) {
        use(harness.ensemble(voters, QUORATE).without("4lw.commands.whitelist").start());
    }

    @Test
    void threeVotersAreRolledUnderWrites() {
        useVoters(3);
        Node leader = ensemble.leader();
        assertRollIsHarmless();

        List<String> words = new ArrayList<>(List.of("timeline", "--json", "--from"));
        ensemble.nodes().forEach(node -> words.add(node.logFile().toString()));
        JsonNode fromLogs =
                harness.cli().run(words.toArray(String[]::new)).assertExit(0).json();
        for (JsonNode timeline : List.of(fromLogs, cli.run("timeline", "--json").json())) {
            assertThat(timeline.findValuesAsText("kind")).contains("stopped").doesNotContain("crashed");
            assertThat(timeline.findValuesAsText("because"))
                    .filteredOn(because -> !because.equals("null"))
                    .last()
                    .asString()
                    .startsWith("node " + leader.id() + " hands over");
        }
    }

    @Test
    @Tag("faults")
    void fiveVotersAndAnObserverAreRolledUnderWrites() {
        use(harness.ensemble(5, QUORATE).observers(QUORATE).start());
        assertThat(assertRollIsHarmless().get(0)).startsWith("node 6 ");
    }

    private List<String> assertRollIsHarmless() {
        Writer writer = ensemble.writer().awaitWrites(20);
        List<Long> before = pids(ensemble);
        Node leader = ensemble.leader();
        long epoch = Zxid.epoch(leader.zxid());

        List<String> steps = column(
                cli.run("restart", "--rolling", "--yes", "--json")
                        .assertExit(0)
                        .json()
                        .get("steps"),
                "result");

        assertThat(pids(ensemble)).hasSameSizeAs(before).doesNotContainAnyElementsOf(before);
        assertThat(steps).hasSameSizeAs(before).last().asString().startsWith("node " + leader.id() + " ");
        writer.awaitWrites(20).assertNothingLost(ensemble);
        assertThat(writer.expiries()).isZero();
        assertThat(Zxid.epoch(ensemble.leader().zxid()))
                .as("one change of leader")
                .isEqualTo(epoch + 1);
        return steps;
    }

    @Test
    @Tag("faults")
    void haltsAtANodeThatStaysDownAndThenRefusesThoughAnotherCouldBeSpared() {
        useVoters(5);
        Node victim = ensemble.followers().get(0);
        Supervisor stopper = Supervisor.of(harness, ensemble, Node::stop);
        List<Long> others =
                ensemble.others(victim).stream().map(node -> node.jvm().pid()).toList();
        String other = "" + ensemble.others(victim).get(0).id();

        assertThat(cli.run("restart", "--rolling", "--yes", "--timeout", "8s", "--exec", stopper.command())
                        .assertExit(1)
                        .err())
                .contains("halted", "node " + victim.id());

        // Another operator, whose machine remembers nothing.
        Cli colleague = ensemble.cli().env("QUORATE_HOME", harness.folder().toString());
        colleague.run(ROLL).assertExit(3);
        colleague.run("restart", "--rolling", "--yes", "--exec", "false").assertExit(3);
        assertThat(colleague.run("restart", other, "--yes").assertExit(3).err()).contains("has not come back");
        colleague.run("can-stop", other).assertExit(3);
        assertThat(pids(ensemble)).isEqualTo(others);

        Supervisor mender = Supervisor.of(harness, ensemble, Node::start);
        colleague
                .run("restart", "" + victim.id(), "--yes", "--exec", mender.command(), "--stops-within", "0s")
                .assertExit(0);
        colleague.run("can-stop", other).assertExit(0);
    }

    @Test
    void ofTwoRollsAtOnceOnlyOneStopsANode() throws IOException {
        useVoters(5);
        Path asked = Files.createDirectory(harness.folder().resolve("asked"));
        String hang = "touch '" + asked + "'/$$; while [ -d '" + asked + "' ]; do sleep 0.1; done";

        List<Cli.Running> rolls = List.of(
                cli.start("restart", "--rolling", "--yes", "--exec", hang),
                cli.start("restart", "--rolling", "--yes", "--exec", hang));

        Cli.Running loser = Patience.await("one roll giving up")
                .until(
                        () -> rolls.stream()
                                .filter(roll -> !roll.child().process().isAlive())
                                .toList(),
                        ended -> !ended.isEmpty())
                .get(0);
        assertThat(loser.await().assertExit(3).err()).contains("another rolling restart");
        Patience.await("the other at work").until(() -> asked.toFile().list().length > 0);
        assertThat(asked.toFile().list()).hasSize(1);
    }

    @Test
    @Tag("faults")
    void ctrlCLetsTheRestartFinishAndStopsNothingMore() {
        useVoters(3);
        Supervisor stopper = Supervisor.of(harness, ensemble, Node::stop);
        Writer writer = ensemble.writer();
        Cli.Running roll = cli.start("restart", "--rolling", "--yes", "--exec", stopper.command());
        Patience.await("a node down").until(() -> ensemble.awake().size() == 2);

        roll.signal(Looks.ctrlC());

        assertThat(roll.await().err()).contains("cancelled while node");
        cli.run(ROLL).assertExit(3);
        assertThat(stopper.handled()).hasSize(1);
        writer.awaitWrites(20);
        ensemble.start();
        cli.run(ROLL).assertExit(0);
        writer.assertNothingLost(ensemble);
    }

    @Test
    @Tag("faults")
    void aRollWhoseCommandLineWasKilledCanBeRunAgain() {
        useVoters(3);
        Supervisor supervisor = Supervisor.restarting(harness, ensemble);
        Cli.Running roll = cli.start("restart", "--rolling", "--yes", "--exec", supervisor.command());
        Patience.await("the first restart").until(() -> !supervisor.handled().isEmpty());
        roll.signal("KILL");
        roll.await();

        cli.run("restart", "--rolling", "--yes", "--exec", supervisor.command()).assertExit(0);

        assertThat(supervisor.handled()).hasSize(4);
    }

    @Test
    @Tag("faults")
    void aFrozenNodeIsUnreachableAndClosesTheGate() {
        useVoters(3);
        Node frozen = ensemble.followers().get(0);
        Node leader = ensemble.leader();
        frozen.pause();

        JsonNode status = awaitHealth(cli.server(leader.address()), "degraded");
        assertThat(status.get("nodes").get(frozen.id() - 1).get("state").asText())
                .isEqualTo("unreachable");
        cli.run("restart", "" + leader.id(), "--yes").assertExit(3);

        ensemble.others(leader).forEach(Node::kill);
        Patience.await("the leader stepping down").until(() -> !leader.isServing());
        JsonNode alone = harness.cli()
                .server(leader.address())
                .run("status", "--json")
                .assertExit(1)
                .json();
        assertThat(column(alone.get("nodes"), "state"))
                .containsExactlyInAnyOrder("looking", "unreachable", "unreachable");
    }

    @Test
    @Tag("faults")
    void aNodeThatWasOnlySilentHasNotRestartedWhenItAnswersAgain() {
        useVoters(3);
        Node frozen = ensemble.followers().get(0);
        frozen.pause();
        Supervisor thaw = Supervisor.of(harness, ensemble, Node::resume);

        Cli.Result result = cli.server(ensemble.leader().address())
                .run("restart", "" + frozen.id(), "--yes", "--timeout", "8s", "--exec", thaw.command());
        assertThat(result.assertExit(1).err()).contains("has not restarted");
    }

    @Test
    void nothingRestartsWithoutAYesOrWithTheWrongToken() throws IOException {
        useVoters(3);
        List<Long> before = pids(ensemble);
        Path wrong = Files.writeString(cli.home().resolve("wrong"), "guess");

        cli.run("restart", "--rolling").assertExit(2);
        assertThat(cli.run("restart", "--rolling", "--dry-run", "--json")
                        .assertExit(0)
                        .json()
                        .get("order"))
                .hasSize(3);
        assertThat(cli.run("restart", "1", "--yes", "--token-file", wrong.toString())
                        .assertExit(2)
                        .err())
                .contains("rejected the token");

        assertThat(pids(ensemble)).isEqualTo(before);
    }

    @Test
    @Tag("faults")
    void oneOrTwoVotersNeedTheDowntimeAccepted() {
        for (int voters = 1; voters <= 2; voters++) {
            useVoters(voters);
            List<Long> before = pids(ensemble);
            assertThat(cli.run(ROLL).assertExit(3).err()).contains("--accept-downtime");
            cli.run("restart", "--rolling", "--yes", "--accept-downtime").assertExit(0);
            assertThat(pids(ensemble)).doesNotContainAnyElementsOf(before);
        }
    }
}
