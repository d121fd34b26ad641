package io.quorate.acceptance.crash;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The mishaps in which Apache ZooKeeper loses acknowledged writes without a word. */
class LostStateTest {
    /** Many times what an election takes. */
    private static final Duration WATCHED = Duration.ofSeconds(2);

    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void aWipedVoterDoesNotHelpAStaleOneToLead() throws Exception {
        Ensemble ensemble = harness.ensemble(3, QUORATE).start();
        Node keeper = ensemble.node(1);
        Node wiped = ensemble.node(2);
        Node stale = ensemble.node(3).kill();
        Clients.create(keeper.client(), "/precious", "on two disks");
        ensemble.killAll();

        wiped.wipe().start();
        stale.start();

        String reason = awaitRefusalToServe(wiped, List.of(wiped, stale));
        assertThat(ensemble.cli().run("status").assertExit(1).out()).contains(reason);
        keeper.start();
        for (Node node : ensemble.awaitServing().nodes()) {
            assertThat(Clients.read(node.client(), "/precious")).isEqualTo("on two disks");
        }
    }

    @Test
    @Tag("faults")
    void aStandaloneServerKeepsItsDataWhenTwoEmptyNodesStartFirst() throws Exception {
        Ensemble ensemble = standaloneGrownToThree();
        Node original = ensemble.node(1);
        ensemble.others(original).forEach(Node::start);
        Clients.create(ensemble.leader().client(), "/unrelated", "");

        original.start();

        assertThat(awaitRefusalToServe(original, List.of(original))).containsAnyOf("history", "cluster");
        original.kill().members(List.of()).start().awaitServing();
        assertThat(Clients.read(original.client(), "/precious")).isEqualTo("standalone");
    }

    @Test
    @Tag("faults")
    void aStandaloneServerSharesItsDataWhenItStartsFirst() throws Exception {
        Ensemble ensemble = standaloneGrownToThree();
        Node original = ensemble.node(1).start();
        Patience.await("the first node to be up")
                .until(() -> original.ask("ruok").equals("imok"));

        // One at a time: two empty nodes that start together can find each other first.
        ensemble.node(2).start();
        Patience.await("the second node to hear of a history")
                .until(() -> ensemble.node(2).ask("qrte").contains("wiped"));
        ensemble.start();

        for (Node node : ensemble.nodes()) {
            assertThat(Clients.read(node.client(), "/precious")).isEqualTo("standalone");
        }
    }

    @Test
    @Tag("faults")
    void aNodeWithADamagedLogSetsItAsideAndResynchronises() throws Exception {
        Ensemble ensemble = harness.ensemble(3, QUORATE).start();
        Node damaged = ensemble.followers().get(0);
        Clients.create(damaged.client(), "/precious", "undamaged");
        Writer writer = ensemble.writer().awaitWrites(30);
        writer.assertNothingLost(ensemble);
        DataFiles.Place place =
                DataFiles.findInLogs(damaged.kill(), "undamaged").orElseThrow();
        place.flipBit();
        String logName = place.file().getFileName().toString();

        damaged.start().awaitServing().awaitLog(logName);

        assertThat(Clients.read(damaged.client(), "/precious")).isEqualTo("undamaged");
        assertThat(writer.lostOn(damaged)).isEmpty();
        try (Stream<Path> files = Files.walk(damaged.dataDir())) {
            assertThat(files)
                    .as("a copy set aside")
                    .anyMatch(file -> file.endsWith(logName) && !file.equals(place.file()));
        }
    }

    private Ensemble standaloneGrownToThree() throws Exception {
        Ensemble ensemble = harness.ensemble(QUORATE).start();
        Node original = ensemble.node(1);
        Clients.create(original.client(), "/precious", "standalone");
        assertThat(original.stop()).isZero();
        ensemble.addVoter(QUORATE);
        ensemble.addVoter(QUORATE);
        ensemble.nodes().forEach(node -> node.members(ensemble.nodes()));
        return ensemble;
    }

    /** Checks that none of the nodes serves for a while after all are up, and returns the reason that one gives. */
    private static String awaitRefusalToServe(Node explainer, List<Node> nodes) throws Exception {
        Patience.await("the nodes to be up")
                .until(() -> nodes.stream().allMatch(node -> node.ask("ruok").equals("imok")));
        Patience.await("no service")
                .failFast("a node serves", () -> nodes.stream().anyMatch(Node::isServing))
                .during(WATCHED)
                .until(explainer::isRunning);
        JsonNode view = new ObjectMapper().readTree(explainer.ask("qrte"));
        assertThat(view.path("waitingFor").isTextual())
                .as("a reason in %s", view)
                .isTrue();
        return view.path("waitingFor").asText();
    }
}
