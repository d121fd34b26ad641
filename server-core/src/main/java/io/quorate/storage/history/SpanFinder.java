package io.quorate.storage.history;

import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.Disk;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.log.LogChain;
import io.quorate.storage.snapshot.SnapshotInfo;
import io.quorate.storage.snapshot.SnapshotReader;
import io.quorate.tree.DataTree;
import io.quorate.tree.TreeSettings;
import io.quorate.tree.TreeWalk;
import io.quorate.txn.Txn;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Finds the snapshot and the transactions that lead to a stopping point. */
final class SpanFinder {
    private final Disk disk;
    private final Layout layout;
    private final TreeSettings settings;
    private final Consumer<String> caveats;

    SpanFinder(Disk disk, Layout layout, TreeSettings settings, Consumer<String> caveats) {
        this.disk = disk;
        this.layout = layout;
        this.settings = settings;
        this.caveats = caveats;
    }

    Span to(StopPoint stop) throws IOException {
        if (stop.equals(StopPoint.END)) {
            return Span.WHOLE;
        }
        return stop.isTime() ? toTime(stop) : new Span(baseFor(stop.value()), stop.value(), stop.value(), true);
    }

    private Span toTime(StopPoint time) throws IOException {
        List<DataFile> logs = layout.logs(disk);
        TimeSearch search = new TimeSearch(time.value(), Layout.startsAtTheBeginning(logs));
        // Damage is passed over here, since the replay reports whatever bears on its result.
        try (LogChain chain = new LogChain(disk, logs, LogChain.NO_BASE, problem -> {})) {
            for (Txn txn; (txn = chain.next()) != null; ) {
                search.accept(txn.zxid(), txn.timeMillis());
            }
        }
        TimeSearch.Place place = search.finish();
        long zxid = place.zxid();
        long unbroken = place.nextZxid() == Span.OPEN ? Span.OPEN : Math.max(zxid, place.nextZxid() - 1);
        return new Span(baseFor(zxid), zxid, unbroken, true);
    }

    /** The zxid in the name of the newest snapshot that is sure to hold nothing from after {@code zxid}. */
    long baseFor(long zxid) throws IOException {
        List<DataFile> snapshots = layout.snapshots(disk);
        DataFile undated = null;
        long earliest = Long.MAX_VALUE;
        for (int index = snapshots.size() - 1; index >= 0; index--) {
            DataFile snapshot = snapshots.get(index);
            long finishedAt = snapshot.zxid();
            try {
                if (snapshot.zxid() <= zxid) {
                    finishedAt = SnapshotReader.verify(disk, snapshot).fuzzyUntil();
                    if (finishedAt == SnapshotInfo.UNKNOWN) {
                        // Before 3.6 nothing says when a snapshot was finished, except that the next one had not begun.
                        undated = snapshot;
                        finishedAt = index + 1 < snapshots.size()
                                ? snapshots.get(index + 1).zxid()
                                : finishedAt;
                    }
                    if (finishedAt <= zxid) {
                        return snapshot.zxid();
                    }
                }
                earliest = Math.min(earliest, finishedAt);
            } catch (SnapshotReader.DamagedException e) {
                caveats.accept(e.problem().describe());
            }
        }
        if (Layout.startsAtTheBeginning(layout.logs(disk))) {
            return Span.NO_SNAPSHOT;
        }
        if (undated != null) {
            earliest = Math.max(undated.zxid(), latestChangeIn(undated));
            if (earliest <= zxid) {
                caveats.accept(undated.name() + " does not say when it was finished, and may hold a later change");
                return undated.zxid();
            }
        }
        throw new OutOfReachException("the files do not reach back to " + Zxid.hex(zxid)
                + (earliest == Long.MAX_VALUE ? "" : "; the oldest snapshot is from " + Zxid.hex(earliest)));
    }

    private long latestChangeIn(DataFile snapshot) throws IOException {
        DataTree tree = SnapshotReader.load(disk, snapshot, settings).tree();
        long latest = 0;
        for (TreeWalk walk = tree.walk(ZnodePath.ROOT, TreeWalk.Order.ANY); walk.next(); ) {
            latest = Math.max(latest, Math.max(walk.node().mzxid(), walk.node().pzxid()));
        }
        return latest;
    }
}
