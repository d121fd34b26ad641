package io.quorate.cli.member;

import static io.quorate.cli.cluster.Views.member;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.Views;
import io.quorate.cli.operation.Change;
import io.quorate.cli.operation.Forecast;
import io.quorate.cli.operation.OperationState;
import io.quorate.cli.operation.Plan;
import io.quorate.cli.operation.Reconfigurations;
import io.quorate.cli.output.Page;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ChangeTest {
    private static String plan(String cluster, String line) {
        CommandLine root = new CommandLine(line.startsWith("observer") ? new ObserverCommand() : new MemberCommand());
        ChangeCommand command = (ChangeCommand) root.parseArgs(line.split(" ", 2)[1].split(" ", -1))
                .subcommand()
                .commandSpec()
                .userObject();
        ClusterView view = Views.of(cluster);
        Page page = new Page(false);
        OperationState state =
                Reconfigurations.start("id", view, command.checkedChanges(view, false), Duration.ofMinutes(1));
        Forecast forecast = Forecast.of(state, view);
        ChangeCommand.describe(new Plan(state.operation(), forecast), view, forecast.after())
                .print(page);
        return page.toString();
    }

    @Test
    void thePlanShowsToleranceAndWarnsOfAnEvenCount() {
        assertThat(plan("FFL", "member add 4=d:1:2;3")).contains("add voter 4", "tolerance: 1 -> 1", "even number");
        assertThat(plan("FFL", "member add 4=d:1:2;3 server.5=e:1:2;3"))
                .contains("2. add voter 5", "tolerance: 1 -> 2")
                .doesNotContain("even");
    }

    @Test
    void aLiveNodeIsReplacedAfterItsSuccessorVotesAndADeadOneBefore() {
        assertThat(plan("FFL", "member replace 1 4=d:1:2;3")).containsSubsequence("add voter 4", "remove node 1");
        assertThat(plan("xFL", "member replace 1 4=d:1:2;3"))
                .containsSubsequence("add observer 4", "remove node 1", "make node 4 a voter");
    }

    @Test
    void anObserverCanBeListedBeforeItCanConnect() {
        assertThat(plan("FFL", "observer add 4=d:1:2;3")).contains("add observer 4 at d, once caught up");
        assertThat(plan("FFL", "observer add --no-wait 4=d:1:2:observer;3"))
                .contains("add observer 4 at d", "tolerance: 1 -> 1")
                .doesNotContain("caught up");
    }

    @Test
    void whatIsDoneAlreadyIsLeftOut() {
        String fourth = " 4=" + member(4).spec();
        assertThat(plan("FFLF", "member add" + fourth)).doesNotContain("1. ");
        assertThat(plan("FFLF", "member replace 1" + fourth)).contains("1. remove node 1");
        assertThat(plan("FFL", "member remove 7")).doesNotContain("1. ");
    }

    @Test
    void setIsOneStepAndTheLeaderLeavesLast() {
        Change change = Change.between(Views.of("FFL").membership(), List.of(member(1), member(4), member(5)));
        assertThat(change.order(Views.of("FFL").membership()).leaving()).isEqualTo("2,3");
        assertThat(change.joining()).containsExactly(member(4), member(5));
        assertThat(plan("LFFFF", "member remove 1 5")).containsSubsequence("remove node 5", "remove node 1");
    }

    @Test
    void allButOneVoterLeaveInOneChange() {
        assertThat(plan("FFL", "member remove 2 3"))
                .contains("1. remove node 2, remove node 3")
                .doesNotContain("2. ");
    }

    @ParameterizedTest
    @CsvSource({
        "xFL,member remove 2,no live quorum",
        "xFL,member demote 3,no live quorum",
        "L,member remove 1,no voter",
        "FFL,member set 1=elsewhere:1:2;3,no live quorum",
        "FFL,member add 4=d:1:2,needs a client port",
        "FFL,member add 4=0.0.0.0:1:2;3,its peers can reach",
        "FFL,member add 4=zk1.test:2888:9;3,would both use",
        "FFL,member add 1=d:1:2;3,already a member",
        "FFL,member add 4=d:1:2:observer;3,observer",
        "FFL,member add four,not ID=SPEC",
        "FFL,member set 1=a:1:2;3 1=b:1:2;3,given twice",
        "FFL,member replace 9 4=d:1:2;3,no node 9",
        "FFL,member promote 9,no node 9",
        "FFL,observer add 4=d:1:2:participant;3,describes a voter",
        "FFL,observer remove 1,is a voter"
    })
    void refuses(String cluster, String line, String words) {
        assertThatThrownBy(() -> plan(cluster, line)).hasMessageContaining(words);
    }
}
