package io.quorate.storage;

import io.quorate.tree.TreeImage;
import io.quorate.wire.WireWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.zip.Adler32;

/** Writes one image in steps, under a name that no server loads until it is published. */
public final class SnapshotWriter implements Closeable {
    private static final int STEP_BYTES = 256 << 10;
    private static final String TEMPORARY_NAME = SmallFiles.TEMPORARY_PREFIX + "snapshot-";

    private final Disk disk;
    private final Path directory;
    private final Path temporary;
    private final DataFile target;
    private final TreeImage image;
    private final boolean withDigest;
    private final DiskFile file;
    private final OutputStream out;
    private final WireWriter part = new WireWriter();
    private final Adler32 adler = new Adler32();
    private long contentBytes;

    /** Labels the image with {@code zxid}, which is never below its own. */
    public SnapshotWriter(
            Disk disk, Path directory, TreeImage image, long zxid, Compression compression, boolean withDigest)
            throws IOException {
        this.disk = disk;
        this.directory = directory;
        this.image = image;
        this.withDigest = withDigest;
        // A snapshot that is being given up may still have its file.
        int number = 0;
        while (disk.exists(directory.resolve(TEMPORARY_NAME + number))) {
            number++;
        }
        temporary = directory.resolve(TEMPORARY_NAME + number);
        target = new DataFile(directory.resolve(DataFile.snapshotName(zxid, compression)), zxid);
        file = disk.create(temporary);
        out = compression.pack(new FileStreams.Output(file));
        part.writeInt(SnapshotReader.MAGIC).writeInt(2).writeLong(-1);
    }

    /** Returns true once the whole file is written and synced. */
    boolean writeSome() throws IOException {
        boolean finished = image.writeSome(part, STEP_BYTES);
        emit();
        if (finished) {
            seal();
            if (withDigest) {
                part.writeLong(target.zxid()).writeInt(SnapshotReader.DIGEST_VERSION);
                part.writeLong(target.zxid() == 0 ? 0 : image.digest());
                seal();
            }
            part.writeLong(target.zxid());
            seal();
            emit();
            out.close();
            file.force();
        }
        return finished;
    }

    /** Writes and publishes the snapshot in one go. */
    public DataFile writeAll() throws IOException {
        boolean finished;
        do {
            finished = writeSome();
        } while (!finished);
        publish();
        return target;
    }

    DataFile target() {
        return target;
    }

    long contentBytes() {
        return contentBytes;
    }

    void publish() throws IOException {
        disk.rename(temporary, target.path());
        disk.syncDirectory(directory);
    }

    private void seal() throws IOException {
        emit();
        part.writeLong(adler.getValue()).writeString("/");
    }

    private void emit() throws IOException {
        adler.update(part.array(), 0, part.size());
        out.write(part.array(), 0, part.size());
        contentBytes += part.size();
        part.truncate(0);
    }

    /** Removes the file unless it was published. The image stays open. */
    @Override
    public void close() throws IOException {
        file.close();
        disk.delete(temporary);
    }
}
