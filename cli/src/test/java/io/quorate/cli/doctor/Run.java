package io.quorate.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.quorate.cli.Invocation;
import io.quorate.cli.output.Console;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A command run in this JVM. */
record Run(int exit, String out, String err) {
    static Run of(Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        try (Invocation invocation =
                new Invocation(new Console(InputStream.nullInputStream(), out, err, false, false), Map.of())) {
            int exit = invocation
                    .run(Stream.of(arguments).map(String::valueOf).toList())
                    .status();
            return new Run(exit, out.toString(UTF_8), err.toString(UTF_8));
        }
    }

    JsonNode json() throws IOException {
        return new ObjectMapper().readTree(out);
    }

    /** Doctor's critical findings, as {@code cause@node}. */
    List<String> critical() throws IOException {
        List<String> found = new ArrayList<>();
        for (JsonNode finding : json().get("findings")) {
            if (finding.get("severity").asText().equals("critical")) {
                found.add(finding.get("cause").asText() + "@" + finding.get("node"));
            }
        }
        return found;
    }
}
