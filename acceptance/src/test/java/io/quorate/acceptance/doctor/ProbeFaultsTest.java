package io.quorate.acceptance.doctor;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Node;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("faults")
class ProbeFaultsTest {
    @RegisterExtension
    final Harness harness = new Harness();

    private static List<String> failures(Cli cli) {
        List<String> failures = new ArrayList<>();
        for (JsonNode link :
                cli.run("probe", "--json", "--timeout", "3s").json().get("links")) {
            if (!link.get("result").asText().equals("ok")
                    && !link.get("expected").asBoolean()) {
                failures.add(link.get("from") + ">" + link.get("to") + " "
                        + link.get("port").asText() + " " + link.get("result").asText());
            }
        }
        return failures;
    }

    @Test
    void findsWhatAHealthyClusterHidesAndTheGateHeedsIt() {
        Ensemble ensemble = harness.ensemble(3, QUORATE).faultyNetwork().build();
        ensemble.startLedBy(ensemble.node(3));
        Node first = ensemble.node(1);
        Cli cli = ensemble.cli();
        cli.run("can-stop", "3").assertExit(0);

        ensemble.network().dropPort(first.electionPort());
        cli.run("status").assertExit(0);
        assertThat(failures(cli)).containsExactly("2>1 election timeout", "3>1 election timeout");
        assertThat(cli.run("can-stop", "3").assertExit(3).out()).contains("election port");

        ensemble.network().heal();
        ensemble.network().forgetName(first, ensemble.node(2));
        ensemble.network().misdirectName(ensemble.node(2), ensemble.node(3));
        assertThat(failures(cli))
                .containsExactly(
                        "1>2 election unresolved",
                        "1>2 quorum unresolved",
                        "2>3 election refused",
                        "2>3 quorum refused");

        ensemble.network().heal();
        cli.run("can-stop", "3").assertExit(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.5.10", "3.6.4", "3.7.2", "3.8.6", "3.9.6"})
    void apacheAnswersAndCanStillElectAfterwards(String version) {
        Ensemble ensemble = harness.ensemble(3, Implementation.apache(version)).start();
        Node leader = ensemble.leader();

        assertThat(ensemble.cli().run("probe", "--timeout", "5s").assertExit(0).out())
                .containsPattern(leader.id() + " +leading +" + leader.id());
        assertThat(ensemble.cli().run("doctor").assertExit(0).out()).contains("Not seen", "--from");
        assertThat(ensemble.leader()).isEqualTo(leader);

        leader.stop();
        assertThat(ensemble.leader()).isNotEqualTo(leader);
    }
}
