package io.quorate.acceptance.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.quorate.acceptance.harness.Child;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Needs {@code promtool}, from Debian's prometheus package. */
@Tag("tools")
class PromtoolTest {
    @TempDir
    Path folder;

    private void promtool(String verb, String file) throws IOException {
        Path output = folder.resolve("output");
        ProcessBuilder tool = new ProcessBuilder("promtool", verb, "rules", file)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        int exit = new Child(tool).awaitExit();
        assertThat(exit).as(Files.readString(output)).isZero();
    }

    @Test
    void theAlertsAreValidAndFireWhenTheyShould() throws IOException {
        Files.copy(MonitoringFiles.ALERTS, folder.resolve("alerts.yml"));
        try (InputStream cases = getClass().getResourceAsStream("alerts-test.yml")) {
            Files.copy(cases, folder.resolve("cases.yml"));
        }

        promtool("check", "alerts.yml");
        promtool("test", "cases.yml");
    }

    @Test
    void theDashboardsQueriesParse() throws IOException {
        List<String> queries = MonitoringFiles.dashboardQueries();
        List<Map<String, String>> rules = queries.stream()
                .map(query -> Map.of("record", "panel" + queries.indexOf(query), "expr", query))
                .distinct()
                .toList();
        new YAMLMapper()
                .writeValue(
                        folder.resolve("panels.yml").toFile(),
                        Map.of("groups", List.of(Map.of("name", "panels", "rules", rules))));

        promtool("check", "panels.yml");
    }
}
