package io.quorate.acceptance.ops;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static io.quorate.acceptance.ops.Looks.awaitHealth;
import static io.quorate.acceptance.ops.Looks.column;
import static io.quorate.acceptance.ops.Looks.voter;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Writer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MembershipTest {
    @RegisterExtension
    final Harness harness = new Harness();

    private Ensemble ensemble;
    private Cli cli;

    private void startThree() {
        ensemble = harness.ensemble(3, QUORATE).reconfigurable().start();
        cli = ensemble.cli();
        awaitHealth(cli, "healthy");
    }

    /** Nodes that are started, each with a zoo.cfg that lists the first three and itself. */
    private List<Node> joiners(int count) {
        List<Node> joiners = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            joiners.add(unstartedJoiner().start());
        }
        return joiners;
    }

    private Node unstartedJoiner() {
        Node joiner = ensemble.addJoiner(QUORATE);
        return joiner.members(List.of(ensemble.node(1), ensemble.node(2), ensemble.node(3), joiner));
    }

    private Cli.Result change(String... words) {
        List<String> line = new ArrayList<>(List.of(words));
        line.add("--yes");
        return cli.run(line.toArray(String[]::new));
    }

    private void assertMembers(String... ids) {
        Cli all = ensemble.cli().server(Ensemble.connectString(ensemble.awake()));
        assertThat(column(all.run("member", "list", "--json").json().get("members"), "id"))
                .containsExactly(ids);
    }

    private void assertUnharmed(Writer writer) {
        writer.awaitWrites(20).assertNothingLost(ensemble);
        assertThat(writer.expiries()).isZero();
    }

    @Test
    void growsToFiveAndShrinksToThreeUnderWritesLosingItsLeader() {
        startThree();
        List<Node> joiners = joiners(2);
        Writer writer = ensemble.writer();

        assertThat(change("member", "add", voter(joiners.get(0)), voter(joiners.get(1)))
                        .assertExit(0)
                        .out())
                .contains("survives 2 failures", ensemble.connectString());

        Node leader = ensemble.leader();
        Node second = ensemble.others(leader).get(0);
        change("member", "remove", "" + leader.id(), "" + second.id()).assertExit(0);
        leader.kill();
        second.kill();

        assertMembers(ensemble.awake().stream().map(node -> "" + node.id()).toArray(String[]::new));
        assertUnharmed(writer);
    }

    @Test
    @Tag("faults")
    void everyOriginalNodeIsReplacedUnderWritesOneOfThemDead() {
        startThree();
        List<Node> joiners = joiners(3);
        Writer writer = ensemble.writer();
        cli = ensemble.cli();
        ensemble.node(1).kill();

        for (int old = 1; old <= 3; old++) {
            change("member", "replace", "" + old, voter(joiners.get(old - 1))).assertExit(0);
            ensemble.node(old).kill();
            writer.awaitWrites(20);
        }

        assertMembers("4", "5", "6");
        assertUnharmed(writer);
    }

    @Test
    void setSwapsAllVotersInOneStep() {
        startThree();
        List<Node> joiners = joiners(3);
        Writer writer = ensemble.writer();

        change("member", "set", voter(joiners.get(0)), voter(joiners.get(1)), voter(joiners.get(2)))
                .assertExit(0);

        ensemble.nodes().subList(0, 3).forEach(Node::kill);
        assertMembers("4", "5", "6");
        assertUnharmed(writer);
    }

    @Test
    @Tag("faults")
    void observersComeAndGoAndChangeRole() {
        startThree();
        List<Node> joiners = joiners(2);
        Writer writer = ensemble.writer();

        change(
                        "observer",
                        "add",
                        "4=" + joiners.get(0).spec("observer"),
                        "5=" + joiners.get(1).spec("observer"))
                .assertExit(0);
        change("member", "promote", "4").assertExit(0);
        Node leader = ensemble.leader();
        change("member", "demote", "" + leader.id()).assertExit(0);
        assertThat(leader.mode()).isEqualTo("observer");
        change("observer", "remove", "5", "" + leader.id()).assertExit(0);

        leader.kill();
        joiners.get(1).kill();
        assertThat(column(awaitHealth(cli, "healthy").get("nodes"), "role")).containsExactly("voter", "voter", "voter");
        assertUnharmed(writer);
    }

    @Test
    void unsafeChangesAreRefused() {
        startThree();
        Node joiner = unstartedJoiner();
        assertThat(change("member", "add", voter(joiner), "--timeout", "2s")
                        .assertExit(3)
                        .err())
                .contains("unreachable");
        joiner.start().awaitServing();
        assertThat(change("member", "add", "9=" + joiner.spec("participant"))
                        .assertExit(3)
                        .err())
                .contains("is node 4");

        ensemble.node(1).kill();
        awaitHealth(cli, "degraded");
        assertThat(change("member", "remove", "2").assertExit(3).err()).contains("no live quorum");
        assertMembers("1", "2", "3");
    }

    /** Kills at a different moment of the change each time, from its start to past its end. */
    @ParameterizedTest
    @ValueSource(strings = {"cli", "leader", "joiner"})
    @Tag("faults")
    void aCrashInTheMiddleLeavesMembersThatTheSameCommandCompletes(String victim) {
        startThree();
        List<Node> joiners = joiners(3);
        Writer writer = ensemble.writer();
        cli = ensemble.cli();
        List<String> moments = List.of("Failure tolerance", "[1/2]", "[2/2]");
        for (int old = 1; old <= 3; old++) {
            Node joiner = joiners.get(old - 1).awaitServing();
            String[] replace = {"member", "replace", "" + old, voter(joiner), "--yes", "--timeout", "30s"};
            Node crashing = victim.equals("leader") ? ensemble.leader() : joiner;
            Cli.Running first = cli.start(replace).awaitOutput(moments.get(old - 1));
            if (victim.equals("cli")) {
                first.child().process().destroyForcibly();
            } else {
                crashing.kill().start();
            }
            first.await();
            joiner.awaitServing();

            cli.run(replace).assertExit(0);
            ensemble.node(old).kill();
            awaitHealth(cli, "healthy");
        }
        assertMembers("4", "5", "6");
        assertUnharmed(writer);
    }

    @Test
    void leadershipMovesToTheChosenHeirAndNoClientNotices() {
        ensemble = harness.ensemble(3, QUORATE).observers(QUORATE).start();
        cli = ensemble.cli();
        awaitHealth(cli, "healthy");
        Writer writer = ensemble.writer().awaitWrites(20);
        Node successor = ensemble.followers().get(0);

        change("leader", "transfer", "" + successor.id()).assertExit(0);
        assertThat(ensemble.leader()).isSameAs(successor);
        change("leader", "transfer", "4").assertExit(3);
        change("leader", "transfer").assertExit(0);
        assertThat(ensemble.leader()).isNotSameAs(successor);

        assertThat(change("member", "remove", "4").assertExit(2).err()).contains("reconfigEnabled=true");
        assertUnharmed(writer);
        assertThat(writer.disconnections()).isZero();
    }

    @Test
    void aQuorateLeaderHandsOverInAMixedEnsemble() {
        ensemble = harness.ensemble(APACHE, QUORATE, QUORATE).build();
        ensemble.startLedBy(ensemble.node(3));
        cli = ensemble.cli();
        awaitHealth(cli, "healthy");
        Writer writer = ensemble.writer().awaitWrites(20);

        change("leader", "transfer", "2").assertExit(0);

        assertThat(ensemble.leader().id()).isEqualTo(2);
        assertUnharmed(writer);
    }
}
