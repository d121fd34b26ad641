package io.quorate.cli.plan;

import io.quorate.cli.output.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** What one run did, a line of JSON at a time, in a folder that only its owner can read. */
final class Journal {
    private record Entry(Instant time, String event, String detail) {}

    private final Path folder;

    Journal(Path home, String operation) throws IOException {
        String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString().replaceAll("[-:]", "");
        Path journals = Files.createDirectories(home.resolve("journals"));
        this.folder = Files.createTempDirectory(journals, time + "-" + operation.replace(' ', '-') + "-");
    }

    Path folder() {
        return folder;
    }

    void record(String event, String detail) throws IOException {
        Files.writeString(
                folder.resolve("journal.jsonl"),
                Json.write(new Entry(Instant.now(), event, detail)) + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
    }
}
