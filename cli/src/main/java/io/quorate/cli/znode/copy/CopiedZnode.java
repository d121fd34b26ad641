package io.quorate.cli.znode.copy;

import io.quorate.cli.output.CliException;
import io.quorate.txn.NodeKind;
import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.data.ACL;
import org.jspecify.annotations.Nullable;

/**
 * What a copy keeps of a znode.
 *
 * @param acl empty if it is not known
 * @param ttlMillis 0 unless the kind is TTL
 * @param counter the number that its next sequential child gets, or {@link #UNKNOWN}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record CopiedZnode(
        String path, byte @Nullable [] data, List<ACL> acl, NodeKind kind, long ttlMillis, int counter) {
    public static final int UNKNOWN = -1;

    /** The counter behind a stat. A client's cversion counts creations and deletions, and may have overflowed. */
    public static int counterOf(int cversion, int children) {
        return (cversion + children) >>> 1;
    }

    boolean ephemeral() {
        return kind == NodeKind.EPHEMERAL;
    }

    CopiedZnode at(String newPath) {
        return new CopiedZnode(newPath, data, acl, kind, ttlMillis, counter);
    }

    Op creation() {
        return kind == NodeKind.TTL
                ? Op.create(path, data, acl, CreateMode.PERSISTENT_WITH_TTL, ttlMillis)
                : Op.create(path, data, acl, kind == NodeKind.CONTAINER ? CreateMode.CONTAINER : CreateMode.PERSISTENT);
    }

    CliException kindRefused() {
        return CliException.refused(path + " is a " + (kind == NodeKind.TTL ? "TTL node" : "container")
                        + ", and the cluster takes none. Nothing was changed.")
                .advise("Set extendedTypesEnabled=true on its nodes, or add --persistent.");
    }

    int dataLength() {
        return data == null ? 0 : data.length;
    }
}
