package io.quorate.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.cli.Output;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads the output of {@code doctor --json}. */
final class Findings {
    private Findings() {}

    /** Each as {@code cause@node}. */
    static List<String> critical(Output doctor) throws IOException {
        List<String> found = new ArrayList<>();
        for (JsonNode finding : doctor.json().get("findings")) {
            if (finding.get("severity").asText().equals("critical")) {
                found.add(finding.get("cause").asText() + "@" + finding.get("node"));
            }
        }
        return found;
    }
}
