package io.quorate.cli.znode.copy;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Console;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import io.quorate.cli.znode.AclText;
import io.quorate.cli.znode.SystemTree;
import io.quorate.cli.znode.Typed;
import io.quorate.cli.znode.subtree.ReportedWalk;
import io.quorate.cli.znode.subtree.TreeOutcome;
import io.quorate.cli.znode.subtree.TreePlan;
import io.quorate.cli.znode.subtree.TreeWalker;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "export",
        description = {
            "Writes a subtree's data, ACLs and counters, a line of JSON for each znode.",
            "It reads a live tree over time. For an image of one instant, use backup."
        },
        footer = {"Examples:", "  quorate export /app -o app.jsonl", "  quorate export /app | gzip > app.jsonl.gz"})
public final class ExportCommand implements Command {
    @Parameters(arity = "0..1", paramLabel = "ZNODE", description = "The top (default: the current znode).")
    private String typed = ".";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "A file, readable by you alone, that appears once it is whole (default: standard output).")
    private @Nullable Path file;

    @Option(names = "--ephemerals", description = "Include ephemeral znodes, for the record. Import skips them.")
    private boolean ephemerals;

    private long written;
    private long skipped;

    /** Exports every znode, for an operation that needs a copy first. */
    public static Result ofWholeTree(Invocation invocation, Path file)
            throws IOException, InterruptedException, KeeperException {
        ExportCommand export = new ExportCommand();
        export.typed = "/";
        export.file = file;
        return export.run(invocation);
    }

    @Override
    public Effect effect() {
        return file == null || file.toString().equals("-") ? Effect.READS : Effect.CHANGES;
    }

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException, KeeperException {
        String path = Typed.path(invocation, typed);
        SystemTree.of(invocation).requireCopyable(path);
        if (file == null || file.toString().equals("-")) {
            TreeOutcome outcome = export(invocation, path, streamTo(invocation.console()), "standard output");
            invocation.console().flush();
            invocation.console().show(outcome);
            return new Result.Silent(outcome.exitCode());
        }
        Path target = file.toAbsolutePath();
        Path folder = target.getParent();
        if (folder == null || !Files.isDirectory(folder) || (Files.exists(target) && !Files.isRegularFile(target))) {
            throw CliException.usage("--output: " + file + " must be a plain file in a folder that exists");
        }
        if (Files.exists(target) || invocation.options().dryRun()) {
            long total = ReportedWalk.count(invocation, path);
            String verb = Files.exists(target) ? "replace " : "write ";
            TreePlan plan = new TreePlan(path, total, verb + file + " with up to " + Text.count(total, "znode"));
            if (!invocation.confirm(plan, "Replace the file?")) {
                return plan;
            }
        }
        Path draft = Files.createTempFile(folder, ".export", ".part");
        try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
            TreeOutcome outcome = export(invocation, path, new BufferedOutputStream(out, 1 << 16), file.toString());
            out.getFD().sync();
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            return outcome;
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static OutputStream streamTo(Console console) {
        return new OutputStream() {
            @Override
            public void write(int b) {
                console.write(new byte[] {(byte) b});
            }

            @Override
            public void write(byte[] bytes, int from, int length) {
                console.write(Arrays.copyOfRange(bytes, from, from + length));
            }
        };
    }

    private TreeOutcome export(Invocation invocation, String path, OutputStream out, String destination)
            throws IOException, InterruptedException, KeeperException {
        SystemTree system = SystemTree.of(invocation);
        Kinds kinds = new Kinds(invocation, path);
        try (ReportedWalk reported = new ReportedWalk(invocation, "exporting", 0);
                ExportFormat.Writer writer = new ExportFormat.Writer(out)) {
            reported.walk(path, TreeWalker.Detail.DATA_AND_ACL, ReportedWalk.ANY_DEPTH, znode -> {
                if (system.notCopied(path, znode.path())) {
                    return;
                }
                if (znode.ephemeral() && !ephemerals) {
                    skipped++;
                    return;
                }
                if (AclText.masked(znode.acl())) {
                    reported.problem(znode.path(), "its ACL's password hashes are hidden without the admin permission");
                }
                writer.write(kinds.complete(znode), znode.stat());
                written++;
            });
            String message = "Exported " + Text.count(written, "znode") + " to " + destination
                    + (skipped == 0 ? "" : "; skipped " + Text.count(skipped, "ephemeral")) + kinds.takeDoubts();
            return new TreeOutcome(path, written, skipped, reported.problems(), message);
        }
    }
}
