package io.quorate.cli.inspect.source;

import io.quorate.cli.output.CliException;
import io.quorate.config.ConfigException;
import io.quorate.membership.Endpoint;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.Disk;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.disk.LocalDisk;
import io.quorate.storage.history.Epochs;
import io.quorate.storage.history.HistorySettings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The files that the operator pointed at.
 *
 * @param onlyLog set if that was one log
 * @param onlySnapshot set if that was one snapshot
 */
public record Source(
        Path path,
        Layout layout,
        @Nullable DataFile onlyLog,
        @Nullable DataFile onlySnapshot) {
    private static final Disk DISK = new LocalDisk();

    /** From a data directory, its {@code version-2}, a zoo.cfg, a log or a snapshot. */
    public static Source find(Path path, @Nullable Path logDir) throws IOException {
        Source source = locate(path, logDir);
        Layout layout = source.layout();
        boolean hasEpochs = Files.exists(layout.snapshotDir().resolve(Epochs.ACCEPTED));
        if (source.logs().isEmpty() && source.snapshots().isEmpty() && !hasEpochs) {
            if (logDir == null && Files.isDirectory(path) && DISK.list(path).isEmpty()) {
                throw CliException.failed(path + " is empty: it holds no ZooKeeper log or snapshot, and no backup");
            }
            throw CliException.failed(layout.snapshotDir() + " holds no ZooKeeper log or snapshot");
        }
        return source;
    }

    /** The same, though the directory may hold nothing yet. */
    public static Source locate(Path given, @Nullable Path logDir) throws IOException {
        Path path = existing(given);
        if (Files.isDirectory(path)) {
            Layout layout = layout(path, logDir);
            return new Source(path, logDir == null ? wholeNode(layout) : layout, null, null);
        }
        if (!Files.isRegularFile(path)) {
            throw notZooKeepers(path);
        }
        DataFile log = DataFile.asLog(path);
        DataFile snapshot = DataFile.asSnapshot(path);
        if (log == null && snapshot == null) {
            String magic = magicOf(path);
            if (magic.equals("ZKLG")) {
                log = new DataFile(path, 0);
            } else if (magic.equals("ZKSN")) {
                snapshot = new DataFile(path, 0);
            } else {
                return new Source(path, fromConfig(path, logDir), null, null);
            }
        }
        return new Source(path, layout(parentOf(path), logDir), log, snapshot);
    }

    /** One directory may be half of a node. If a zoo.cfg in a usual place says so, this gives both halves. */
    public static Layout wholeNode(Layout directory) {
        boolean isCopy = directory.snapshotDir().equals(directory.dataDir());
        Layout node = isCopy ? null : NodeSettings.nodeAround(directory.dataDir());
        return node == null ? directory : node;
    }

    public List<DataFile> logs() throws IOException {
        return onlyLog != null ? List.of(onlyLog) : onlySnapshot != null ? List.of() : layout.logs(DISK);
    }

    public List<DataFile> snapshots() throws IOException {
        return onlySnapshot != null ? List.of(onlySnapshot) : onlyLog != null ? List.of() : layout.snapshots(DISK);
    }

    /** The settings under which the node itself reads these files. */
    public HistorySettings settings() throws IOException {
        return NodeSettings.of(layout, givenConfig());
    }

    /** Where the node's zoo.cfg has it serve clients in plaintext; null if none is found, or it does not say. */
    public @Nullable Endpoint clientAddress() throws IOException {
        return NodeSettings.clientAddress(layout, givenConfig());
    }

    private @Nullable Path givenConfig() {
        // A backup's path is a file too, but its files are unpacked into a loose folder.
        boolean isConfig = !isOneFile()
                && Files.isRegularFile(path)
                && !layout.snapshotDir().equals(layout.dataDir());
        return isConfig ? path : null;
    }

    public boolean isOneFile() {
        return onlyLog != null || onlySnapshot != null;
    }

    /** This, if it is a whole node's files. */
    public Source whole() {
        if (isOneFile()) {
            throw CliException.usage(path + " is one file, and this needs all of a node's")
                    .advise("Give its directory: " + parentOf(path));
        }
        return this;
    }

    /** The logs, of which there must be some. */
    public List<DataFile> requireLogs() throws IOException {
        List<DataFile> logs = logs();
        if (logs.isEmpty()) {
            throw CliException.failed(onlySnapshot != null ? path + " is a snapshot, not a log" : lacksLogs());
        }
        return logs;
    }

    /** What to say when no log is found. */
    public String lacksLogs() {
        return layout.logDir() + " holds no log; if dataLogDir is set, give it with --log-dir";
    }

    private static Path existing(Path path) throws NoSuchFileException {
        if (Files.notExists(path)) {
            throw new NoSuchFileException(path.toString());
        }
        return path.toAbsolutePath().normalize();
    }

    private static Layout layout(Path directory, @Nullable Path logDir) throws IOException {
        Path snapshots = filesIn(directory);
        Path logs = logDir == null ? snapshots : filesIn(existing(logDir));
        return new Layout(rootOf(snapshots), rootOf(logs), snapshots, logs);
    }

    /** Copies of the files are often kept in a folder of any name. */
    private static Path filesIn(Path directory) throws IOException {
        Path versioned = directory.resolve(Layout.VERSION_DIRECTORY);
        Layout loose = Layout.loose(directory);
        boolean direct = directory.endsWith(Layout.VERSION_DIRECTORY)
                || (!Files.isDirectory(versioned)
                        && !(loose.logs(DISK).isEmpty() && loose.snapshots(DISK).isEmpty()));
        return direct ? directory : versioned;
    }

    private static Path rootOf(Path files) {
        return files.endsWith(Layout.VERSION_DIRECTORY) ? parentOf(files) : files;
    }

    private static Path parentOf(Path path) {
        return Objects.requireNonNull(path.getParent());
    }

    private static String magicOf(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(4), StandardCharsets.ISO_8859_1);
        }
    }

    /** As for a server, relative paths start at the working directory, wherever the file is. */
    private static Layout fromConfig(Path file, @Nullable Path logDir) throws IOException {
        Map<String, String> keys;
        try {
            keys = NodeSettings.keysOf(file);
        } catch (ConfigException e) {
            throw file.toString().endsWith(".cfg")
                    ? CliException.usage(String.valueOf(e.getMessage()))
                    : notZooKeepers(file);
        }
        if (!keys.containsKey("dataDir")) {
            throw notZooKeepers(file);
        }
        Path data = Path.of(keys.get("dataDir"));
        Path logs = keys.containsKey("dataLogDir") ? Path.of(keys.get("dataLogDir")) : data;
        return Layout.of(data, logDir != null ? rootOf(existing(logDir)) : logs);
    }

    private static CliException notZooKeepers(Path file) {
        return CliException.failed(file + " is not a ZooKeeper log or snapshot, nor a zoo.cfg with a dataDir");
    }
}
