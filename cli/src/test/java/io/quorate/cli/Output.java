package io.quorate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.quorate.cli.output.Console;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** What a command left, when run in this JVM. */
public record Output(int exit, String out, String err) {
    public static final ObjectMapper JSON = new ObjectMapper();

    public static Output quorate(Object... arguments) {
        return within(Map.of(), arguments);
    }

    public static Output within(Map<String, String> environment, Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console = new Console(InputStream.nullInputStream(), out, err, false, false);
        try (Invocation invocation = new Invocation(console, environment)) {
            int exit = invocation
                    .run(Arrays.stream(arguments).map(String::valueOf).toList())
                    .status();
            return new Output(exit, out.toString(UTF_8), err.toString(UTF_8));
        }
    }

    public Output exits(int expected) {
        assertThat(exit).as("%s%s", out, err).isEqualTo(expected);
        return this;
    }

    public JsonNode json() throws IOException {
        return JSON.readTree(out);
    }

    public List<JsonNode> jsonLines() throws IOException {
        return JSON.readerFor(JsonNode.class).<JsonNode>readValues(out).readAll();
    }

    /** One field of every line. */
    public List<String> column(String field) throws IOException {
        return jsonLines().stream().map(line -> line.path(field).asText()).toList();
    }
}
