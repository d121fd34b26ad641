package io.quorate.storage.log;

import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.Disk;
import io.quorate.storage.disk.Layout;
import io.quorate.txn.Txn;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the logs of a running server, in rising order of zxid. It passes over holes without a word. */
public final class LogFollower implements Closeable {
    private final Disk disk;
    private final Layout layout;
    private @Nullable LogReader reader;
    private long readerZxid = -1;
    private long lastZxid;
    private boolean lastBeganLog;

    public LogFollower(Disk disk, Layout layout, long afterZxid) {
        this.disk = disk;
        this.layout = layout;
        this.lastZxid = afterZxid;
    }

    /** The next transaction, or null if there is none yet. */
    public @Nullable Txn next() throws IOException {
        while (true) {
            Txn txn = nextInFile();
            if (txn != null) {
                return txn;
            }
            DataFile following = following();
            // The server finishes one log before it starts the next, so this last look misses nothing.
            if (reader != null && reader.hasGrown()) {
                continue;
            }
            if (following == null) {
                return null;
            }
            close();
            readerZxid = following.zxid();
            try {
                reader = new LogReader(disk, following.path());
            } catch (NoSuchFileException purgedOrCutMeanwhile) {
                return null;
            }
        }
    }

    /** False if the last transaction began a log whose header shows that some other zxid than this came before it. */
    public boolean mayFollow(long zxid) {
        return !lastBeganLog || reader == null || reader.mayFollow(zxid);
    }

    private @Nullable Txn nextInFile() throws IOException {
        for (Txn txn; reader != null && (txn = reader.next()) != null; ) {
            if (txn.zxid() > lastZxid) {
                lastZxid = txn.zxid();
                lastBeganLog = txn.zxid() == readerZxid;
                return txn;
            }
        }
        return null;
    }

    private @Nullable DataFile following() throws IOException {
        List<DataFile> logs = Layout.logsFrom(layout.logs(disk), lastZxid + 1);
        return logs.stream().filter(log -> log.zxid() > readerZxid).findFirst().orElse(null);
    }

    @Override
    public void close() throws IOException {
        LogReader open = reader;
        reader = null;
        if (open != null) {
            open.close();
        }
    }
}
