package io.quorate.cli.znode;

import io.quorate.cli.Invocation;
import io.quorate.cli.output.CliException;
import io.quorate.tree.SealedZnode;
import io.quorate.txn.ZnodePath;
import java.io.IOException;

/** The server's own subtree, with its configuration, quotas and the operations lock. A chroot puts it out of sight. */
public record SystemTree(boolean visible) {
    public static SystemTree of(Invocation invocation) throws IOException {
        return new SystemTree(invocation.target().chroot().length() <= 1);
    }

    public boolean holds(String path) {
        return visible && ZnodePaths.within("/zookeeper", path);
    }

    /** The limits and the key of the session passwords. No copy of them works, and an Apache node may show the key. */
    private boolean seals(String path) {
        return visible && SealedZnode.include(ZnodePath.of(path));
    }

    /** Work on the whole tree leaves it out; only work that names it takes it in. */
    public boolean leftOut(String root, String path) {
        return root.equals(ZnodePaths.ROOT) && holds(path);
    }

    /** The same for cp and export. */
    public boolean notCopied(String root, String path) {
        return leftOut(root, path) || seals(path);
    }

    public void requireCopyable(String path) {
        if (seals(path)) {
            throw CliException.refused(path + " is sealed by the server, and only a backup holds it.");
        }
    }
}
