package io.quorate.cli.znode.copy;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.Options;
import io.quorate.cli.context.Setting;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import io.quorate.cli.znode.AclText;
import io.quorate.cli.znode.SystemTree;
import io.quorate.cli.znode.Typed;
import io.quorate.cli.znode.ZnodePaths;
import io.quorate.cli.znode.read.StatCommand;
import io.quorate.cli.znode.subtree.ReportedWalk;
import io.quorate.cli.znode.subtree.TreePlan;
import io.quorate.cli.znode.subtree.TreeWalker;
import io.quorate.cli.znode.subtree.Znode;
import java.io.IOException;
import java.util.Map;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "cp",
        description = "Copies a znode or, after asking, a subtree, with its ACLs and counters. Ephemerals are skipped.",
        footer = {
            "Examples:",
            "  quorate cp -r /app /app-before-release",
            "  quorate cp -r /app /app --to-context staging"
        })
final class CpCommand implements Command.Changing {
    @Parameters(index = "0", paramLabel = "ZNODE", description = "What to copy.")
    private String typedSource = "";

    @Parameters(index = "1", paramLabel = "NEW_ZNODE", description = "The path of the copy itself.")
    private String typedDestination = "";

    @Option(
            names = {"-r", "-R", "--recursive"},
            description = "Copy everything below it too.")
    private boolean recursive;

    @Option(names = "--to-server", paramLabel = "HOST:PORT", description = "Copy to another cluster.")
    private @Nullable String toServer;

    @Option(names = "--to-context", paramLabel = "NAME", description = "Copy to a saved context.")
    private @Nullable String toContext;

    @Mixin
    private WriteOptions options = new WriteOptions();

    private long ephemerals;

    /** The stat of the copy's top, if this command created it. */
    private @Nullable Stat newTop;

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException, KeeperException {
        options.check();
        invocation.expectBulk();
        String source = Typed.path(invocation, typedSource);
        String destination = Typed.path(invocation, typedDestination);
        Invocation other = destinationCluster(invocation);
        boolean overlap = ZnodePaths.within(source, destination) || ZnodePaths.within(destination, source);
        boolean sameName =
                other.target().connectString().equals(invocation.target().connectString());
        if (sameName && (recursive ? overlap : source.equals(destination))) {
            throw CliException.usage("cannot copy " + source + " to " + destination + ": they overlap");
        }
        SystemTree system = SystemTree.of(invocation);
        system.requireCopyable(source);
        StatCommand.existing(invocation, source);
        checkDestination(invocation, other, source, destination);

        Kinds kinds = new Kinds(invocation, source);
        int depth = recursive ? ReportedWalk.ANY_DEPTH : 0;
        TreeWriter writer = TreeWriter.plan(other, options, destination, sink -> {
            TreeWalker.walk(
                    invocation.client(),
                    source,
                    TreeWalker.Detail.DATA_AND_ACL,
                    depth,
                    TreeWalker.UNOBSERVED,
                    znode -> {
                        if (!system.notCopied(source, znode.path()) && !znode.ephemeral()) {
                            sink.accept(copyOf(kinds.complete(znode), source, destination));
                        }
                    });
        });
        TreePlan plan = new TreePlan(
                destination,
                writer.znodes(),
                "copy " + source + ", " + Text.count(writer.znodes(), "znode") + ", to " + destination + " on "
                        + other.target().displayName() + options.policy() + ", " + writer.describe()
                        + options.doubts(kinds));
        if (recursive
                ? !invocation.confirm(plan, "Copy?")
                : invocation.options().dryRun()) {
            return plan;
        }
        ZooKeeper target = other.client();
        boolean mayMeetItself = !sameName && !Lookups.exists(target, destination);
        try (ReportedWalk reported = ReportedWalk.withoutProgress(invocation)) {
            Subtree subtree = sink -> reported.walk(source, TreeWalker.Detail.DATA_AND_ACL, depth, znode -> {
                requireNotTheCopy(znode);
                if (znode.ephemeral()) {
                    ephemerals += system.notCopied(source, znode.path()) ? 0 : 1;
                } else if (!system.notCopied(source, znode.path())) {
                    sink.accept(copyOf(kinds.complete(znode), source, destination));
                    if (znode.depth() == 0 && mayMeetItself) {
                        sink.flush();
                        newTop = statOf(target, destination);
                    }
                }
            });
            Written written = writer.copy(subtree);
            return options.outcome(destination, written, ephemerals, reported.problems(), options.doubts(kinds));
        }
    }

    private void checkDestination(Invocation invocation, Invocation other, String source, String destination)
            throws IOException, InterruptedException, KeeperException {
        options.checkDestination(other, destination);
        if (recursive && destination.equals(ZnodePaths.ROOT)) {
            for (String name : invocation.client().getChildren(source, false)) {
                if (!SystemTree.of(invocation).notCopied(source, ZnodePaths.child(source, name))) {
                    options.checkDestination(other, ZnodePaths.child(destination, name));
                }
            }
        }
    }

    private CopiedZnode copyOf(CopiedZnode znode, String source, String destination) {
        if (!options.replacesAcl() && AclText.masked(znode.acl())) {
            throw CliException.failed("cannot copy " + znode.path() + ": its ACL's password hashes are hidden")
                    .advise("Authenticate with the admin permission, or give --acl.");
        }
        return znode.at(ZnodePaths.move(znode.path(), source, destination));
    }

    private void requireNotTheCopy(Znode znode) {
        Stat stat = znode.stat();
        if (newTop != null && stat.getCzxid() == newTop.getCzxid() && stat.getCtime() == newTop.getCtime()) {
            throw CliException.failed(
                    "stopped at " + znode.path() + ", which is the copy itself under another address");
        }
    }

    private static @Nullable Stat statOf(ZooKeeper client, String path) throws InterruptedException, KeeperException {
        Lookups.sync(client);
        try {
            return client.exists(path, false);
        } catch (KeeperException.NoAuthException hidden) {
            return null;
        }
    }

    private Invocation destinationCluster(Invocation invocation) {
        if (toServer == null && toContext == null) {
            return invocation;
        }
        Map<Setting, String> settings = toServer == null ? Map.of() : Map.of(Setting.SERVER, toServer);
        return invocation.withOptions(new Options(toContext, settings, false, false, false, false));
    }
}
