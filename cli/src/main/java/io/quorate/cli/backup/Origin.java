package io.quorate.cli.backup;

import io.quorate.storage.StorageSettings;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.Disk;
import io.quorate.storage.disk.FileProblem;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.disk.LocalDisk;
import io.quorate.storage.history.HistorySettings;
import io.quorate.storage.history.Replayed;
import io.quorate.storage.history.StopPoint;
import io.quorate.storage.history.StoredHistory;
import io.quorate.storage.log.LogAppender;
import io.quorate.txn.Txn;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** A node that data is copied from. */
interface Origin {
    interface TxnSink {
        void accept(Txn txn) throws IOException;
    }

    String name();

    /** The settings under which the node reads its files. */
    HistorySettings settings() throws IOException;

    /** Saves the node's state in a folder, as a verified snapshot that is exact at its zxid. */
    DataFile saveImage(Path folder) throws IOException;

    /** The snapshots that the node has, oldest first. Only their names count. */
    List<DataFile> snapshots() throws IOException, InterruptedException;

    void copySnapshot(DataFile snapshot, Path to) throws IOException;

    /** Passes on the transactions above {@code after} and up to {@code upTo}, as far as the node has them all. */
    void readLog(long after, long upTo, TxnSink sink) throws IOException;

    /** Writes the lines that say who the sessions were, as far as they can be had. */
    void copyClients(OutputStream out) throws IOException;

    /** Copies the node's log into the folder that holds a copy of one of its snapshots, and replays the two. */
    default Replayed copyLogAndReplay(DataFile snapshot, long upTo) throws IOException {
        return copyLogAndReplay(snapshot, upTo, ZnodePath.ROOT);
    }

    /** The same, where only one subtree is wanted. */
    default Replayed copyLogAndReplay(DataFile snapshot, long upTo, ZnodePath top) throws IOException {
        Disk disk = new LocalDisk();
        Path folder = Objects.requireNonNull(snapshot.path().getParent());
        try (LogAppender log =
                new LogAppender(disk, folder, StorageSettings.defaults(folder).logSizeLimitBytes())) {
            if (snapshot.zxid() < upTo) {
                readLog(snapshot.zxid(), upTo, log::add);
            }
            log.sync();
        }
        String stuck =
                "the log of " + name() + " does not lead from " + Zxid.hex(snapshot.zxid()) + " to " + Zxid.hex(upTo);
        Replayed replayed = new StoredHistory(disk, Layout.loose(folder), settings()).replay(StopPoint.END, top);
        FileProblem damage = replayed.found().damage();
        if (damage != null && damage.kind() == FileProblem.Kind.BAD_SNAPSHOT) {
            throw new BrokenHistoryException(damage.detail());
        }
        if (damage != null || replayed.found().lastZxid() != upTo) {
            throw new BrokenHistoryException(stuck);
        }
        return replayed;
    }
}
