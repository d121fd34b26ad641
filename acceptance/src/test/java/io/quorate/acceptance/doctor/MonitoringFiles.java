package io.quorate.acceptance.doctor;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.quorate.acceptance.harness.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The alert rules and the dashboard that the documentation ships. */
final class MonitoringFiles {
    static final Path ALERTS = Folders.repository().resolve("docs/monitoring/alerts.yml");
    private static final Path DASHBOARD = Folders.repository().resolve("docs/monitoring/dashboard.json");

    private MonitoringFiles() {}

    static List<String> alertQueries() throws IOException {
        return new YAMLMapper().readTree(ALERTS.toFile()).findValuesAsText("expr");
    }

    /** With Grafana's variables filled in. */
    static List<String> dashboardQueries() throws IOException {
        return new ObjectMapper()
                .readTree(DASHBOARD.toFile()).findValuesAsText("expr").stream()
                        .map(query -> query.replace("$__rate_interval", "1m").replace("$job", "zk"))
                        .toList();
    }
}
