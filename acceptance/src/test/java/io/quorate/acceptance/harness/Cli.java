package io.quorate.acceptance.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs {@code ./quorate} as an operator would. Settings apply to all later runs of this object. */
public final class Cli {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Harness harness;
    private final Path home;
    private final Map<String, String> environment = new HashMap<>();
    private final List<String> jvmOptions = new ArrayList<>(Implementation.LIGHT_JVM);
    private List<String> target = List.of();
    private String input = "";

    /** What a finished command left. */
    public record Result(int exit, String out, String err) {
        public Result assertExit(int expected) {
            assertThat(exit).as("exit status, after:%n%s%n%s", out, err).isEqualTo(expected);
            return this;
        }

        public JsonNode json() {
            return Unchecked.get(() -> JSON.readTree(out));
        }

        public List<JsonNode> jsonLines() {
            return out.lines()
                    .map(line -> Unchecked.get(() -> JSON.readTree(line)))
                    .toList();
        }
    }

    /** A command that may still be running. It is killed when the test ends. */
    public record Running(Child child, Path outFile, Path errFile) {
        public String out() {
            return Unchecked.get(() -> Files.readString(outFile));
        }

        public String err() {
            return Unchecked.get(() -> Files.readString(errFile));
        }

        /** Waits for the text on either stream. */
        public Running awaitOutput(String text) {
            Patience.await("'" + text + "' from the command").until(() -> out() + err(), all -> all.contains(text));
            return this;
        }

        /** Sends a signal, named as for kill(1). */
        public void signal(String signal) {
            Child.signal(child.process().pid(), signal);
        }

        public Result await() {
            return await(Patience.LIMIT);
        }

        public Result await(Duration limit) {
            return new Result(child.awaitExit(limit), out(), err());
        }
    }

    Cli(Harness harness, Path home) {
        this.harness = harness;
        this.home = Unchecked.get(() -> Files.createDirectories(home));
        environment.put("QUORATE_HOME", home.toString());
    }

    /** QUORATE_HOME, and the commands' working directory. */
    public Path home() {
        return home;
    }

    public Cli server(String connectString) {
        target = List.of("--server", connectString);
        return this;
    }

    public Cli env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    public Cli jvm(String... options) {
        jvmOptions.addAll(List.of(options));
        return this;
    }

    /** With the launcher's own options, in place of those that suit a brief test. */
    public Cli plainJvm() {
        jvmOptions.removeAll(Implementation.LIGHT_JVM);
        return this;
    }

    public Cli input(String text) {
        input = text;
        return this;
    }

    public Result run(String... arguments) {
        return start(arguments).await();
    }

    public Running start(String... arguments) {
        List<String> all = new ArrayList<>(target);
        all.addAll(List.of(arguments));
        ProcessBuilder builder = Implementation.QUORATE.launcher(jvmOptions, all);
        builder.environment().putAll(environment);
        Path streams = harness.folder();
        Path in = Unchecked.get(() -> Files.writeString(streams.resolve("in"), input));
        Path out = streams.resolve("out");
        Path err = streams.resolve("err");
        builder.directory(home.toFile())
                .redirectInput(in.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        return new Running(harness.own(new Child(builder)), out, err);
    }
}
