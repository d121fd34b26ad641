package io.quorate.cli.backup;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.inspect.source.Source;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Progress;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import io.quorate.cli.store.Manifest;
import io.quorate.cli.znode.Typed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Takes a backup from a running cluster, or from files. */
@CommandLine.Command(
        name = "backup",
        description = "Writes a verified archive of the cluster's data, or ships every transaction as it is committed.",
        footer = {
            "Examples:",
            "  quorate backup zookeeper-2025-03-01.tar.gz",
            "  quorate backup --follow s3://backups/zookeeper --keep 14d"
        })
public final class BackupCommand implements Command.Changing {
    @Parameters(
            paramLabel = "FILE|DEST",
            description = "The archive to create, a tar.gz. With --follow, a directory or s3://BUCKET/PREFIX.")
    private String file = "";

    @Mixin
    private FollowOptions following = new FollowOptions();

    @Option(
            names = "--node",
            paramLabel = "ID",
            description = "Copy from this node. By default, from one with the majority's tree.")
    private @Nullable Long nodeId;

    @Option(
            names = "--from",
            paramLabel = "PATH",
            description = "Copy from a data directory or zoo.cfg on this machine, Apache's too, running or not.")
    private @Nullable Path from;

    @Option(names = "--log-dir", paramLabel = "DIR", description = "With --from, a separate dataLogDir.")
    private @Nullable Path logDir;

    @Option(
            names = "--history",
            paramLabel = "N",
            description = "For restore --at, reach back over the node's last N snapshots (default 3).")
    private int snapshotsBack = Backup.DEFAULT_SNAPSHOTS_BACK;

    /** {@code agreeing} are the nodes that have the same tree, if they are a quorum; otherwise it is empty. */
    record Written(
            String file, long bytes, String source, String zxid, String earliestZxid, long znodes, List<Long> agreeing)
            implements Result {
        @Override
        public void print(Page page) {
            page.line(
                    "Wrote ",
                    file,
                    " (",
                    Text.bytes(bytes),
                    "), verified: ",
                    Text.count(znodes, "znode"),
                    " from ",
                    source,
                    ".");
            page.line(
                    earliestZxid.equals(zxid)
                            ? "It restores to " + zxid + "."
                            : "It restores to any point from " + earliestZxid + " to " + zxid + ".");
            page.line(
                    agreeing.isEmpty()
                            ? "Its tree was not compared with that of any other replica."
                            : "A quorum has the same tree: " + Text.nodes(agreeing) + ".");
        }
    }

    /** Backs up the invocation's cluster, as {@code backup FILE} does. */
    public static Result ofCluster(Invocation invocation, Path file) throws IOException, InterruptedException {
        BackupCommand backup = new BackupCommand();
        backup.file = file.toString();
        return backup.run(invocation);
    }

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException {
        Typed.atLeast(0, snapshotsBack, "--history");
        if (following.chosen(file)) {
            return following.run(
                    invocation,
                    file,
                    from == null ? null : Source.find(from, logDir).whole(),
                    nodeId);
        }
        Path archive = Backup.destination(Path.of(file));
        try (Progress progress = invocation.console().progress("backing up", 0)) {
            SourceChoice.Chosen chosen = from == null
                    ? fromCluster(invocation, progress)
                    : new SourceChoice.Chosen(FilesOrigin.read(named(from), invocation.console()), List.of());
            Origin origin = chosen.origin();
            if (invocation.options().dryRun()) {
                return new Result.Message("Would write " + archive + " from " + origin.name() + ".");
            }
            Manifest manifest = new Backup(origin, invocation.console(), progress).write(archive, snapshotsBack, 0);
            return new Written(
                    archive.toString(),
                    Files.size(archive),
                    manifest.source(),
                    manifest.zxid(),
                    manifest.earliestZxid(),
                    manifest.znodes(),
                    chosen.agreeing());
        }
    }

    /** Snapshots without their logs make a sound backup of an old state, which nobody would notice in time. */
    private Source named(Path path) throws IOException {
        Source source = Source.find(path, logDir);
        if (logDir == null && Files.isDirectory(path) && source.logs().isEmpty()) {
            throw CliException.refused(path + " has no logs, and they may be elsewhere. Nothing was changed.")
                    .advise("Give its zoo.cfg, or its log directory with --log-dir.");
        }
        return source;
    }

    private SourceChoice.Chosen fromCluster(Invocation invocation, Progress progress)
            throws IOException, InterruptedException {
        Cluster cluster = Cluster.of(invocation);
        SourceChoice choice = new SourceChoice(cluster, cluster.observeMembers(), invocation.console(), progress);
        return nodeId == null ? choice.byMajority() : choice.named(nodeId);
    }
}
