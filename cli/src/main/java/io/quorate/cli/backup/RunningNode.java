package io.quorate.cli.backup;

import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.output.Progress;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.history.Replayed;
import io.quorate.storage.snapshot.SnapshotInfo;
import io.quorate.tree.DataTree;
import io.quorate.txn.Txn;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** A running node's history, read as a backup reads it, for a command that keeps no copy. */
public final class RunningNode {
    private final Origin origin;

    public RunningNode(long id, AgentClient agent, Progress progress) {
        origin = new AgentOrigin(id, agent, progress);
    }

    /** Oldest first. Only their names count. */
    public List<DataFile> snapshots() throws IOException, InterruptedException {
        return origin.snapshots();
    }

    /** Passes on the transactions above {@code after} and up to {@code upTo}, as far as the node has them all. */
    public void readLog(long after, long upTo, Consumer<Txn> sink) throws IOException {
        origin.readLog(after, upTo, sink::accept);
    }

    /** One subtree exactly as at a zxid, from a snapshot that is no later. It fills the empty folder. */
    public DataTree treeAt(long zxid, ZnodePath top, DataFile snapshot, Path folder) throws IOException {
        DataFile base = new DataFile(folder.resolve(snapshot.name()), snapshot.zxid());
        origin.copySnapshot(snapshot, base.path());
        Replayed replayed = origin.copyLogAndReplay(base, zxid, top);
        SnapshotInfo loaded = replayed.found().base();
        if (loaded != null && loaded.fuzzyUntil() > zxid) {
            throw new BrokenHistoryException(snapshot.name() + " holds changes from after " + Zxid.hex(zxid));
        }
        String alarm = replayed.digestAlarm();
        if (alarm != null) {
            throw new BrokenHistoryException(alarm);
        }
        return replayed.tree();
    }
}
