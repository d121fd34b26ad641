package io.quorate.cli.znode.subtree;

import io.quorate.cli.Invocation;
import io.quorate.cli.output.Console;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Progress;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import java.io.IOException;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.jspecify.annotations.Nullable;

/** A walk as a command makes it: with progress, and a warning and exit status 1 for whatever had to be left out. */
public final class ReportedWalk implements TreeWalker.Observer, AutoCloseable {
    public static final int ANY_DEPTH = Integer.MAX_VALUE;

    private static final int MAX_WARNINGS = 10;

    private final Invocation invocation;
    private final Console console;
    private final @Nullable Progress progress;
    private long visited;
    private long problems;

    public ReportedWalk(Invocation invocation, String label, long total) {
        this(invocation, invocation.console().progress(label, total));
    }

    private ReportedWalk(Invocation invocation, @Nullable Progress progress) {
        invocation.expectBulk();
        this.invocation = invocation;
        this.console = invocation.console();
        this.progress = progress;
    }

    /** For a walk that feeds something with a progress bar of its own. */
    public static ReportedWalk withoutProgress(Invocation invocation) {
        return new ReportedWalk(invocation, null);
    }

    /** The number of znodes at and below a path. */
    public static long count(Invocation invocation, String path)
            throws IOException, InterruptedException, KeeperException {
        invocation.expectBulk();
        ZooKeeper client = invocation.client();
        try {
            return 1L + client.getAllChildrenNumber(path);
        } catch (KeeperException.UnimplementedException | KeeperException.ConnectionLossException e) {
            // Apache 3.5 cannot count, and hangs up when asked.
            try (ReportedWalk reported = new ReportedWalk(invocation, "counting", 0)) {
                reported.walk(path, TreeWalker.Detail.STAT, ANY_DEPTH, znode -> {});
                return reported.visited;
            }
        }
    }

    public void walk(String root, TreeWalker.Detail detail, int maxDepth, TreeWalker.Visitor visitor)
            throws IOException, InterruptedException, KeeperException {
        TreeWalker.walk(invocation.client(), root, detail, maxDepth, this, visitor);
    }

    @Override
    public void visited() {
        visited++;
        if (progress != null) {
            progress.advance(1);
        }
    }

    @Override
    public void denied(String path) {
        problem(path, "its ACL does not allow reading it");
    }

    public void problem(String path, String cause) {
        if (++problems <= MAX_WARNINGS) {
            console.warn(path + ": " + cause);
        }
    }

    public long problems() {
        return problems;
    }

    public static ExitCode exitCode(long problems) {
        return problems == 0 ? ExitCode.OK : ExitCode.FAILED;
    }

    /** The result of a command that has streamed its output. */
    public Result streamed() {
        return new Result.Silent(exitCode(problems));
    }

    @Override
    public void close() {
        if (progress != null) {
            progress.close();
        }
        if (problems > MAX_WARNINGS) {
            console.warn("and " + Text.count(problems - MAX_WARNINGS, "other znode"));
        }
    }
}
