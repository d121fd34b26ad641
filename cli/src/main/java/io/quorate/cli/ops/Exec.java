package io.quorate.cli.ops;

import io.quorate.cli.output.CliException;
import io.quorate.cli.output.LogTail;
import io.quorate.cli.plan.Run;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An operator's shell command, at work on one node. Nothing is spliced into its text. */
final class Exec {
    /** Ctrl-C reaches the whole process group, and must not catch the command between a stop and a start. */
    private static final String SHIELD = "trap '' INT HUP; exec sh -c \"$0\"";

    private final Process process;
    private final Path output;

    Exec(Run run, String command, long id, String host) throws IOException {
        // A file, since a server that the command starts would hold a pipe open, and die with it.
        output = Files.createTempFile(run.folder(), "node" + id + "-", ".log");
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", SHIELD, command)
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().putAll(run.invocation().environment());
        builder.environment().put("QUORATE_NODE_ID", Long.toString(id));
        builder.environment().put("QUORATE_NODE_HOST", host);
        process = builder.start();
    }

    /** An unset shell variable gives an empty command, which would succeed and restart nothing. */
    static void checkGiven(String option, @Nullable String command) {
        if (command != null && command.isBlank()) {
            throw CliException.usage(option + " is empty");
        }
    }

    Process process() {
        return process;
    }

    /** A failure that quotes the end of what the command printed. */
    CliException failure(String message) throws IOException {
        String printed = LogTail.of(output);
        CliException failure = CliException.failed(message);
        return printed.isEmpty() ? failure : failure.advise("It printed:\n" + printed);
    }
}
