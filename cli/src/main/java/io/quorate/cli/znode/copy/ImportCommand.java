package io.quorate.cli.znode.copy;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import io.quorate.cli.znode.AclText;
import io.quorate.cli.znode.SystemTree;
import io.quorate.cli.znode.Typed;
import io.quorate.cli.znode.ZnodePaths;
import io.quorate.cli.znode.subtree.TreePlan;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "import",
        description = "Creates the znodes of an export file, after checking all of it.",
        footer = {"Examples:", "  quorate import app.jsonl", "  quorate import app.jsonl --to /staging/app --overwrite"
        })
final class ImportCommand implements Command.Changing {
    @Parameters(paramLabel = "FILE", description = "What export wrote; - is standard input.")
    private Path file = Path.of("-");

    @Option(
            names = "--to",
            paramLabel = "ZNODE",
            description = "Where the file's top znode goes (default: where it was).")
    private @Nullable String to;

    @Mixin
    private WriteOptions options = new WriteOptions();

    private record Contents(String root, String destination, long znodes, long ephemerals) {}

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException, KeeperException {
        options.check();
        invocation.expectBulk();
        if (Files.isDirectory(file)) {
            throw CliException.usage(file + " is a folder, not an export file");
        }
        boolean standardInput = file.toString().equals("-");
        if (!standardInput && Files.isRegularFile(file)) {
            return load(invocation, file);
        }
        // A pipe cannot be read twice.
        Path copy = Files.createTempFile("quorate-import", ".jsonl");
        try {
            try (OutputStream out = Files.newOutputStream(copy);
                    InputStream named = standardInput ? null : Files.newInputStream(file)) {
                (named == null ? invocation.console().in() : named).transferTo(out);
            }
            return load(invocation, copy);
        } finally {
            Files.delete(copy);
        }
    }

    private Result load(Invocation invocation, Path source) throws IOException, InterruptedException, KeeperException {
        Contents contents = check(invocation, source);
        SystemTree system = SystemTree.of(invocation);
        Subtree subtree = sink -> {
            try (ExportFormat.Reader reader = open(source)) {
                for (CopiedZnode entry = reader.next(); entry != null; entry = reader.next()) {
                    String path = ZnodePaths.move(entry.path(), contents.root, contents.destination);
                    if (!entry.ephemeral() && !system.leftOut(contents.root, path)) {
                        sink.accept(entry.at(path));
                    }
                }
            }
        };
        TreeWriter writer = TreeWriter.plan(invocation, options, contents.destination, subtree);
        TreePlan plan = new TreePlan(
                contents.destination,
                contents.znodes,
                "import " + Text.count(contents.znodes, "znode") + " at " + contents.destination + " on "
                        + invocation.target().displayName() + options.policy() + ", " + writer.describe());
        if (!invocation.confirm(plan, "Import?")) {
            return plan;
        }
        Written written = writer.copy(subtree);
        return options.outcome(contents.destination, written, contents.ephemerals, 0, "");
    }

    private Contents check(Invocation invocation, Path source)
            throws IOException, InterruptedException, KeeperException {
        try (ExportFormat.Reader reader = open(source)) {
            CopiedZnode entry = reader.next();
            if (entry == null) {
                throw CliException.usage(file + " holds no znodes");
            }
            String root = entry.path();
            String destination = to == null ? root : Typed.path(invocation, to);
            SystemTree system = SystemTree.of(invocation);
            Deque<String> ancestors = new ArrayDeque<>();
            long znodes = 0;
            long ephemerals = 0;
            for (boolean first = true; entry != null; entry = reader.next(), first = false) {
                invocation.cancellation().check();
                if (!first) {
                    requireParent(reader, ancestors, entry.path());
                }
                if (entry.ephemeral()) {
                    ephemerals++;
                    continue;
                }
                ancestors.push(entry.path());
                String path = ZnodePaths.move(entry.path(), root, destination);
                if (!first && system.leftOut(root, path)) {
                    continue;
                }
                if (!options.replacesAcl() && AclText.masked(entry.acl())) {
                    throw reader.mistake("the ACL's password hash was hidden from whoever exported it")
                            .advise("Export again with the admin permission, or give --acl.");
                }
                if (first || ZnodePaths.parent(path).equals(ZnodePaths.ROOT)) {
                    options.checkDestination(invocation, path);
                }
                znodes++;
            }
            return new Contents(root, destination, znodes, ephemerals);
        }
    }

    private static void requireParent(ExportFormat.Reader reader, Deque<String> ancestors, String path) {
        String parent = ZnodePaths.parent(path);
        while (!ancestors.isEmpty() && !ancestors.element().equals(parent)) {
            ancestors.pop();
        }
        if (ancestors.isEmpty()) {
            throw reader.mistake(path + " does not follow its parent; the file must hold one subtree, depth first");
        }
    }

    private ExportFormat.Reader open(Path source) throws IOException {
        return new ExportFormat.Reader(Files.newInputStream(source), file.toString());
    }
}
