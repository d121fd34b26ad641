package io.quorate.cli.store;

import io.quorate.storage.disk.Disk;
import io.quorate.storage.disk.DiskFile;
import io.quorate.storage.disk.LocalDisk;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/** A store in a directory, which only its owner can read. */
record DirectoryStore(Path root) implements ObjectStore {
    private static final Disk DISK = new LocalDisk();
    private static final String PART = ".part-";
    private static final Duration ABANDONED = Duration.ofDays(1);

    private interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    @Override
    public String name() {
        return root.toString();
    }

    @Override
    public List<String> list() throws IOException {
        List<String> keys = new ArrayList<>();
        for (String name : DISK.list(root)) {
            if (name.startsWith(".") || name.equals("lost+found")) {
                continue;
            }
            if (Files.isDirectory(root.resolve(name))) {
                DISK.list(root.resolve(name)).forEach(inner -> keys.add(name + "/" + inner));
            } else {
                keys.add(name);
            }
        }
        return keys;
    }

    @Override
    public InputStream get(String key) throws IOException {
        return Files.newInputStream(root.resolve(key));
    }

    @Override
    public void put(String key, byte[] content) throws IOException {
        write(key, out -> out.write(content));
    }

    @Override
    public void put(String key, Path content) throws IOException {
        write(key, out -> Files.copy(content, out));
        removeAbandonedParts();
    }

    private void write(String key, Content content) throws IOException {
        Path file = root.resolve(key);
        Path folder = Objects.requireNonNull(file.getParent());
        DISK.createDirectories(folder);
        Path part = root.resolve(PART + UUID.randomUUID());
        try {
            try (DiskFile created = DISK.create(part);
                    OutputStream out = Files.newOutputStream(part)) {
                content.writeTo(out);
                created.force();
            }
            DISK.rename(part, file);
            DISK.syncDirectory(folder);
        } catch (FileSystemException namesItsFile) {
            throw namesItsFile;
        } catch (IOException e) {
            throw e.getMessage() == null ? e : new IOException(file + ": " + e.getMessage(), e);
        } finally {
            Files.deleteIfExists(part);
        }
    }

    /** A writer that is killed leaves what it was writing. */
    private void removeAbandonedParts() throws IOException {
        long cutoff = System.currentTimeMillis() - ABANDONED.toMillis();
        for (String name : DISK.list(root)) {
            long modified = root.resolve(name).toFile().lastModified();
            if (name.startsWith(PART) && modified > 0 && modified < cutoff) {
                DISK.delete(root.resolve(name));
            }
        }
    }

    @Override
    public void delete(String key) throws IOException {
        Path file = root.resolve(key);
        Files.deleteIfExists(file);
        if (key.startsWith("history-")) {
            try {
                Files.deleteIfExists(file.getParent());
            } catch (DirectoryNotEmptyException stillInUse) {
                // The folder goes with its last object.
            }
        }
    }
}
