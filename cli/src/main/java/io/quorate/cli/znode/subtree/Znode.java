package io.quorate.cli.znode.subtree;

import java.util.List;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * A znode met on a walk. Data and ACL are there only if the walk asked for them.
 *
 * @param depth 0 for the walk's root
 * @param last whether it was the last child listed by its parent
 * @param storedOwner what marks a container or a TTL node, and otherwise 0. It comes with the ACL, if the server tells
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record Znode(
        String path,
        int depth,
        boolean last,
        Stat stat,
        byte @Nullable [] data,
        List<ACL> acl,
        @Nullable Long storedOwner) {
    public boolean ephemeral() {
        return stat.getEphemeralOwner() != 0;
    }
}
