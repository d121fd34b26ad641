package io.quorate.cli.playbook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Json;
import io.quorate.cli.playbook.Event.Kind;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** A run's folder, which only its owner can read: what was asked, and each event, on disk before the run goes on. */
final class RunJournal implements AutoCloseable {
    private static final String RECORD = "run.json";
    private static final String EVENTS = "journal.jsonl";

    private final Path folder;
    private final FileChannel lock;
    private final List<Event> events;

    private RunJournal(Path folder) throws IOException {
        this.folder = folder;
        this.lock = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
        try {
            if (lock.tryLock() == null) {
                throw CliException.refused("run " + id() + " is still being carried out by another process");
            }
            events = read(folder);
            dropTornLine();
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    static String newId(String playbook) {
        String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString().replaceAll("[-:]", "");
        return "%s-%s-%04x"
                .formatted(time, playbook, ThreadLocalRandom.current().nextInt(1 << 16));
    }

    static RunJournal create(Path home, String id, RunRecord run) throws IOException {
        Path runs = Files.createDirectories(home.resolve("runs"));
        // The folder takes its name only once it is whole.
        Path draft = Files.createTempDirectory(runs, ".draft");
        append(draft.resolve(RECORD), new ObjectMapper().writeValueAsString(run));
        Files.createFile(draft.resolve(EVENTS));
        return new RunJournal(Files.move(draft, runs.resolve(id), StandardCopyOption.ATOMIC_MOVE));
    }

    static RunJournal open(Path folder) throws IOException {
        return new RunJournal(folder);
    }

    /** The folders of all runs, oldest first. */
    static List<Path> all(Path home) throws IOException {
        if (!Files.isDirectory(home.resolve("runs"))) {
            return List.of();
        }
        try (Stream<Path> folders = Files.list(home.resolve("runs"))) {
            return folders.filter(folder -> !folder.getFileName().toString().startsWith("."))
                    .filter(folder -> Files.exists(folder.resolve(RECORD)))
                    .sorted(Comparator.comparingLong(
                            folder -> folder.resolve(RECORD).toFile().lastModified()))
                    .toList();
        }
    }

    /** Ignores a last line that a kill cut short. */
    static List<Event> read(Path folder) throws IOException {
        String text = new String(Files.readAllBytes(folder.resolve(EVENTS)), UTF_8);
        ObjectMapper mapper = new ObjectMapper();
        List<Event> events = new ArrayList<>();
        for (String line : text.substring(0, text.lastIndexOf('\n') + 1).lines().toList()) {
            try {
                JsonNode json = mapper.readTree(line);
                Kind kind = Kind.valueOf(
                        json.path("event").asText().toUpperCase(Locale.ROOT).replace('-', '_'));
                events.add(Event.now(
                        "",
                        kind,
                        json.path("step").asText(),
                        json.path("message").asText()));
            } catch (JacksonException | IllegalArgumentException e) {
                throw CliException.failed(
                                folder.resolve(EVENTS) + ":" + (events.size() + 1) + ": the journal is damaged")
                        .advise("Start a new run, and delete this one's folder.");
            }
        }
        return events;
    }

    private void dropTornLine() throws IOException {
        byte[] bytes = Files.readAllBytes(folder.resolve(EVENTS));
        int whole = bytes.length;
        while (whole > 0 && bytes[whole - 1] != '\n') {
            whole--;
        }
        try (FileChannel file = FileChannel.open(folder.resolve(EVENTS), WRITE)) {
            file.truncate(whole);
        }
    }

    String id() {
        return folder.getFileName().toString();
    }

    Path folder() {
        return folder;
    }

    RunRecord run() throws IOException {
        try {
            return new ObjectMapper().readValue(folder.resolve(RECORD).toFile(), RunRecord.class);
        } catch (JacksonException e) {
            throw CliException.failed(folder.resolve(RECORD) + " is damaged");
        }
    }

    /** As it was when the journal was opened. */
    History history() {
        return new History(events);
    }

    void record(Event event) throws IOException {
        append(folder.resolve(EVENTS), Json.write(event));
    }

    /** A stream, unlike a channel, still writes on a thread that Ctrl-C has interrupted. */
    private static void append(Path file, String line) throws IOException {
        try (FileOutputStream out = new FileOutputStream(file.toFile(), true)) {
            out.write((line + "\n").getBytes(UTF_8));
            out.getFD().sync();
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
