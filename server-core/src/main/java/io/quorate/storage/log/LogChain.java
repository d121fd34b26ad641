package io.quorate.storage.log;

import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.Disk;
import io.quorate.storage.disk.FileProblem;
import io.quorate.txn.Txn;
import io.quorate.wire.OpCode;
import io.quorate.wire.Zxid;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads every sound record of a run of logs, and reports whatever keeps them from being one unbroken history. A problem
 * is reported before the record that follows it is returned.
 */
public final class LogChain implements Closeable {
    /** As a base: no snapshot is in play, and the history may start anywhere. */
    public static final long NO_BASE = -1;

    private static final String COVERED = "nothing is lost, since a snapshot covers it";

    private final Disk disk;
    private final List<DataFile> logs;
    private final long base;
    private final Consumer<FileProblem> problems;

    private int index = -1;
    private @Nullable LogReader reader;
    private long recordOffset;
    private long lastZxid = NO_BASE;
    private long count;

    /** Reads the first copies of a run of records that is being repeated. */
    private @Nullable LogChain originals;
    /** A break that is not reported yet, since only the next sound record will show whether anything was lost. */
    private @Nullable FileProblem pending;

    /** Whether that break may be a write that never finished. */
    private boolean pendingMayBeUnfinished;

    /** The logs continue a snapshot at {@code base}, so damage to transactions up to that zxid loses nothing. */
    public LogChain(Disk disk, List<DataFile> logs, long base, Consumer<FileProblem> problems) {
        this.disk = disk;
        this.logs = logs;
        this.base = base;
        this.problems = problems;
    }

    /** The next record, those below the base included, or null after the last. */
    public @Nullable Txn next() throws IOException {
        while (true) {
            LogReader current = reader;
            if (current == null) {
                if (index + 1 == logs.size()) {
                    finish();
                    return null;
                }
                openNext();
                continue;
            }
            long offset = current.position();
            Txn txn = current.next();
            if (txn == null) {
                stopped(current);
            } else if (!isRepeat(txn, current, offset)) {
                recordOffset = offset;
                if (pending != null || txn.zxid() != lastZxid + 1) {
                    checkOrder(txn, current);
                }
                lastZxid = txn.zxid();
                count++;
                return txn;
            }
        }
    }

    /**
     * Some releases of Apache log what a synchronisation brought twice. Such a record is passed over, but only if it is the
     * same as the first, byte for byte.
     */
    private boolean isRepeat(Txn txn, LogReader log, long offset) throws IOException {
        if (count == 0 || txn.zxid() > lastZxid || pending != null || log.byQuorate()) {
            return false;
        }
        LogChain first = originals;
        if (first == null || first.lastZxid >= txn.zxid()) {
            closeOriginals();
            int end = offset == LogFormat.FILE_HEADER_BYTES ? index : index + 1;
            int start = end - 1;
            while (start > 0 && logs.get(start).zxid() > txn.zxid()) {
                start--;
            }
            first = new LogChain(disk, logs.subList(start, end), NO_BASE, reportedAlready -> {});
            originals = first;
        }
        Txn original = first.next();
        while (original != null && original.zxid() < txn.zxid()) {
            original = first.next();
        }
        return original != null && Arrays.equals(original.bytes(), txn.bytes());
    }

    private void closeOriginals() throws IOException {
        if (originals != null) {
            originals.close();
            originals = null;
        }
    }

    /** The log that the last record came from. */
    public Path file() {
        return logs.get(index).path();
    }

    /** Where in {@link #file} the last record starts. */
    public long offset() {
        return recordOffset;
    }

    /** Whether the last record is the first in a log of Apache's, whose header does not say which zxid it follows. */
    public boolean beginsUnlinkedLog() {
        return recordOffset == LogFormat.FILE_HEADER_BYTES && reader != null && !reader.byQuorate();
    }

    public long count() {
        return count;
    }

    private void openNext() throws IOException {
        index++;
        LogReader opened = new LogReader(disk, file());
        reader = opened;
        if (opened.size() < LogFormat.FILE_HEADER_BYTES) {
            suspect(
                    FileProblem.Kind.EMPTY_LOG,
                    0,
                    "the file has " + opened.size() + " bytes, too few for a log",
                    false);
            close();
        } else if (!opened.hasHeader()) {
            suspect(FileProblem.Kind.BAD_HEADER, 0, "the file does not start as a log does", false);
        }
    }

