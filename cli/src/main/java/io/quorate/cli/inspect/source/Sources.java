package io.quorate.cli.inspect.source;

import io.quorate.cli.Invocation;
import io.quorate.cli.output.CliException;
import io.quorate.cli.store.Archive;
import io.quorate.cli.store.Manifest;
import io.quorate.cli.store.ObjectStore;
import io.quorate.cli.store.StoreOptions;
import io.quorate.cli.store.catalog.History;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.history.HistorySettings;
import io.quorate.storage.history.StopPoint;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Opens whatever holds a history: a node's files, an archive or a store. The last two are unpacked into a private folder,
 * which lasts as long as the {@link Reading}. A command takes this as a mixin.
 */
public final class Sources {
    private static final byte[] GZIP_MAGIC = {0x1f, (byte) 0x8b};

    @Option(names = "--identity-file", paramLabel = "FILE", description = "The age key that opens an encrypted store.")
    private @Nullable Path identityFile;

    @Mixin
    private StoreOptions stores = new StoreOptions();

    /** Whether the location is an archive or a store, and not a node's files. */
    public static boolean isBackup(String location) throws IOException {
        return StoreOptions.isStore(location) || isArchive(Path.of(location));
    }

    private static boolean isArchive(Path path) throws IOException {
        if (!Files.isRegularFile(path) || DataFile.asSnapshot(path) != null) {
            return false;
        }
        try (InputStream in = Files.newInputStream(path)) {
            return Arrays.equals(in.readNBytes(GZIP_MAGIC.length), GZIP_MAGIC);
        }
    }

    /** Refuses the options that none of a command's locations has a use for. */
    public void refuseUnused(String... locations) throws IOException {
        stores.refuseUnused(List.of(locations));
        if (identityFile == null) {
            return;
        }
        for (String location : locations) {
            // What is missing gets its own error.
            if (StoreOptions.isStore(location) || !Files.exists(Path.of(location))) {
                return;
            }
        }
        throw CliException.usage("--identity-file has no effect without a store that backup --follow wrote")
                .advise("Leave it out. Archives and a node's files are not encrypted.");
    }

    /** The same for one location, and the {@code --log-dir} that goes with it. */
    public void refuseUnused(String location, @Nullable Path logDir) throws IOException {
        refuseUnused(location);
        refuseLogDirOfBackup(location, logDir);
    }

    private static void refuseLogDirOfBackup(String location, @Nullable Path logDir) throws IOException {
        if (logDir != null && isBackup(location)) {
            throw CliException.usage("a log directory has no effect on " + location + ", which is a backup")
                    .advise("Leave it out. A backup holds its own logs.");
        }
    }

    /** Every snapshot and log. Of a store, those since the cluster was last restored. */
    public Source whole(String location, @Nullable Path logDir, Invocation invocation, Reading reading)
            throws IOException {
        return since(location, logDir, StopPoint.zxid(0), invocation, reading);
    }

    /** The same, though of a store it may lack what is before {@code from}. */
    public Source since(String location, @Nullable Path logDir, StopPoint from, Invocation invocation, Reading reading)
            throws IOException {
        if (!StoreOptions.isStore(location)) {
            return at(location, logDir, null, invocation, reading).source();
        }
        try (StoreSource store = store(location, invocation, reading)) {
            return store.since(from);
        }
    }

    /** Enough to build the tree at a point, or at the end if that is null. Of a store, no more than that is fetched. */
    public Opened at(
            String location, @Nullable Path logDir, @Nullable StopPoint point, Invocation invocation, Reading reading)
            throws IOException {
        refuseLogDirOfBackup(location, logDir);
        if (StoreOptions.isStore(location)) {
            try (StoreSource store = store(location, invocation, reading)) {
                return store.at(point == null ? StopPoint.END : point);
            }
        }
        Path path = Path.of(location);
        return isArchive(path) ? archive(path, point, reading) : new Opened(Source.find(path, logDir), point, 0, null);
    }

    /** The same, where the sessions' addresses are wanted too. */
    public Opened withClientsAt(
            String location, @Nullable Path logDir, @Nullable StopPoint point, Invocation invocation, Reading reading)
            throws IOException {
        if (!StoreOptions.isStore(location)) {
            return at(location, logDir, point, invocation, reading);
        }
        try (StoreSource store = store(location, invocation, reading)) {
            Opened opened = store.at(point == null ? StopPoint.END : point);
            store.fetchClients();
            return opened;
        }
    }

    /** Lists a store, and fetches nothing yet. */
    public StoreSource store(String location, Invocation invocation, Reading reading) throws IOException {
        String trimmed = location.replaceAll("(?<=[^/:])/+$", "");
        int slash = trimmed.lastIndexOf('/');
        History only = History.parse(trimmed.substring(slash + 1));
        String root = only == null ? location : slash < 0 ? "." : trimmed.substring(0, slash + 1);
        ObjectStore store = stores.open(root, invocation.environment());
        try {
            return new StoreSource(store, only, identityFile, reading);
        } catch (IOException | RuntimeException e) {
            store.close();
            throw e;
        }
    }

    /** A file that is meant to be an archive. */
    public static Opened archive(Path archive, @Nullable StopPoint point, Reading reading) throws IOException {
        Layout layout = Layout.loose(reading.scratch());
        Manifest manifest = Archive.unpack(archive, layout.dataDir(), reading.progress());
        if (manifest.settings() != null) {
            HistorySettings.DEFAULTS.with(manifest.settings()).note(reading.disk(), layout);
        }
        Source source = new Source(archive, layout, null, null);
        if (point != null && point.isTime() && source.logs().isEmpty()) {
            throw CliException.failed(archive + " holds no history, only the state at " + manifest.zxid());
        }
        if (!manifest.zxid().matches("0x[0-7]?[0-9a-f]{1,15}")) {
            throw CliException.failed(archive + " is not a sound Quorate backup: its manifest has no zxid");
        }
        long last = Long.decode(manifest.zxid());
        return new Opened(
                source,
                point == null ? StopPoint.zxid(last) : point,
                Math.max(manifest.epoch(), Zxid.epoch(last)),
                manifest);
    }
}
