package io.quorate.cli.inspect.source;

import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Console;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Progress;
import io.quorate.cli.store.Scratch;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.Disk;
import io.quorate.storage.disk.FileProblem;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.disk.LocalDisk;
import io.quorate.storage.history.Examination;
import io.quorate.storage.history.OutOfReachException;
import io.quorate.storage.history.Replayed;
import io.quorate.storage.history.StopPoint;
import io.quorate.storage.history.StoredHistory;
import io.quorate.storage.log.LogChain;
import io.quorate.storage.snapshot.SnapshotReader;
import io.quorate.tree.DataTree;
import io.quorate.txn.Txn;
import io.quorate.txn.TxnOp;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.MalformedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One command's pass over files: its progress bar, and the problems that it met on the way. */
public final class Reading implements AutoCloseable {
    private static final int MAX_WARNINGS = 20;

    private final Console console;
    private final Progress progress;
    private final Disk disk;
    private final List<Scratch> scratches = new ArrayList<>();
    private final List<FileProblem> losses = new ArrayList<>();
    private int warnings;
    private boolean damaged;

    public Reading(Console console) {
        this.console = console;
        progress = console.progress("reading", 0);
        disk = new LocalDisk(progress::advance);
    }

    public Disk disk() {
        return disk;
    }

    Progress progress() {
        return progress;
    }

    /** A new private folder, which is removed when this is closed. */
    Path scratch() throws IOException {
        Scratch scratch = Scratch.create();
        scratches.add(scratch);
        return scratch.path();
    }

    /** Starts the bar afresh, for these files. */
    public void expect(String label, List<DataFile> files) throws IOException {
        long bytes = 0;
        for (DataFile file : files) {
            bytes += Files.size(file.path());
        }
        progress.update(0, bytes);
        progress.label(label);
    }

    /**
     * The tree at a point, which must be reached. With no point it is the tree that a starting server would have, as
     * far as the files are sound, and {@link #outcome} tells whether they were.
     */
    public DataTree tree(Source source, @Nullable StopPoint point) throws IOException {
        return tree(source, point, ZnodePath.ROOT);
    }

    /** The same, though it may lack what is not on the way to {@code top} or below it. */
    public DataTree tree(Source source, @Nullable StopPoint point, ZnodePath top) throws IOException {
        DataFile snapshot = source.onlySnapshot();
        if (snapshot != null && point == null) {
            return treeOfSnapshot(source, snapshot);
        }
        source.whole();
        if (point != null && point.isTime()) {
            source.requireLogs();
        }
        Replayed replayed = replay(source, point == null ? StopPoint.END : point, top);
        Examination found = replayed.found();
        // The epoch files have no bearing on the tree.
        List<FileProblem> problems = found.problems().stream()
                .filter(problem -> problem.kind() != FileProblem.Kind.EPOCH_MISMATCH)
                .toList();
        FileProblem damage =
                problems.stream().filter(FileProblem::fatal).findFirst().orElse(null);
        if (damage != null && (point != null || (found.base() == null && found.replayedTxns() == 0))) {
            throw unusable(damage);
        }
        problems.forEach(this::report);
        replayed.caveats().forEach(this::warn);
        String alarm = replayed.digestAlarm();
        if (alarm != null) {
            warn(alarm);
        }
        if (point == null && source.logs().isEmpty()) {
            warn(source.lacksLogs());
        }
        return replayed.tree();
    }

    private Replayed replay(Source source, StopPoint point, ZnodePath top) throws IOException {
        List<DataFile> older = source.snapshots().stream()
                .filter(snapshot -> point.isTime() || snapshot.zxid() <= point.value())
                .toList();
        List<DataFile> likely = new ArrayList<>(older.subList(Math.max(0, older.size() - 1), older.size()));
        likely.addAll(Layout.logsFrom(
                source.logs(), likely.isEmpty() ? 0 : likely.get(0).zxid()));
        expect("loading", likely);
        try {
            return new StoredHistory(disk, source.layout(), source.settings().trustingEmptySnapshot())
                    .replay(point, top);
        } catch (OutOfReachException e) {
            throw CliException.failed(String.valueOf(e.getMessage()));
        }
    }

    private DataTree treeOfSnapshot(Source source, DataFile snapshot) throws IOException {
        expect("loading", List.of(snapshot));
        SnapshotReader.Loaded loaded =
                SnapshotReader.load(disk, snapshot, source.settings().tree());
        if (loaded.info().fuzzyUntil() > snapshot.zxid() && snapshot.zxid() > 0) {
            warn(snapshot.name() + " may hold parts of later transactions; give its directory for an exact state");
        }
        return loaded.tree();
    }

    public LogChain chain(List<DataFile> logs) throws IOException {
        expect("reading logs", logs);
        return new LogChain(disk, logs, LogChain.NO_BASE, this::report);
    }

    /** Null, with a warning, if the record does not decode. */
    @Nullable
    public TxnOp decode(Txn txn, LogChain chain) {
        try {
            return txn.decode().op();
        } catch (MalformedException e) {
            String detail = txn + " cannot be decoded: " + e.getMessage();
            report(new FileProblem(FileProblem.Kind.BAD_RECORD, chain.file(), chain.offset(), 0, true, detail));
            return null;
        }
    }

    public void report(FileProblem problem) {
        damaged |= problem.fatal();
        warn(problem.describe());
    }

    /** Something that a store should hold and does not. Its files, once fetched, need not show it. */
    void reportLoss(FileProblem loss) {
        losses.add(loss);
        damaged |= loss.fatal();
        warn(loss.detail());
    }

    public List<FileProblem> losses() {
        return losses;
    }

    public void warn(String message) {
        if (warnings++ < MAX_WARNINGS) {
            console.warn(message);
        }
    }

    /** Failed if what was shown is incomplete because of damage. */
    public ExitCode outcome() {
        return damaged ? ExitCode.FAILED : ExitCode.OK;
    }

    public static CliException unusable(FileProblem problem) {
        return CliException.failed(problem.describe());
    }

    @Override
    public void close() {
        progress.close();
        for (Scratch scratch : scratches) {
            try {
                scratch.close();
            } catch (IOException e) {
                console.warn("the copy in " + scratch.path() + " could not be removed: " + e.getMessage());
            }
        }
        scratches.clear();
    }
}
