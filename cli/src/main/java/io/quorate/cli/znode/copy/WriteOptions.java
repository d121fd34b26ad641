package io.quorate.cli.znode.copy;

import io.quorate.cli.Invocation;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import io.quorate.cli.znode.AclText;
import io.quorate.cli.znode.SystemTree;
import io.quorate.cli.znode.ZnodePaths;
import io.quorate.cli.znode.subtree.TreeOutcome;
import io.quorate.txn.NodeKind;
import java.io.IOException;
import java.util.List;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a copy treats what is already there, and what it leaves behind. */
public final class WriteOptions {
    @Option(names = "--overwrite", description = "Replace the data of znodes that exist.")
    private boolean overwrite;

    @Option(names = "--keep-existing", description = "Leave znodes that exist as they are, and add the others.")
    private boolean keepExisting;

    @Option(names = "--acl", paramLabel = "ACL", description = "Give new znodes this ACL instead of their own.")
    private @Nullable String aclText;

    @Option(names = "--no-counters", description = "Do not carry over the counters of sequential names.")
    private boolean noCounters;

    @Option(names = "--persistent", description = "Make containers and TTL nodes persistent.")
    private boolean persistent;

    private List<ACL> replacement = List.of();

    public void check() {
        if (overwrite && keepExisting) {
            throw CliException.usage("choose one of --overwrite and --keep-existing");
        }
        replacement = aclText == null ? List.of() : AclText.parse(aclText);
    }

    boolean replacesAcl() {
        return aclText != null;
    }

    /** Only a session has the identities that {@code auth} stands for. */
    boolean needsSession() {
        return replacement.stream().anyMatch(entry -> entry.getId().getScheme().equals("auth"));
    }

    public boolean overwrites() {
        return overwrite;
    }

    CopiedZnode adjust(CopiedZnode znode) {
        return new CopiedZnode(
                znode.path(),
                znode.data(),
                replacesAcl() ? replacement : znode.acl().isEmpty() ? ZooDefs.Ids.OPEN_ACL_UNSAFE : znode.acl(),
                persistent ? NodeKind.PERSISTENT : znode.kind(),
                persistent ? 0 : znode.ttlMillis(),
                noCounters ? 0 : znode.counter());
    }

    /** Refuses to merge into a subtree that exists unless told how, and ever to write in the server's own. */
    void checkDestination(Invocation invocation, String path)
            throws IOException, KeeperException, InterruptedException {
        if (SystemTree.of(invocation).holds(path)) {
            throw CliException.refused(path + " belongs to the server. Nothing was changed.");
        }
        if (!overwrite && !keepExisting && !path.equals(ZnodePaths.ROOT) && Lookups.exists(invocation.client(), path)) {
            throw CliException.refused(path + " already exists. Nothing was changed.")
                    .advise("Add --overwrite or --keep-existing to merge into it.");
        }
    }

    String policy() {
        return overwrite ? ", replacing the data of any that exist" : keepExisting ? ", keeping any that exist" : "";
    }

    String doubts(Kinds kinds) {
        return persistent ? "" : kinds.takeDoubts();
    }

    TreeOutcome outcome(String path, Written written, long ephemerals, long problems, String doubts) {
        String message = "Created " + Text.count(written.created(), "znode")
                + (written.existing() == 0
                        ? ""
                        : (overwrite ? "; overwrote " : "; kept ") + Text.number(written.existing()))
                + (ephemerals == 0 ? "" : "; skipped " + Text.count(ephemerals, "ephemeral")) + doubts;
        long replaced = overwrite ? written.existing() : 0;
        return new TreeOutcome(
                path, written.created() + replaced, ephemerals + written.existing() - replaced, problems, message);
    }
}
