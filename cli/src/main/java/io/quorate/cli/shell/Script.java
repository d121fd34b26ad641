package io.quorate.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.cli.Cancellation;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Text;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Runs lines as they arrive, and stops at the first that fails. */
final class Script {
    private static final int MAX_LINE_BYTES = 4 << 20;

    private Script() {}

    static ExitCode runFile(Interpreter interpreter, Path file, Cancellation cancellation) throws IOException {
        if (!Files.isReadable(file) || Files.isDirectory(file)) {
            throw CliException.usage(file + " is not a script that can be read");
        }
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            return run(interpreter, in, file.toString(), cancellation);
        }
    }

    static ExitCode run(Interpreter interpreter, InputStream in, String name, Cancellation cancellation)
            throws IOException {
        for (int number = 1; !interpreter.ended(); number++) {
            String line = readLine(in, name + ":" + number);
            if (line == null) {
                break;
            }
            ExitCode outcome = cancellation.cancelled() ? ExitCode.FAILED : interpreter.execute(line, cancellation);
            if (outcome != ExitCode.OK) {
                interpreter.invocation().console().remark("Stopped at line ", number, " of ", name, ".");
                return outcome;
            }
        }
        return ExitCode.OK;
    }

    /** Reads no further than the line, since its command may want the rest of standard input. */
    private static @Nullable String readLine(InputStream in, String where) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        int next = in.read();
        if (next < 0) {
            return null;
        }
        for (; next >= 0 && next != '\n'; next = in.read()) {
            if (next == 0) {
                throw CliException.usage(where + ": a script must be UTF-8 text, and this has a NUL byte");
            }
            if (line.size() == MAX_LINE_BYTES) {
                throw CliException.usage(where + ": the line is over " + Text.bytes(MAX_LINE_BYTES));
            }
            line.write(next);
        }
        String text = line.toString(UTF_8).replaceFirst("^\uFEFF", "").stripTrailing();
        if (text.indexOf('\r') >= 0) {
            throw CliException.usage(where + ": lines must end in LF or CRLF, not in CR alone");
        }
        return text;
    }
}
