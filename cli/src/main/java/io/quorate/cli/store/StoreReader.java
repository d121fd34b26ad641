package io.quorate.cli.store;

import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Progress;
import io.quorate.cli.store.catalog.Base;
import io.quorate.cli.store.catalog.ClientNotes;
import io.quorate.cli.store.catalog.Locator;
import io.quorate.cli.store.catalog.Segment;
import io.quorate.cli.store.catalog.Shelf;
import io.quorate.storage.SessionJournal;
import io.quorate.storage.disk.Compression;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.Disk;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.disk.LocalDisk;
import io.quorate.storage.history.HistorySettings;
import io.quorate.storage.log.LogAppender;
import io.quorate.storage.log.LogReader;
import io.quorate.txn.Txn;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Turns objects of a store back into the files of a node. Each is checked against its checksum and its name. */
public final class StoreReader {
    private final Disk disk = new LocalDisk();
    private final ObjectStore store;
    private final List<String> identities;
    private final Layout layout;
    private final Progress progress;

    /** The files go to {@code folder}, which is private and empty. */
    public StoreReader(ObjectStore store, @Nullable Path identityFile, Path folder, Progress progress)
            throws IOException {
        this.store = store;
        this.layout = Layout.loose(folder);
        this.progress = progress;
        identities = identityFile == null ? List.of() : Packing.keysIn(identityFile);
        for (String identity : identities) {
            Age.checkIdentity(identity, Objects.requireNonNull(identityFile));
        }
    }

    public Layout layout() {
        return layout;
    }

    /** Fetches what leads to one point. An older base stands in for one that is damaged. */
    public void fetch(Locator.Spot spot, Consumer<String> warnings) throws IOException {
        Shelf shelf = spot.shelf();
        int index = shelf.bases().indexOf(spot.base());
        while (true) {
            try {
                fetch(shelf.bases().get(index));
                break;
            } catch (DamagedException e) {
                if (index == 0 || shelf.reach(shelf.bases().get(--index)) < spot.zxid()) {
                    throw e;
                }
                warnings.accept(e.getMessage() + "; trying an older base");
            }
        }
        fetchLog(shelf, shelf.bases().get(index).zxid(), spot.zxid());
    }

    /** Fetches all of a history, beside any earlier ones. Damaged bases are left out, as long as one is sound. */
    public void fetch(Shelf shelf, BiConsumer<Base, String> leftOut) throws IOException {
        Map<Base, DamagedException> damaged = new LinkedHashMap<>();
        for (Base base : shelf.bases()) {
            try {
                fetch(base);
            } catch (DamagedException e) {
                damaged.put(base, e);
                if (damaged.size() == shelf.bases().size()) {
                    throw e;
                }
            }
        }
        damaged.forEach((base, e) -> leftOut.accept(base, String.valueOf(e.getMessage())));
        fetchLog(shelf, shelf.firstBase().zxid(), Long.MAX_VALUE);
    }

    private void fetch(Base base) throws IOException {
        unpack(base.key(), layout.snapshotDir().resolve(DataFile.snapshotName(base.zxid(), Compression.NONE)));
    }

    private void fetchLog(Shelf shelf, long after, long upTo) throws IOException {
        Map<String, String> settings = About.read(store, shelf.history()).settings();
        HistorySettings.DEFAULTS.with(settings == null ? Map.of() : settings).note(disk, layout);
        long reached = after;
        try (LogAppender log = new LogAppender(disk, layout.logDir(), Long.MAX_VALUE)) {
            log.continueAfter(reached);
            for (Segment segment : shelf.path(reached, upTo)) {
                if (segment.after() > reached) {
                    // The header of a new log shows the hole, even where the zxids do not.
                    log.sync();
                    log.close();
                    log.continueAfter(segment.after());
                }
                try {
                    read(segment, reached, log::add);
                } catch (DamagedException e) {
                    throw e.advise("To take what comes before it, add --at " + Zxid.hex(reached));
                }
                reached = segment.last();
            }
            log.sync();
        }
    }

    public void read(Segment segment, Consumer<Txn> sink) throws IOException {
        read(segment, segment.after(), sink::accept);
    }

    /** Passes on the transactions above {@code after}. False, with a warning, if the object is damaged. */
    public boolean readIfSound(Segment segment, long after, Consumer<Txn> sink, Consumer<String> warnings)
            throws IOException {
        try {
            read(segment, after, sink::accept);
            return true;
        } catch (DamagedException e) {
            warnings.accept(e.getMessage());
            return false;
        }
    }

    private interface Sink {
        void accept(Txn txn) throws IOException;
    }

    private void read(Segment segment, long after, Sink sink) throws IOException {
        Path file = layout.dataDir().resolve("segment");
        unpack(segment.key(), file);
        long last = segment.after();
        try (LogReader log = new LogReader(disk, file)) {
            for (Txn txn; (txn = log.next()) != null && Zxid.follows(last, txn.zxid()); ) {
                last = txn.zxid();
                if (last > after) {
                    sink.accept(txn);
                }
            }
        }
        Files.delete(file);
        if (last != segment.last()) {
            throw damaged(segment.key(), "it leads to " + Zxid.hex(last) + ", and not where its name says");
        }
    }

    /** Addresses are a help to people, so an object that cannot be read costs only a warning. */
    public void fetchClients(List<ClientNotes> all, Consumer<String> warnings) throws IOException {
        Path part = layout.dataDir().resolve("clients");
        try (OutputStream journal = Files.newOutputStream(SessionJournal.file(layout))) {
            for (ClientNotes notes : all) {
                try {
                    unpack(notes.key(), part);
                    Files.copy(part, journal);
                } catch (CliException e) {
                    warnings.accept("some sessions may lack their addresses: " + e.getMessage());
                }
            }
        }
        Files.deleteIfExists(part);
    }

    private void unpack(String key, Path to) throws IOException {
        boolean encrypted = key.endsWith(Packing.ENCRYPTED);
        if (encrypted && identities.isEmpty()) {
            throw CliException.usage(store.name() + " is encrypted").advise("Give the age key with --identity-file.");
        }
        Path packed = layout.dataDir().resolve("object");
        try (InputStream in = store.get(key);
                OutputStream out = Files.newOutputStream(packed)) {
            Streams.copy(in, out, progress);
        } catch (NoSuchFileException e) {
            throw CliException.failed(e.getFile() + " was removed while the store was read")
                    .advise("Run the command again.");
        }
        try (FileChannel file = FileChannel.open(packed);
                InputStream in = new GZIPInputStream(
                        encrypted ? Age.decrypt(file, identities) : Channels.newInputStream(file), 64 << 10);
                OutputStream out = Files.newOutputStream(to)) {
            in.transferTo(out);
        } catch (IOException | RuntimeException e) {
            Files.deleteIfExists(to);
            throw damaged(key, Objects.toString(e.getMessage(), "it ends early"));
        }
        Files.delete(packed);
    }

    private CliException damaged(String key, String why) {
        return new DamagedException(store.name() + "/" + key + " cannot be read: " + why);
    }

    private static final class DamagedException extends CliException {
        DamagedException(String message) {
            super(ExitCode.FAILED, message, null);
        }
    }
}
