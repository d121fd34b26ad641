package io.quorate.storage;

import io.quorate.tree.DataTree;
import io.quorate.tree.TreeListener;
import io.quorate.tree.TreeSettings;
import io.quorate.txn.Txn;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;

/** Rebuilds the tree, holding back the end of the log. */
public final class TreeReplay implements Replay {
    private static final long MAX_TAIL_BYTES = 64 << 20;

    private final TreeSettings settings;
    private final int tailTxns;
    private final ArrayDeque<Txn> tail = new ArrayDeque<>();
    private DataTree tree;
    private long tailBytes;
    private long fuzzyUntil;

    public TreeReplay(TreeSettings settings, int tailTxns) {
        this.settings = settings;
        this.tailTxns = tailTxns;
        tree = new DataTree(settings);
    }

    @Override
    public SnapshotInfo load(Disk disk, DataFile snapshot) throws IOException {
        SnapshotReader.Loaded loaded = SnapshotReader.load(disk, snapshot, settings);
        tree = loaded.tree();
        fuzzyUntil = loaded.info().fuzzyUntil();
        return loaded.info();
    }

    @Override
    public void accept(Txn txn) {
        // Short of this point a fuzzy snapshot's tree is a state that never existed.
        if (txn.zxid() <= fuzzyUntil || tailTxns == 0) {
            tree.apply(txn, TreeListener.NONE);
            return;
        }
        tail.add(txn);
        tailBytes += txn.bytes().length;
        while (tail.size() > tailTxns || tailBytes > MAX_TAIL_BYTES) {
            Txn oldest = tail.remove();
            tailBytes -= oldest.bytes().length;
            tree.apply(oldest, TreeListener.NONE);
        }
    }

    public DataTree tree() {
        return tree;
    }

    List<Txn> tail() {
        return List.copyOf(tail);
    }
}
