package io.quorate.cli.store;

import io.quorate.agent.api.ApiJson;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Progress;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.DiskFile;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.disk.LocalDisk;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/** A backup as a file: a tar.gz of a manifest and a {@code version-2} folder, which is a data directory once unpacked. */
public final class Archive {
    private static final String MANIFEST = "manifest.json";
    private static final String FOLDER = Layout.VERSION_DIRECTORY + "/";
    private static final int MAX_MANIFEST_BYTES = 4 << 20;
    private static final int PRIVATE_FILE_MODE = 0100600;

    private Archive() {}

    public static List<Manifest.Entry> describe(List<DataFile> files) throws IOException {
        List<Manifest.Entry> entries = new ArrayList<>();
        for (DataFile file : files) {
            entries.add(new Manifest.Entry(file.name(), Files.size(file.path()), sha256(file.path())));
        }
        return entries;
    }

    /** Writes the manifest's files from {@code folder}, and syncs the result. */
    public static void pack(Manifest manifest, Path folder, Path archive, Progress progress) throws IOException {
        GzipParameters quick = new GzipParameters();
        quick.setCompressionLevel(Deflater.BEST_SPEED);
        quick.setBufferSize(Streams.BUFFER_BYTES);
        progress.update(0, totalBytes(manifest));
        try (OutputStream file = Files.newOutputStream(archive);
                TarArchiveOutputStream tar = new TarArchiveOutputStream(
                        new BufferedOutputStream(new GzipCompressorOutputStream(file, quick), Streams.BUFFER_BYTES))) {
            tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
            byte[] json = ApiJson.writeIndented(manifest);
            tar.putArchiveEntry(entry(MANIFEST, json.length));
            tar.write(json);
            tar.closeArchiveEntry();
            for (Manifest.Entry entry : manifest.files()) {
                add(tar, FOLDER, entry, folder, progress);
            }
            if (manifest.clients() != null) {
                add(tar, "", manifest.clients(), folder, progress);
            }
        }
        try (DiskFile written = new LocalDisk().openToWrite(archive)) {
            written.force();
        }
    }

    private static void add(
            TarArchiveOutputStream tar, String prefix, Manifest.Entry entry, Path folder, Progress progress)
            throws IOException {
        tar.putArchiveEntry(entry(prefix + entry.name(), entry.bytes()));
        try (InputStream in = Files.newInputStream(folder.resolve(entry.name()))) {
            Streams.copy(in, tar, progress);
        }
        tar.closeArchiveEntry();
    }

    /** Checks every file against the manifest, and puts nothing else into {@code folder}. */
    public static Manifest unpack(Path archive, Path folder, Progress progress) throws IOException {
        try (InputStream file = Files.newInputStream(archive)) {
            try (InputStream gzip = new GZIPInputStream(file, Streams.BUFFER_BYTES);
                    TarArchiveInputStream tar = new TarArchiveInputStream(gzip)) {
                Manifest manifest = readManifest(tar);
                progress.update(0, totalBytes(manifest));
                for (Manifest.Entry entry : manifest.files()) {
                    extract(tar, FOLDER, "(log|snapshot)\\.[0-9a-z.]{1,30}", entry, folder, progress);
                }
                if (manifest.clients() != null) {
                    extract(tar, "", "quorate\\.sessions", manifest.clients(), folder, progress);
                }
                // Reading to the end checks gzip's CRC, which is all that covers the manifest.
                gzip.transferTo(OutputStream.nullOutputStream());
                return manifest;
            } catch (InterruptedIOException cancelled) {
                throw cancelled;
            } catch (IOException e) {
                throw CliException.failed(archive + " is not a sound Quorate backup: "
                        + (e.getMessage() == null
                                ? "it ends early"
                                : e.getMessage().lines().findFirst().orElse("")));
            }
        }
    }

    private static Manifest readManifest(TarArchiveInputStream tar) throws IOException {
        TarArchiveEntry first = tar.getNextEntry();
        if (first == null || !first.getName().equals(MANIFEST)) {
            throw new IOException("it does not start with " + MANIFEST);
        }
        Manifest manifest = ApiJson.read(tar.readNBytes(MAX_MANIFEST_BYTES), Manifest.class);
        if (manifest.format() != Manifest.FORMAT) {
            throw new IOException("it has format " + manifest.format() + ", and this release reads " + Manifest.FORMAT);
        }
        if (manifest.files() == null || manifest.files().contains(null) || manifest.zxid() == null) {
            throw new IOException("its manifest is incomplete");
        }
        return manifest;
    }

    private static void extract(
            TarArchiveInputStream tar,
            String prefix,
            String allowedNames,
            Manifest.Entry expected,
            Path folder,
            Progress progress)
            throws IOException {
        String name = String.valueOf(expected.name());
        if (!name.matches(allowedNames)) {
            throw new IOException("it lists " + name + ", which is neither a log nor a snapshot");
        }
        TarArchiveEntry entry = tar.getNextEntry();
        if (entry == null || !entry.getName().equals(prefix + name) || entry.getRealSize() != expected.bytes()) {
            throw new IOException(name + " is missing or has the wrong size");
        }
        Path file = folder.resolve(name);
        try (OutputStream out = Files.newOutputStream(file)) {
            Streams.copy(tar, out, progress);
        }
        if (!sha256(file).equals(expected.sha256())) {
            throw new IOException(name + " does not match its SHA-256");
        }
    }

    private static TarArchiveEntry entry(String name, long bytes) {
        TarArchiveEntry entry = new TarArchiveEntry(name);
        entry.setSize(bytes);
        entry.setMode(PRIVATE_FILE_MODE);
        return entry;
    }

    private static long totalBytes(Manifest manifest) {
        return manifest.files().stream().mapToLong(Manifest.Entry::bytes).sum();
    }

    private static String sha256(Path file) throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file), Streams.BUFFER_BYTES)) {
            return DigestUtils.sha256Hex(in);
        }
    }
}
