package io.quorate.cli.undelete;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.inspect.source.Point;
import io.quorate.cli.inspect.source.SessionClients;
import io.quorate.cli.inspect.source.SourceOptions;
import io.quorate.cli.inspect.source.Sources;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import io.quorate.cli.store.StoreOptions;
import io.quorate.cli.znode.SystemTree;
import io.quorate.cli.znode.Typed;
import io.quorate.cli.znode.ZnodePaths;
import io.quorate.cli.znode.copy.Lookups;
import io.quorate.cli.znode.copy.Subtree;
import io.quorate.cli.znode.copy.TreeWriter;
import io.quorate.cli.znode.copy.WriteOptions;
import io.quorate.storage.history.StopPoint;
import io.quorate.tree.Znode;
import io.quorate.txn.Graft;
import io.quorate.txn.NodeKind;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "undelete",
        description = "Brings a subtree back as it was just before its deletion began, after showing who deleted it.",
        footer = {
            "Examples:",
            "  quorate undelete /app --dry-run",
            "  quorate undelete /app --from zookeeper-2025-03-01.tar.gz",
            "  quorate undelete /app/config --at '10m ago' --overwrite"
        })
final class UndeleteCommand implements Command.Changing {
    private static final String OLDER = "Give a backup with --from, or a point with --at.";

    @Parameters(paramLabel = "ZNODE", description = "The top of the subtree.")
    private String typed = "";

    @Option(names = "--at", paramLabel = "ZXID|TIME", description = "As it was then instead. " + Point.HELP)
    private @Nullable String at;

    @Option(
            names = "--from",
            paramLabel = "PATH",
            description = "Read the past from an archive, a store or a data directory, and not from the nodes' logs.")
    private @Nullable String from;

    @Option(names = "--log-dir", paramLabel = "DIR", description = SourceOptions.LOG_DIR_HELP)
    private @Nullable Path logDir;

    @Mixin
    private Sources sources = new Sources();

    @Mixin
    private WriteOptions options = new WriteOptions();

    private String path = "";
    private String chroot = "";

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException, KeeperException {
        options.check();
        StopPoint point = Point.parse(at);
        path = Typed.path(invocation, typed);
        chroot = invocation.target().chroot().isEmpty()
                ? ZnodePaths.ROOT
                : invocation.target().chroot();
        if (from != null) {
            sources.refuseUnused(from, logDir);
        }
        if (SystemTree.of(invocation).holds(path)) {
            throw CliException.refused(path + " belongs to the server. Nothing was changed.");
        }
        invocation.expectBulk();
        Lookups.sync(invocation.client());
        Subtree subtree;
        TreeWriter writer;
        Report plan;
        try (History history = open(invocation)) {
            PastSubtree given = point == null ? null : load(history, point);
            Findings findings =
                    history.search(PastSubtree.stored(chroot, path), given == null ? History.NO_FLOOR : given.zxid());
            PastSubtree past = given == null ? choose(invocation, history, findings) : given;
            requireTop(past, history);
            Census census = Census.of(past, invocation.client());
            subtree = past.below(census.parents);
            String first = census.parents.isEmpty() ? path : census.parents.get(0);
            writer = TreeWriter.plan(invocation, options, first, subtree);
            plan = report(invocation, history, findings, past.zxid(), census, writer);
        }
        if (!invocation.confirm(plan, "Undelete?")) {
            return plan;
        }
        return plan.done(writer.write(
                subtree,
                path,
                options.overwrites() ? Graft.IfPresent.REPLACE_DATA_AND_ACL : Graft.IfPresent.KEEP,
                "To finish, run it again. The point was --at " + plan.zxid()));
    }

    private History open(Invocation invocation) throws IOException, InterruptedException {
        if (from == null) {
            return LiveHistory.of(invocation);
        }
        return StoreOptions.isStore(from)
                ? new StoreHistory(invocation, sources, from)
                : FileHistory.open(invocation, sources, from, logDir);
    }

