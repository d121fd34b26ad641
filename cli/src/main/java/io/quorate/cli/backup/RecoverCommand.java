package io.quorate.cli.backup;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.inspect.Rebuilding;
import io.quorate.cli.inspect.diff.LogComparison;
import io.quorate.cli.inspect.source.Reading;
import io.quorate.cli.inspect.source.Source;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Progress;
import io.quorate.cli.output.Result;
import io.quorate.storage.disk.Disk;
import io.quorate.storage.disk.SetAside;
import io.quorate.storage.history.Epochs;
import io.quorate.storage.rebuild.NodeDirectory;
import io.quorate.storage.rebuild.Purpose;
import io.quorate.storage.rebuild.Ranking;
import io.quorate.storage.rebuild.Seeding;
import io.quorate.storage.rebuild.Survivor;
import io.quorate.tree.DataTree;
import io.quorate.wire.Zxid;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Starts a new cluster from the best of what is left of one that can never have a quorum again. */
@CommandLine.Command(
        name = "recover",
        description = "Rebuilds a cluster that has lost its quorum for good, from its best survivor.",
        footer = {
            "Examples:",
            "  quorate recover -s zk1:2181",
            "  quorate recover /etc/zookeeper/conf/zoo.cfg --archive recovered.tar.gz"
        })
public final class RecoverCommand implements Command.Changing {
    @Parameters(
            paramLabel = DirectoryArgument.LABEL,
            description = "The stopped survivors, and new directories for lost voters; all get the best state."
                    + " With none, the running survivors are only ranked.")
    private List<String> nodes = new ArrayList<>();

    @Option(
            names = "--archive",
            paramLabel = "FILE",
            description = "Also write that state as a backup, to restore on other hosts.")
    private @Nullable Path archiveFile;

    /** {@code dropped} counts the transactions that it has and the best one lacks. */
    record Rank(
            String node,
            @Nullable Long epoch,
            @Nullable String zxid,
            @Nullable Long dropped,
            @Nullable String problem) {}

    /** Without a plan it is only the ranking of a live cluster. */
    record Recovery(
            boolean done,
            List<Rank> survivors,
            String mayBeLost,
            @Nullable SeedPlan plan,
            @Nullable String archive) implements Result {
        @Override
        public void print(Page page) {
            if (done && plan != null) {
                page.line(
                        "Recovered ",
                        plan.zxid(),
                        " as cluster ",
                        plan.cluster(),
                        ". The old files are in each set-aside folder.");
                page.line(
                        archive == null
                                ? "Start the voters once a quorum of them holds this state."
                                : "On each other node, before starting any: quorate restore " + archive
                                        + " ZOO_CFG --epoch " + plan.epoch());
                return;
            }
            Page.Table table = page.table("SURVIVOR", "EPOCH", "ZXID", "WOULD DROP", "PROBLEM");
            survivors.forEach(rank -> table.row(rank.node, rank.epoch, rank.zxid, rank.dropped, rank.problem));
            table.end().line().line(mayBeLost);
            if (plan == null) {
                page.line("Nothing was changed. Stop every survivor, and on the first one's host run:");
                page.line("    quorate recover ZOO_CFG --archive recovered.tar.gz");
            } else {
                plan.print(page);
            }
        }

        @Override
        public ExitCode exitCode() {
            return plan == null ? ExitCode.FAILED : ExitCode.OK;
        }
    }

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException {
        if (nodes.isEmpty() || invocation.options().namesCluster()) {
            ClusterView view = Cluster.of(invocation).observe();
            NodeReport leader = view.leader();
            if (leader != null) {
                throw CliException.refused("node " + leader.id() + " leads a quorum, so there is nothing to recover")
                        .advise("To replace a lost member: quorate member replace");
            }
            if (nodes.isEmpty()) {
                return rankRunning(view);
            }
        }
        try (Reading reading = new Reading(invocation.console());
                Progress progress = invocation.console().progress("recovering", 0)) {
            return Rebuilding.explainingFailures(
                    () -> recover(invocation, DirectoryArgument.parse(nodes), reading, progress));
        }
    }

