package io.quorate.cli.inspect;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.inspect.source.Reading;
import io.quorate.cli.inspect.source.Source;
import io.quorate.cli.inspect.source.SourceOptions;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Style;
import io.quorate.cli.output.Text;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.FileProblem;
import io.quorate.storage.history.Examination;
import io.quorate.storage.history.Replayed;
import io.quorate.storage.history.StopPoint;
import io.quorate.storage.history.StoredHistory;
import io.quorate.storage.log.LogChain;
import io.quorate.storage.snapshot.SnapshotInfo;
import io.quorate.storage.snapshot.SnapshotReader;
import io.quorate.tree.DataTree;
import io.quorate.txn.Txn;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "verify",
        description = "Judges logs, snapshots and epoch files together. Exits 1 if anything is wrong.",
        footer = {"Example:", "  quorate inspect verify /etc/zookeeper/conf/zoo.cfg"})
final class VerifyCommand implements Command.ReadOnly {
    private static final int MAX_PROBLEMS = 1000;

    @Mixin
    private SourceOptions files = new SourceOptions();

    @Option(names = "--deep", description = "Also build the tree and compare digests. Needs memory for the tree.")
    private boolean deep;

    /**
     * What the files are worth.
     *
     * @param lastZxid how far the history is unbroken
     * @param usable whether Quorate would start on them
     * @param snapshot the one that it would load
     * @param backup whether they came from an archive or a store, which {@code repair} does not mend
     */
    record Verdict(
            String lastZxid,
            long txnCount,
            List<Finding> problems,
            boolean usable,
            @Nullable String snapshot,
            @Nullable Long acceptedEpoch,
            @Nullable Long currentEpoch,
            boolean backup)
            implements Result {
        @Override
        public void print(Page page) {
            problems.forEach(problem -> problem.print(page));
            page.line(
                    Text.count(txnCount, "transaction") + "; unbroken up to " + lastZxid,
                    snapshot == null ? "" : ", from " + snapshot,
                    currentEpoch == null
                            ? "."
                            : "; currentEpoch " + currentEpoch + ", acceptedEpoch " + acceptedEpoch + ".");
            if (problems.isEmpty()) {
                page.line(Style.GOOD.of("No problem found."));
            } else if (!backup) {
                page.line(
                        usable ? "Quorate starts on these files." : "Quorate will not serve from these files.",
                        " To see the remedy: quorate inspect repair --dry-run");
            }
        }

        @Override
        public ExitCode exitCode() {
            return problems.isEmpty() ? ExitCode.OK : ExitCode.FAILED;
        }
    }

    /** Reads every file of a node, and builds the tree, so that it finds all that a server would. */
    static Examination examine(Source source, Reading reading) throws IOException {
        return everyFile(source, reading).replay(StopPoint.END).found();
    }

    private static StoredHistory everyFile(Source source, Reading reading) throws IOException {
        List<DataFile> all = new ArrayList<>(source.snapshots());
        all.addAll(source.logs());
        reading.expect("verifying", all);
        return new StoredHistory(reading.disk(), source.layout(), source.settings()).everyFile();
    }

    @Override
    public Result run(Invocation invocation) throws IOException {
        try (Reading reading = new Reading(invocation.console())) {
            Source source = files.whole(invocation, reading);

            if (source.logs().isEmpty() && !files.isBackup() && !source.isOneFile()) {
                reading.warn(source.lacksLogs());
            }
            return source.isOneFile() ? oneFile(source, reading) : node(source, reading);
        }
    }

    private Verdict node(Source source, Reading reading) throws IOException {
        List<String> doubts = new ArrayList<>();
        Examination found = deep ? null : everyFile(source, reading).check(doubts::add);
        DataTree tree = null;
        // The verdict must be the server's, so the tree is built after all where only it can show a missing log.
        if (found == null || !doubts.isEmpty()) {
            Replayed replayed = everyFile(source, reading).replay(StopPoint.END);
            replayed.caveats().forEach(reading::warn);
            found = replayed.found();
            tree = deep ? replayed.tree() : null;
        }
        List<FileProblem> problems = new ArrayList<>(found.problems());
        // A store names its own holes. The logs that were made of its objects would show each again, under their names.
        problems.removeIf(problem -> isGap(problem)
                && reading.losses().stream().anyMatch(loss -> isGap(loss) && loss.afterZxid() == problem.afterZxid()));
        problems.addAll(reading.losses());
        if (tree != null && tree.digestMismatches() > 0) {
            long zxid = tree.firstMismatchZxid();
            String detail = "from " + Zxid.hex(zxid) + " on, the tree is not the one that its leader had"
                    + (Zxid.counter(zxid) == 1 ? "; a log with the end of the epoch before may be missing" : "");
            problems.add(new FileProblem(
                    FileProblem.Kind.DIGEST_MISMATCH, source.layout().logDir(), 0, 0, false, detail));
        }
        SnapshotInfo base = found.base();
        boolean member = found.epochs().onFile();
        return new Verdict(
                Zxid.hex(found.lastZxid()),
                found.txnCount(),
                problems.stream().map(Finding::of).toList(),
                found.damage() == null,
                base == null ? null : base.file().name(),
                member ? found.epochs().accepted() : null,
                member ? found.epochs().current() : null,
                files.isBackup());
    }

    private static boolean isGap(FileProblem problem) {
        return problem.kind() == FileProblem.Kind.LOG_GAP || problem.kind() == FileProblem.Kind.MISSING_LOG;
    }

    private static Verdict oneFile(Source source, Reading reading) throws IOException {
        List<Finding> problems = new ArrayList<>();
        long lastZxid = 0;
        for (DataFile snapshot : source.snapshots()) {
            try {
                lastZxid =
                        SnapshotReader.verify(reading.disk(), snapshot).file().zxid();
            } catch (SnapshotReader.DamagedException e) {
                problems.add(Finding.of(e.problem()));
            }
        }
        reading.expect("verifying", source.logs());
        try (LogChain chain = new LogChain(reading.disk(), source.logs(), LogChain.NO_BASE, problem -> {
            if (problems.size() < MAX_PROBLEMS) {
                problems.add(Finding.of(problem));
            }
        })) {
            for (Txn txn; (txn = chain.next()) != null; ) {
                lastZxid = problems.isEmpty() ? txn.zxid() : lastZxid;
            }
            boolean usable = source.onlyLog() == null
                    ? problems.isEmpty()
                    : problems.stream().noneMatch(Finding::fatal);
            return new Verdict(Zxid.hex(lastZxid), chain.count(), problems, usable, null, null, null, false);
        }
    }
}