    private PastSubtree load(History history, StopPoint point) throws IOException, InterruptedException {
        try {
            return new PastSubtree(history.treeAt(point, PastSubtree.stored(chroot, path)), chroot, path);
        } catch (OutOfMemoryError e) {
            throw CliException.failed("the past of " + path + " does not fit in this command's heap of "
                            + Text.bytes(Runtime.getRuntime().maxMemory()) + ". Nothing was changed.")
                    .advise("Allow more, as in QUORATE_JAVA_OPTS=-Xmx4g, or bring it back a part at a time with --at.");
        }
    }

    private PastSubtree choose(Invocation invocation, History history, Findings findings)
            throws IOException, InterruptedException, KeeperException {
        PastSubtree last = from == null || findings.endsDeleted() ? null : lastState(invocation, history, findings);
        if (last != null) {
            return last;
        }
        Deletion deletion = findings.deletion();
        if (deletion == null) {
            throw CliException.failed("no deletion in " + path + " was found in " + history.name() + reach(findings)
                            + ", unless of ephemerals, which cannot return")
                    .advise(OLDER);
        }
        PastSubtree past = load(history, StopPoint.zxid(deletion.beforeZxid()));
        if (!deletion.beginningSeen() && past.showsDeleteBefore(findings.firstZxid())) {
            throw CliException.refused("the deletion of " + path + " may have begun before what is kept in "
                            + history.name() + reach(findings) + ". Nothing was changed.")
                    .advise("Give an older backup with --from. To bring back what was left by then: --at "
                            + Zxid.hex(deletion.beforeZxid()));
        }
        return past;
    }

    /** A backup may be older than the deletion. Null if it seems to hold the deletion instead. */
    private @Nullable PastSubtree lastState(Invocation invocation, History history, Findings findings)
            throws IOException, InterruptedException, KeeperException {
        PastSubtree last = load(history, StopPoint.END);
        if (last.find(path) == null) {
            return null;
        }
        Census census = Census.of(last, invocation.client());
        return findings.prefersTheEnd(census.missing + census.recreated) ? last : null;
    }

    private static String reach(Findings findings) {
        return findings.firstZxid() == 0
                ? ""
                : ", from " + Instant.ofEpochMilli(findings.firstMillis()) + " (" + Zxid.hex(findings.firstZxid())
                        + ") on";
    }

    private void requireTop(PastSubtree past, History history) {
        Znode top = past.find(path);
        if (top == null) {
            throw CliException.failed(
                    "there was no znode " + path + " at " + Zxid.hex(past.zxid()) + " in " + history.name());
        }
        if (top.kind() == NodeKind.EPHEMERAL) {
            throw CliException.failed(path + " was ephemeral, and only a session can create one again");
        }
    }

    private Report report(
            Invocation invocation, History history, Findings findings, long zxid, Census census, TreeWriter writer)
            throws IOException {
        List<Deletion> known = Stream.concat(Stream.ofNullable(findings.deletion()), findings.others().stream())
                .toList();
        Deletion undone = known.stream()
                .filter(deletion -> deletion.beforeZxid() == zxid)
                .findFirst()
                .or(() -> known.stream()
                        .filter(deletion -> deletion.lastZxid() > zxid)
                        .findFirst())
                .orElse(null);
        SessionClients clients =
                history.clients(known.stream().map(Deletion::session).collect(Collectors.toSet()));
        List<Report.Deleted> others = known.stream()
                .filter(other -> !other.equals(undone))
                .map(other -> Report.Deleted.of(other, clients))
                .toList();
        return new Report(
                path,
                invocation.target().displayName(),
                history.name(),
                Zxid.hex(zxid),
                undone == null ? null : Report.Deleted.of(undone, clients),
                others,
                census.missing,
                census.missingBytes,
                census.examples,
                census.present,
                options.overwrites(),
                census.missingParents,
                census.ephemerals,
                writer.describe(),
                null);
    }
}