    private Result recover(Invocation invocation, List<DirectoryArgument> arguments, Reading reading, Progress progress)
            throws IOException, InterruptedException {
        boolean resumed = false;
        List<NodeDirectory> directories = new ArrayList<>();
        for (DirectoryArgument argument : arguments) {
            resumed |= Rebuilding.prepare(invocation, argument.layout()) == Purpose.RECOVER;
            argument.warnIfIdChanges(reading);
            directories.add(argument.node());
        }
        refuseIfLogsMayBeElsewhere(arguments, reading.disk());
        Ranking ranking = new Ranking(reading.disk(), directories);
        ranking.caveats().forEach(reading::warn);
        Optional.ofNullable(ranking.digestAlarm()).ifPresent(reading::warn);
        Survivor best = ranking.survivors().get(0);
        DataTree tree = ranking.tree();
        List<Rank> ranks = new ArrayList<>();
        List<NodeDirectory> seeded = new ArrayList<>();
        // Best first: if this run is cut short, the next one tells by the best one's files what this one chose.
        for (Survivor survivor : ranking.survivors()) {
            String alarm = survivor.equals(best) ? ranking.digestAlarm() : null;
            ranks.add(compare(best, survivor, alarm, reading));
            seeded.add(arguments
                    .get(directories.indexOf(survivor.node()))
                    .nodeFor(best.node().settings()));
        }
        Path archive = archiveFile == null ? null : archiveFile.toAbsolutePath().normalize();
        boolean archived = archive != null && Backup.alreadyHolds(archive, tree, progress);
        if (archive != null && !archived) {
            Backup.destination(archive);
        }
        Seeding seeding = new Seeding(
                reading.disk(),
                tree,
                seeded,
                new Seeding.Circumstances(ranking.epoch(), null, System.currentTimeMillis(), resumed));
        String lost = mayBeLost(Zxid.hex(tree.lastZxid()));
        Recovery plan = new Recovery(
                false,
                ranks,
                lost,
                SeedPlan.of(tree, seeding.id(), seeded),
                archive == null ? null : archive.toString());
        if (!invocation.confirm(plan, "Are the other voters lost for good, and is that loss accepted?")) {
            return plan;
        }
        try (Closeable claim =
                Rebuilding.claim(seeded.stream().map(NodeDirectory::layout).toList())) {
            if (!ranking.isCurrent()) {
                throw CliException.refused("the files have changed since the plan was made. Nothing was changed.");
            }
            if (archive != null && !archived) {
                Path named =
                        arguments.get(directories.indexOf(best.node())).source().path();
                FilesOrigin origin =
                        new FilesOrigin(new Source(named, best.files().layout(), null, null), tree);
                new Backup(origin, invocation.console(), progress)
                        .write(archive, Backup.DEFAULT_SNAPSHOTS_BACK, ranking.epoch());
            }
            seeding.write(SetAside.Reason.RECOVER);
        }
        return new Recovery(true, ranks, lost, plan.plan, plan.archive);
    }

    /** Snapshots without their logs would pass for a survivor that is far behind. A recovery's own result has none. */
    private static void refuseIfLogsMayBeElsewhere(List<DirectoryArgument> arguments, Disk disk) throws IOException {
        boolean repeated = false;
        for (DirectoryArgument argument : arguments) {
            repeated |= argument.node().beforeSeeding(disk, SetAside.Reason.RECOVER) != null;
        }
        for (DirectoryArgument argument : arguments) {
            boolean joined =
                    Epochs.read(disk, argument.layout(), 0, problem -> {}).current() > 0;
            boolean hasHistory =
                    argument.source().snapshots().stream().anyMatch(snapshot -> joined || snapshot.zxid() > 0);
            if (hasHistory && !(repeated && argument.node().unusedSeed(disk) != null)) {
                argument.refuseIfLogsMayBeElsewhere();
            }
        }
    }

    private static Source sourceOf(Survivor survivor) {
        return new Source(survivor.node().layout().dataDir(), survivor.files().layout(), null, null);
    }

    private static Rank compare(Survivor best, Survivor other, @Nullable String alarm, Reading reading)
            throws IOException {
        Long dropped = null;
        if (other.usable() && !other.equals(best)) {
            LogComparison logs = LogComparison.of(
                    new LogComparison.Side(sourceOf(best), best.found()),
                    new LogComparison.Side(sourceOf(other), other.found()),
                    reading);
            if (logs.conflictZxid() != null) {
                throw CliException.refused(best.node().layout().dataDir() + " and "
                                + other.node().layout().dataDir() + " hold different transactions at "
                                + logs.conflictZxid()
                                + ", so they are not of one cluster, or one log was altered")
                        .advise(Rebuilding.CHOOSE_A_SURVIVOR);
            }
            dropped = logs.lastCommonZxid() == null ? null : logs.onlyInB();
        }
        return new Rank(
                other.node().layout().dataDir().toString(),
                other.epoch(),
                Zxid.hex(other.found().lastZxid()),
                dropped,
                other.trouble() == null ? alarm : other.trouble());
    }

    private static Recovery rankRunning(ClusterView view) {
        List<Rank> ranks = view.nodes().stream()
                .sorted(Comparator.comparingLong((NodeReport node) ->
                                node.view() == null ? -1 : node.view().currentEpoch())
                        .thenComparingLong(node -> node.view() == null
                                ? -1
                                : Long.decode(node.view().lastLoggedZxid()))
                        .reversed())
                .map(node -> new Rank(
                        "node " + node.id(),
                        node.view() == null ? null : node.view().currentEpoch(),
                        node.view() == null ? null : node.view().lastLoggedZxid(),
                        null,
                        node.problem()))
                .toList();
        String zxid = ranks.isEmpty() ? null : ranks.get(0).zxid;
        if (zxid == null) {
            throw CliException.failed("no running node tells how far its history goes")
                    .advise("Stop the survivors and give their files: quorate recover --dry-run DIR...");
        }
        return new Recovery(false, ranks, mayBeLost(zxid), null, null);
    }

    private static String mayBeLost(String zxid) {
        return "Any write after " + zxid + " that only the lost voters held is lost, even if it was acknowledged."
                + " All sessions end.";
    }
}
