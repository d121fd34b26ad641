package io.quorate.cli.doctor;

import static io.quorate.cli.Output.quorate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.quorate.cli.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Incidents recorded on Apache ZooKeeper, each with its known cause. */
class CorpusTest {
    private static final Path INCIDENTS = Path.of(System.getProperty("basedir", "."), "../../shared/corpus/incidents");

    @ParameterizedTest
    @EnumSource
    void namesTheCauseAloneAndListsTheLeaders(Retelling retelling, @TempDir Path folder) throws IOException {
        assumeTrue(Files.isDirectory(INCIDENTS), "the corpus is not present");
        List<Path> incidents;
        try (Stream<Path> listing = Files.list(INCIDENTS)) {
            incidents = listing.sorted().toList();
        }
        assertThat(incidents).isNotEmpty();
        SoftAssertions softly = new SoftAssertions();
        for (Path incident : incidents) {
            JsonNode expected = new ObjectMapper()
                    .readTree(incident.resolve("expected.json").toFile());
            String cause = expected.get("cause").asText();
            Path logs = retelling.retell(incident, folder.resolve("case" + incidents.indexOf(incident)));

            Output doctor = quorate("doctor", "--json", "--from", logs);
            softly.assertThat(Findings.critical(doctor))
                    .as("%s %s: %s", retelling, cause, doctor.out())
                    .isEqualTo(cause.equals("healthy") ? List.of() : List.of(cause + "@" + expected.get("node")));
            softly.assertThat(doctor.exit()).isEqualTo(cause.equals("healthy") ? 0 : 1);

            List<JsonNode> leaders = new ArrayList<>();
            for (JsonNode event :
                    quorate("timeline", "--json", "--from", logs).json().get("events")) {
                if (event.get("kind").asText().equals("leader-elected")) {
                    leaders.add(event.get("node"));
                }
            }
            softly.assertThat(leaders).as("%s %s", retelling, cause).containsExactlyElementsOf(expected.get("leaders"));
        }
        softly.assertAll();
    }
}
