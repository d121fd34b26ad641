package io.quorate.cli.backup;

import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Console;
import io.quorate.cli.output.Progress;
import io.quorate.cli.store.Archive;
import io.quorate.cli.store.Manifest;
import io.quorate.cli.store.Scratch;
import io.quorate.storage.SessionJournal;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.Disk;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.disk.LocalDisk;
import io.quorate.storage.history.Replayed;
import io.quorate.storage.snapshot.SnapshotInfo;
import io.quorate.storage.snapshot.SnapshotReader;
import io.quorate.tree.DataTree;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Takes one backup: copies a node's state and recent history, proves that they load and agree, and packs them. */
final class Backup {
    static final int DEFAULT_SNAPSHOTS_BACK = 3;

    private final Disk disk = new LocalDisk();
    private final Origin origin;
    private final Console console;
    private final Progress progress;

    /** What was learnt from loading the image, whose tree is let go before the history's is built. */
    private record Image(DataFile file, long digest, long znodes) {}

    Backup(Origin origin, Console console, Progress progress) {
        this.origin = origin;
        this.console = console;
        this.progress = progress;
    }

    /** Fails now if the archive could not be written. */
    static Path destination(Path file) throws IOException {
        Path archive = file.toAbsolutePath().normalize();
        if (Files.exists(archive)) {
            throw CliException.refused(archive + " already exists. Nothing was changed.")
                    .advise("Choose another name, or remove it first.");
        }
        if (!Files.isDirectory(folderOf(archive))) {
            throw new NoSuchFileException(folderOf(archive).toString());
        }
        return archive;
    }

    /** Whether the file is a sound backup of this very tree, as a run that was cut short leaves it. */
    static boolean alreadyHolds(Path archive, DataTree tree, Progress progress) throws IOException {
        if (!Files.isRegularFile(archive)) {
            return false;
        }
        try (Scratch scratch = Scratch.in(folderOf(archive))) {
            Manifest manifest = Archive.unpack(archive, scratch.path(), progress);
            return manifest.zxid().equals(Zxid.hex(tree.lastZxid())) && manifest.digest() == tree.digest();
        } catch (CliException someOtherFile) {
            return false;
        }
    }

    private static Path folderOf(Path archive) {
        return Objects.requireNonNull(archive.getParent());
    }

    /** The archive appears whole, synced and private, or not at all. */
    Manifest write(Path archive, int snapshotsBack, long epoch) throws IOException, InterruptedException {
        try (Scratch scratch = Scratch.in(folderOf(archive))) {
            Path folder = scratch.path();
            progress.label("copying from " + origin.name());
            Image image = verify(origin.saveImage(folder));
            long earliest = copyHistory(image, snapshotsBack, folder);

            Layout layout = Layout.loose(folder);
            List<DataFile> files = new ArrayList<>(layout.snapshots(disk));
            files.addAll(layout.logs(disk));
            Path journal = SessionJournal.file(layout);
            try (OutputStream out = Files.newOutputStream(journal)) {
                origin.copyClients(out);
            }
            Manifest manifest = new Manifest(
                    Manifest.FORMAT,
                    Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                    origin.name(),
                    Zxid.hex(image.file.zxid()),
                    Zxid.hex(earliest),
                    Math.max(epoch, Zxid.epoch(image.file.zxid())),
                    image.digest,
                    image.znodes,
                    origin.settings().keys(),
                    Archive.describe(files),
                    Files.size(journal) == 0
                            ? null
                            : Archive.describe(List.of(new DataFile(journal, 0)))
                                    .get(0));
            progress.label("packing");
            Path packed = folder.resolve("archive");
            disk.create(packed).close();
            Archive.pack(manifest, folder, packed, progress);
            Files.move(packed, archive);
            disk.syncDirectory(folderOf(archive));
            return manifest;
        } catch (IOException e) {
            throw naming(archive, e);
        }
    }

    /** The system reports a full disk as a plain IOException, without a path. The subclasses say where. */
    static IOException naming(Path archive, IOException failure) {
        return failure.getClass() == IOException.class
                ? new IOException(archive + " was not written: " + failure.getMessage(), failure)
                : failure;
    }

    private Image verify(DataFile file) throws IOException {
        progress.label("verifying");
        SnapshotReader.Loaded loaded =
                SnapshotReader.load(disk, file, origin.settings().tree());
        Long digest = loaded.info().digest();
        if (digest != null && digest != loaded.tree().digest()) {
            throw CliException.failed("the state of " + origin.name() + " does not match its own digest")
                    .advise("Run quorate consistency, and back up another node with --node.");
        }
        return new Image(file, loaded.tree().digest(), loaded.tree().nodeCount());
    }

    /** Returns the earliest zxid that can be restored. History that does not lead to the image is left out. */
    private long copyHistory(Image image, int snapshotsBack, Path folder) throws IOException, InterruptedException {
        long zxid = image.file.zxid();
        // Counter 0 is the start of a restored or freshly synchronised history, which no log leads up to.
        List<DataFile> older = origin.snapshots().stream()
                .filter(snapshot -> snapshot.zxid() < zxid && Zxid.counter(zxid) != 0)
                .toList();
        for (DataFile snapshot : older.subList(Math.max(0, older.size() - snapshotsBack), older.size())) {
            try (Scratch attempt = Scratch.in(folder)) {
                long earliest = copyFrom(snapshot, image, attempt.path());
                for (String name : disk.list(attempt.path())) {
                    disk.rename(attempt.path().resolve(name), folder.resolve(name));
                }
                return earliest;
            } catch (BrokenHistoryException e) {
                console.warn("the backup does not reach back to " + snapshot.name() + ": " + e.getMessage());
            }
        }
        return zxid;
    }

    private long copyFrom(DataFile snapshot, Image image, Path folder) throws IOException {
        progress.label("copying the history since " + snapshot.name());
        DataFile base = new DataFile(folder.resolve(snapshot.name()), snapshot.zxid());
        origin.copySnapshot(snapshot, base.path());
        Replayed replayed = origin.copyLogAndReplay(base, image.file.zxid());
        if (replayed.tree().digest() != image.digest) {
            throw new BrokenHistoryException("it and the log lead to another tree than the node has");
        }
        long fuzzyUntil = Objects.requireNonNull(replayed.found().base()).fuzzyUntil();
        return fuzzyUntil == SnapshotInfo.UNKNOWN ? base.zxid() : fuzzyUntil;
    }
}
