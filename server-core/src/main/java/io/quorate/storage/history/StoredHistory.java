package io.quorate.storage.history;

import io.quorate.invariant.Invariant;
import io.quorate.storage.disk.Disk;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.snapshot.SnapshotInfo;
import io.quorate.tree.DataTree;
import io.quorate.tree.TreeSettings;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The history in a node's directories, read as a starting server reads it. No method changes a file. */
public final class StoredHistory {
    private final Disk disk;
    private final Layout layout;
    private final HistorySettings settings;
    private final Examiner.Scope scope;

    public StoredHistory(Disk disk, Layout layout, HistorySettings settings) {
        this(disk, layout, settings, Examiner.Scope.NEEDED_FILES);
    }

    private StoredHistory(Disk disk, Layout layout, HistorySettings settings, Examiner.Scope scope) {
        this.disk = disk;
        this.layout = layout;
        this.settings = settings;
        this.scope = scope;
    }

    /** The same history, of which the older logs and snapshots that a server would not need are judged too. */
    public StoredHistory everyFile() {
        return new StoredHistory(disk, layout, settings, Examiner.Scope.EVERY_FILE);
    }

    /**
     * Judges the files in constant memory, and may do so while their server runs. It finds all that {@link #replay}
     * does, except a missing log of Apache's that only the tree gives away.
     */
    public Examination check() throws IOException {
        return check(caveat -> {});
    }

    /** The same. {@code needsTree} hears of a place where only {@link #replay} could see a missing log. */
    public Examination check(Consumer<String> needsTree) throws IOException {
        return new Examiner(disk, layout, settings, scope, Span.WHOLE, Replay.WITHOUT_TREE).run(needsTree);
    }

    /**
     * Rebuilds the tree for a starting server. If there is damage, the tree and the tail are of no use.
     *
     * @param tailTxns how many of the last transactions to leave unapplied, within the heap's share for the log
     */
    public Replayed replayToStart(TreeSettings tree, int tailTxns) throws IOException {
        return pass(scope, Span.WHOLE, new TreeReplay(tree, tailTxns), new ArrayList<>());
    }

    /**
     * Rebuilds the tree as it was at a point. If damage comes before that point, the tree is the last one before the
     * damage. Either way it stands at the examination's last zxid. Damage after the point is not reported.
     *
     * @throws OutOfReachException if sound files do not cover the point
     */
    public Replayed replay(StopPoint stop) throws IOException {
        return replay(stop, settings.tree());
    }

    /**
     * The same, in memory that follows one subtree. The tree may lack all else but that subtree's ancestors. It is built whole
     * where the files leave a doubt, since only a whole tree's digest can show that no log is missing.
     */
    public Replayed replay(StopPoint stop, ZnodePath top) throws IOException {
        Replayed part = replay(stop, settings.tree().narrowedTo(top));
        if (top.isRoot()
                || !settings.digestEnabled()
                || (part.caveats().isEmpty() && part.found().damage() == null)) {
            return part;
        }
        part = null;
        return replay(stop);
    }

    private Replayed replay(StopPoint stop, TreeSettings shape) throws IOException {
        List<String> caveats = new ArrayList<>();
        SpanFinder finder = new SpanFinder(disk, layout, settings.tree(), caveats::add);
        Replayed first = pass(scope, finder.to(stop), new TreeReplay(shape, 0), caveats);
        Examination found = first.found();
        SnapshotInfo base = found.base();
        boolean baseRunsAhead = found.damage() != null
                && base != null
                && base.fuzzyUntil() != SnapshotInfo.UNKNOWN
                && base.fuzzyUntil() > found.lastZxid();
        // A hole shows only in what comes after it, so the first pass may have gone too far.
        if (!baseRunsAhead && first.tree().lastZxid() <= found.lastZxid()) {
            return first;
        }
        // The heap need not hold two trees.
        first = null;
        DataTree tree = baseRunsAhead ? fromOlderBase(finder, found.lastZxid(), shape) : null;
        if (tree == null) {
            tree = again(base == null ? Span.NO_SNAPSHOT : base.file().zxid(), found.lastZxid(), shape)
                    .tree();
            if (baseRunsAhead) {
                caveats.add("the only usable snapshot holds parts of transactions after " + Zxid.hex(found.lastZxid()));
            }
        }
        Invariant.check(
                tree.lastZxid() == found.lastZxid(), "a replay ends where it says", tree.lastZxid(), found.lastZxid());
        return new Replayed(found, tree, List.of(), List.copyOf(caveats));
    }

    private @Nullable DataTree fromOlderBase(SpanFinder finder, long zxid, TreeSettings shape) throws IOException {
        try {
            Replayed older = again(finder.baseFor(zxid), zxid, shape);
            return older.found().damage() == null ? older.tree() : null;
        } catch (OutOfReachException noneIsOldEnough) {
            return null;
        }
    }

    private Replayed again(long baseZxid, long lastZxid, TreeSettings shape) throws IOException {
        TreeReplay replay = new TreeReplay(shape, 0);
        return pass(Examiner.Scope.NEEDED_FILES, Span.exactly(baseZxid, lastZxid), replay, new ArrayList<>());
    }

    private Replayed pass(Examiner.Scope files, Span span, TreeReplay replay, List<String> caveats) throws IOException {
        Examination found = new Examiner(disk, layout, settings, files, span, replay).run(caveats::add);
        return new Replayed(found, replay.tree(), replay.tail(), List.copyOf(caveats));
    }
}
