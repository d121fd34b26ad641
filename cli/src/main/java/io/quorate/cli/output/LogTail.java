package io.quorate.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** The end of what a process printed, for an error to quote. */
public final class LogTail {
    private static final int MAX_BYTES = 2000;
    private static final int MAX_LINES = 8;

    private LogTail() {}

    /** Indented, and empty if the file is. */
    public static String of(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(Math.max(0, Files.size(file) - MAX_BYTES));
            List<String> lines =
                    new String(in.readNBytes(MAX_BYTES), UTF_8).lines().toList();
            return lines.stream()
                    .skip(Math.max(0, lines.size() - MAX_LINES))
                    .map(line -> "  " + line)
                    .collect(Collectors.joining("\n"));
        }
    }
}
