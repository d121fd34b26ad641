package io.quorate.cli.backup;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.inspect.Rebuilding;
import io.quorate.cli.inspect.source.Opened;
import io.quorate.cli.inspect.source.Point;
import io.quorate.cli.inspect.source.Reading;
import io.quorate.cli.inspect.source.Source;
import io.quorate.cli.inspect.source.Sources;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.store.StoreOptions;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.SetAside;
import io.quorate.storage.history.HistorySettings;
import io.quorate.storage.history.StopPoint;
import io.quorate.storage.rebuild.NodeDirectory;
import io.quorate.storage.rebuild.Purpose;
import io.quorate.storage.rebuild.Seeding;
import io.quorate.tree.DataTree;
import io.quorate.wire.Zxid;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Builds data directories from a backup, or from a node's files as they were at some point. */
@CommandLine.Command(
        name = "restore",
        description = "Builds data directories that Quorate and Apache start on, from a backup. Sessions are dropped.",
        footer = {"Example:", "  quorate restore backup.tar.gz /etc/zookeeper/conf/zoo.cfg --at 2025-03-01T12:00:00Z"})
public final class RestoreCommand implements Command {
    @Parameters(
            index = "0",
            paramLabel = "BACKUP",
            description = "An archive or a store; or a data directory, zoo.cfg or snapshot.")
    private String backup = "";

    @Parameters(
            index = "1..*",
            paramLabel = DirectoryArgument.LABEL,
            description = "The nodes to restore; ID is written to myid. With none, the backup is only checked.")
    private List<String> targets = new ArrayList<>();

    @Option(names = "--to", paramLabel = DirectoryArgument.LABEL, description = "One more node to restore.")
    private List<String> moreTargets = new ArrayList<>();

    @Option(names = "--at", paramLabel = "ZXID|TIME", description = "As it was then. " + Point.HELP)
    private @Nullable String at;

    @Option(names = "--log-dir", paramLabel = "DIR", description = "If BACKUP is a directory, its separate dataLogDir.")
    private @Nullable Path logDir;

    @Option(names = "--epoch", paramLabel = "N", description = "The new cluster's epoch, to match other hosts'.")
    private @Nullable Long epoch;

    @Mixin
    private Sources sources = new Sources();

    private record State(DataTree tree, long epoch, HistorySettings settings) {}

    record Restored(boolean done, SeedPlan plan) implements Result {
        @Override
        public void print(Page page) {
            if (plan.directories().isEmpty()) {
                page.line(
                        "The backup is sound: ",
                        plan.zxid(),
                        ", ",
                        plan.znodes(),
                        " znodes. Name a directory to restore it.");
            } else if (done) {
                page.line("Restored ", plan.zxid(), " as cluster ", plan.cluster(), ". Restore every other node with");
                page.line("--at ", plan.zxid(), " --epoch ", plan.epoch(), ", and only then start them.");
            } else {
                plan.print(page);
            }
        }
    }

    @Override
    public Effect effect() {
        return targets.isEmpty() && moreTargets.isEmpty() ? Effect.READS : Effect.CHANGES;
    }

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException {
        StopPoint point = Point.parse(at);
        sources.refuseUnused(backup, logDir);
        targets.addAll(moreTargets);
        List<DirectoryArgument> arguments = DirectoryArgument.parse(targets);
        try (Reading reading = new Reading(invocation.console())) {
            return Rebuilding.explainingFailures(() -> restore(invocation, arguments, point, reading));
        }
    }

    private Result restore(
            Invocation invocation, List<DirectoryArgument> arguments, @Nullable StopPoint point, Reading reading)
            throws IOException {
        boolean resumed = false;
        for (DirectoryArgument argument : arguments) {
            resumed |= Rebuilding.prepare(invocation, argument.layout()) == Purpose.RESTORE;
            // Old logs in a dataLogDir that nobody named would stay behind, unrelated to the new snapshot.
            if (argument.source().snapshots().stream().anyMatch(snapshot -> Zxid.counter(snapshot.zxid()) > 0)) {
                argument.refuseIfLogsMayBeElsewhere();
            }
        }
        State state = StoreOptions.isStore(backup)
                ? fromBackup(sources.at(backup, null, point, invocation, reading), reading)
                : isArchive(Path.of(backup))
                        ? fromBackup(Sources.archive(Path.of(backup), point, reading), reading)
                        : fromFiles(arguments, point, reading);
        if (reading.outcome() != ExitCode.OK) {
            throw CliException.failed(backup + " is damaged. Nothing was changed.")
                    .advise("To take what is sound, add --at " + Zxid.hex(state.tree.lastZxid()));
        }
        List<NodeDirectory> nodes = new ArrayList<>();
        for (DirectoryArgument argument : arguments) {
            argument.warnIfLogsMayBeElsewhere(reading);
            argument.warnIfIdChanges(reading);
            nodes.add(argument.nodeFor(state.settings));
        }
        Seeding seeding = new Seeding(
                reading.disk(),
                state.tree,
                nodes,
                new Seeding.Circumstances(state.epoch, epoch, System.currentTimeMillis(), resumed));
        Restored plan = new Restored(false, SeedPlan.of(state.tree, seeding.id(), nodes));
        if (nodes.isEmpty() || !invocation.confirm(plan, "Restore?")) {
            return plan;
        }
        try (Closeable claim =
                Rebuilding.claim(nodes.stream().map(NodeDirectory::layout).toList())) {
            seeding.write(SetAside.Reason.RESTORE);
        }
        return new Restored(true, plan.plan);
    }

    private static boolean isArchive(Path file) {
        return Files.isRegularFile(file)
                && DataFile.asSnapshot(file) == null
                && !file.toString().endsWith(".cfg");
    }

    private static State fromBackup(Opened opened, Reading reading) throws IOException {
        return new State(opened.tree(reading), opened.epoch(), opened.source().settings());
    }

    private State fromFiles(List<DirectoryArgument> targets, @Nullable StopPoint point, Reading reading)
            throws IOException {
        Source source = Source.find(Path.of(backup), logDir);
        HistorySettings settings = source.settings();
        NodeDirectory node = new NodeDirectory(source.layout(), settings, null);
        // A node that is rewound in place has lost its history to an earlier run, which set it aside.
        NodeDirectory before = node.beforeSeeding(reading.disk(), SetAside.Reason.RESTORE);
        boolean inPlace = targets.stream().anyMatch(target -> target.layout().equals(source.layout()));
        if (before != null && inPlace && point != null) {
            DataTree tree = reading.tree(new Source(source.path(), before.layout(), null, null), point);
            return new State(tree, before.highestEpoch(reading.disk()), settings);
        }
        DataTree tree = reading.tree(source, point);
        return new State(tree, Math.max(Zxid.epoch(tree.lastZxid()), node.highestEpoch(reading.disk())), settings);
    }
}
