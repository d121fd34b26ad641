package io.quorate.cli.znode.write;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.context.Durations;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Result;
import io.quorate.cli.znode.AclText;
import io.quorate.cli.znode.Typed;
import io.quorate.cli.znode.ZnodePaths;
import java.io.IOException;
import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.EphemeralType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "create",
        description = "Creates a znode.",
        footer = {
            "Examples:",
            "  quorate create -p /app/config/mode active",
            "  quorate create --sequential /queue/job-"
        })
final class CreateCommand implements Command.Changing {
    private static final long NO_TTL = -1;

    @Parameters(index = "0", paramLabel = "ZNODE", description = "The new znode.")
    private String typed = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "DATA", description = "Its data, stored as UTF-8.")
    private @Nullable String argument;

    @Parameters(index = "2", arity = "0..1", paramLabel = "ACL", description = "The same as --acl.")
    private @Nullable String aclArgument;

    @Option(names = "--acl", paramLabel = "ACL", description = "Its ACL (default: world:anyone:cdrwa).")
    private @Nullable String aclOption;

    @Mixin
    private DataOptions source = new DataOptions();

    @Option(
            names = {"-p", "--parents"},
            description = "Create missing parents too, persistent and with the same ACL.")
    private boolean parents;

    @Option(
            names = {"-e", "--ephemeral"},
            description = "It lasts until the shell ends.")
    private boolean ephemeral;

    @Option(names = "--sequential", description = "Append a counter to the name.")
    private boolean sequential;

    @Option(
            names = {"-c", "--container"},
            description = "It is removed after its last child.")
    private boolean container;

    @Option(
            names = {"-t", "--ttl"},
            paramLabel = "TIME",
            description = "It is removed once unchanged and childless for this long. A bare number is milliseconds.")
    private @Nullable String ttl;

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException, KeeperException {
        // A sequential znode may be named by its counter alone, as in /queue/.
        boolean unnamed = sequential && typed.endsWith("/");
        String resolved = Typed.path(invocation, typed);
        String path = unnamed ? ZnodePaths.child(resolved, "") : resolved;
        CreateMode mode = mode();
        long ttlMillis = ttlMillis();
        List<ACL> acl = acl();
        byte[] data = source.read(invocation, argument);
        ZooKeeper client = invocation.client();
        if (invocation.options().dryRun()) {
            return plan(invocation, path);
        }
        if (parents) {
            Parents.create(client, path, acl);
        }
        try {
            String created = client.create(path, data, acl, mode, new Stat(), ttlMillis);
            return Change.made(created, "Created " + created, null);
        } catch (KeeperException.NoNodeException e) {
            throw missingParent(path);
        } catch (KeeperException.ConnectionLossException e) {
            throw DataOptions.explainLoss(e, data);
        }
    }

    private Result plan(Invocation invocation, String path) throws IOException, InterruptedException, KeeperException {
        if (!sequential && invocation.client().exists(path, false) != null) {
            throw new KeeperException.NodeExistsException(path);
        }
        if (!parents && invocation.client().exists(ZnodePaths.parent(path), false) == null) {
            throw missingParent(path);
        }
        return Change.planned(path, "create " + path);
    }

    private static CliException missingParent(String path) {
        return CliException.failed("cannot create " + path + ": " + ZnodePaths.parent(path) + " does not exist")
                .advise("Add -p to create the parents too.");
    }

    private List<ACL> acl() {
        if (aclArgument != null && aclOption != null) {
            throw CliException.usage("give the ACL as an argument or with --acl, not both");
        }
        String text = aclOption != null ? aclOption : aclArgument;
        return text == null ? ZooDefs.Ids.OPEN_ACL_UNSAFE : AclText.parse(text);
    }

    private CreateMode mode() {
        if ((container && (ephemeral || sequential || ttl != null)) || (ephemeral && ttl != null)) {
            throw CliException.usage(
                    "--ephemeral, --container and --ttl exclude each other, and a container cannot be sequential");
        }
        if (container) {
            return CreateMode.CONTAINER;
        }
        if (ttl != null) {
            return sequential ? CreateMode.PERSISTENT_SEQUENTIAL_WITH_TTL : CreateMode.PERSISTENT_WITH_TTL;
        }
        if (ephemeral) {
            return sequential ? CreateMode.EPHEMERAL_SEQUENTIAL : CreateMode.EPHEMERAL;
        }
        return sequential ? CreateMode.PERSISTENT_SEQUENTIAL : CreateMode.PERSISTENT;
    }

    private long ttlMillis() {
        if (ttl == null) {
            return NO_TTL;
        }
        long millis = ttl.matches("[0-9]{1,18}")
                ? Long.parseLong(ttl)
                : Durations.parse(ttl).toMillis();
        if (millis < 1 || millis > EphemeralType.TTL.maxValue()) {
            throw CliException.usage("--ttl must be between a millisecond and 34 years");
        }
        return millis;
    }
}
