package io.quorate.acceptance.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.acceptance.harness.Cli;
import io.quorate.cli.Invocation;
import io.quorate.cli.output.Console;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs commands inside the test's JVM, on one session, which spares a JVM start for each. */
final class Operator implements AutoCloseable {
    private final Invocation invocation;
    private ByteArrayOutputStream out = new ByteArrayOutputStream();

    Operator(String connectString, Path home) {
        invocation = new Invocation(
                console("", out, out), Map.of("QUORATE_SERVER", connectString, "QUORATE_HOME", home.toString()));
    }

    Cli.Result run(String... arguments) {
        return feed("", arguments);
    }

    /** Runs a command that must succeed, and returns its standard output. */
    String ok(String... arguments) {
        return run(arguments).assertExit(0).out();
    }

    Cli.Result feed(String input, String... arguments) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        out = new ByteArrayOutputStream();
        int status = invocation
                .withConsole(console(input, out, err))
                .run(List.of(arguments))
                .status();
        return new Cli.Result(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    byte[] lastBytes() {
        return out.toByteArray();
    }

    private static Console console(String input, ByteArrayOutputStream out, ByteArrayOutputStream err) {
        return new Console(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, false, false);
    }

    @Override
    public void close() {
        invocation.close();
    }
}
