package io.quorate.cli.inspect.diff;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.inspect.source.Opened;
import io.quorate.cli.inspect.source.Point;
import io.quorate.cli.inspect.source.Reading;
import io.quorate.cli.inspect.source.Source;
import io.quorate.cli.inspect.source.SourceOptions;
import io.quorate.cli.inspect.source.Sources;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.znode.Typed;
import io.quorate.storage.history.HistorySettings;
import io.quorate.storage.history.StopPoint;
import io.quorate.storage.history.StoredHistory;
import io.quorate.tree.DataTree;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "diff",
        description = "Compares two nodes, snapshots or points in time. Exits 1 if they differ.",
        footer = {
            "Examples:",
            "  quorate inspect diff node1/data node2/data",
            "  quorate inspect diff data@0x100000020 data"
        })
public final class DiffCommand implements Command.ReadOnly {
    @Parameters(index = "0", paramLabel = "A[@ZXID|TIME]", description = SourceOptions.PATH_HELP)
    private String first = "";

    @Parameters(index = "1", paramLabel = "B[@ZXID|TIME]", description = "The same. " + Point.HELP)
    private String second = "";

    @Option(names = "--log-dir-a", paramLabel = "DIR", description = "A's dataLogDir, if it is separate.")
    private @Nullable Path logDirOfA;

    @Option(names = "--log-dir-b", paramLabel = "DIR", description = "B's.")
    private @Nullable Path logDirOfB;

    @Option(names = "--limit", paramLabel = "N", description = "List at most N znodes (default 1000).")
    private int limit = 1000;

    @Mixin
    private Sources sources = new Sources();

    private Operand open(String typed, @Nullable Path logDir, Invocation invocation, Reading reading)
            throws IOException {
        String location = location(typed);
        StopPoint point = location.equals(typed) ? null : Point.parse(typed.substring(location.length() + 1));
        return new Operand(sources.at(location, logDir, point, invocation, reading));
    }

    /** An operand without its point. */
    private static String location(String typed) {
        int at = typed.lastIndexOf('@');
        return at <= 0 || Files.exists(Path.of(typed)) ? typed : typed.substring(0, at);
    }

    private record Operand(Opened opened) {
        boolean isNode() {
            return opened.point() == null && !opened.source().isOneFile();
        }

        LogComparison.Side examine(Reading reading) throws IOException {
            Source source = opened.source();
            HistorySettings settings = source.settings().trustingEmptySnapshot();
            return new LogComparison.Side(source, new StoredHistory(reading.disk(), source.layout(), settings).check());
        }
    }

    /** {@code logs} is there when two whole nodes were compared. */
    record Comparison(
            boolean same,
            String zxidA,
            String zxidB,
            TreeDiff trees,
            @Nullable LogComparison logs) implements Result {
        @Override
        public void print(Page page) {
            page.line("A is at ", zxidA, " and B at ", zxidB, ".");
            if (trees.same()) {
                page.line("The trees are the same.");
            } else {
                trees.print(page, "A", "B");
            }
            if (logs != null) {
                logs.print(page);
            }
        }

        @Override
        public ExitCode exitCode() {
            return same ? ExitCode.OK : ExitCode.FAILED;
        }
    }

    @Override
    public Result run(Invocation invocation) throws IOException {
        Typed.atLeast(0, limit, "--limit");
        sources.refuseUnused(location(first), location(second));
        try (Reading reading = new Reading(invocation.console())) {
            Operand a = open(first, logDirOfA, invocation, reading);
            Operand b = open(second, logDirOfB, invocation, reading);
            DataTree treeOfA = a.opened.tree(reading);
            DataTree treeOfB = b.opened.tree(reading);
            TreeDiff trees = TreeDiff.of(treeOfA, treeOfB, limit);
            LogComparison logs =
                    a.isNode() && b.isNode() ? LogComparison.of(a.examine(reading), b.examine(reading), reading) : null;
            boolean sameLogs =
                    logs == null || (logs.conflictZxid() == null && treeOfA.lastZxid() == treeOfB.lastZxid());
            return new Comparison(
                    trees.same() && sameLogs && reading.outcome() == ExitCode.OK,
                    Zxid.hex(treeOfA.lastZxid()),
                    Zxid.hex(treeOfB.lastZxid()),
                    trees,
                    logs);
        }
    }
}
