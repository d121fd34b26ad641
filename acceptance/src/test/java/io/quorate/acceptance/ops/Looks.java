package io.quorate.acceptance.ops;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What the tests of operations keep asking. */
final class Looks {
    private Looks() {}

    /** The first status with this verdict. On a busy machine a node can be too slow for one look. */
    static JsonNode awaitHealth(Cli cli, String health) {
        return Patience.await("a status of " + health)
                .until(
                        () -> cli.run("status", "--json").json(),
                        status -> status.get("health").asText().equals(health));
    }

    static List<String> column(JsonNode rows, String field) {
        List<String> values = new ArrayList<>();
        rows.forEach(row -> values.add(row.get(field).asText()));
        return values;
    }

    static List<Long> pids(Ensemble ensemble) {
        return ensemble.awake().stream().map(node -> node.jvm().pid()).toList();
    }

    /** SIGINT; or SIGTERM, which the CLI takes alike, in a background job, whose children all ignore SIGINT. */
    static String ctrlC() {
        Path status = Path.of("/proc/self/status");
        boolean ignored = Files.exists(status)
                && Unchecked.get(() -> Files.readAllLines(status)).stream()
                        .anyMatch(line -> line.matches("SigIgn:.*[2367abef]"));
        return ignored ? "TERM" : "INT";
    }

    static String voter(Node node) {
        return node.id() + "=" + node.spec("participant");
    }
}