    private void stopped(LogReader current) throws IOException {
        long offset = current.position();
        LogBreak found = current.findBreak();
        if (found == null) {
            if (current.byQuorate() && offset == LogFormat.FILE_HEADER_BYTES) {
                suspect(FileProblem.Kind.EMPTY_LOG, offset, "the file has lost its records", false);
            }
            close();
            return;
        }
        if (current.hasGrown()) {
            return;
        }
        boolean newest = index + 1 == logs.size();
        if (found.oneRecord() && lastZxid < base && logs.get(index).zxid() <= base && pending == null) {
            problems.accept(problem(found.kind(), offset, found.detail()).judged(false, COVERED));
        } else {
            // Apache leaves its torn tails in place. Quorate cuts its own before it starts another log.
            suspect(found.kind(), offset, found.detail(), found.torn() && (newest || !current.byQuorate()));
        }
        // If the next log takes over at the break, a server has already dropped the rest of this one.
        if (found.resumeAt() == LogBreak.NOWHERE
                || (!newest && logs.get(index + 1).zxid() == lastZxid + 1)) {
            close();
        } else {
            current.seek(found.resumeAt());
        }
    }

    private void suspect(FileProblem.Kind kind, long offset, String detail, boolean mayBeUnfinished) {
        if (pending != null && !pendingMayBeUnfinished) {
            return;
        }
        finish();
        pending = problem(kind, offset, detail);
        pendingMayBeUnfinished = mayBeUnfinished;
    }

    private void checkOrder(Txn txn, LogReader log) {
        long zxid = txn.zxid();
        boolean first = lastZxid == NO_BASE;
        long reached = Math.max(lastZxid, base);
        FileProblem broken = pending;
        pending = null;
        if (broken != null && !(pendingMayBeUnfinished && Zxid.follows(reached, zxid))) {
            boolean fatal = zxid > reached + 1 || (broken.kind() == FileProblem.Kind.BAD_HEADER && zxid > base);
            String loss = zxid > reached + 1 ? lost(reached, zxid) : zxid > base + 1 ? "no record is missing" : COVERED;
            problems.accept(broken.judged(fatal, loss));
            return;
        }
        if (broken != null) {
            problems.accept(broken.judged(false, "the history goes on in the next log"));
        }
        if (zxid <= lastZxid) {
            // Apache logs an undecodable request as an error with the zxid before it.
            if (zxid < lastZxid || txn.type() != OpCode.ERROR) {
                String detail = Zxid.hex(zxid) + " comes after " + Zxid.hex(lastZxid);
                problems.accept(new FileProblem(
                        FileProblem.Kind.OUT_OF_ORDER, file(), recordOffset, lastZxid, lastZxid > base, detail));
            }
        } else if (reached != NO_BASE && zxid > reached && !continues(log, reached, zxid)) {
            problems.accept(loss(reached, zxid));
        } else if (!first && !Zxid.follows(lastZxid, zxid)) {
            problems.accept(gapBeforeRecord(lastZxid, zxid).judged(false, COVERED));
        }
    }

    /** The first zxid of an epoch can follow any earlier one, so only the header shows a log missing before it. */
    private boolean continues(LogReader log, long reached, long zxid) {
        boolean startsLogAndEpoch = recordOffset == LogFormat.FILE_HEADER_BYTES && zxid != reached + 1;
        return Zxid.follows(reached, zxid)
                && (!startsLogAndEpoch || log.mayFollow(reached) || log.mayFollow(Math.max(0, lastZxid)));
    }

    /** The problem that there is if transactions are missing just before the last record. */
    public FileProblem loss(long after, long before) {
        return gapBeforeRecord(after, before).judged(true, lost(after, before));
    }

    private FileProblem gapBeforeRecord(long after, long before) {
        boolean betweenFiles = recordOffset == LogFormat.FILE_HEADER_BYTES;
        Path file = betweenFiles ? file().resolveSibling(DataFile.logName(after + 1)) : file();
        String detail = "the history jumps from " + Zxid.hex(after) + " to " + Zxid.hex(before)
                + (betweenFiles ? ", as if this file were missing" : "");
        return new FileProblem(FileProblem.Kind.LOG_GAP, file, betweenFiles ? 0 : recordOffset, after, false, detail);
    }

    private void finish() {
        FileProblem broken = pending;
        pending = null;
        if (broken != null) {
            String after = Zxid.hex(Math.max(0, Math.max(lastZxid, base)));
            problems.accept(
                    pendingMayBeUnfinished
                            ? broken.judged(false, "it was never acknowledged, and the history ends at " + after)
                            : broken.judged(true, "whatever was written after " + after + " is lost"));
        }
    }

    private FileProblem problem(FileProblem.Kind kind, long offset, String detail) {
        return new FileProblem(kind, file(), offset, Math.max(0, lastZxid), false, detail);
    }

    private static String lost(long after, long before) {
        if (after + 2 == before) {
            return "transaction " + Zxid.hex(after + 1) + " is lost";
        }
        return after != NO_BASE && Zxid.epoch(after) == Zxid.epoch(before)
                ? "transactions " + Zxid.hex(after + 1) + " to " + Zxid.hex(before - 1) + " are lost"
                : "the transactions between " + Zxid.hex(Math.max(0, after)) + " and " + Zxid.hex(before) + " are lost";
    }

    @Override
    public void close() throws IOException {
        closeOriginals();
        LogReader current = reader;
        reader = null;
        if (current != null) {
            current.close();
        }
    }
}
