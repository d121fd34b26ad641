package io.quorate.tree;

import io.quorate.txn.ZnodePath;

/** The limits on the subtree at {@code top}, and what it uses of them. */
public record Quota(ZnodePath top, QuotaText limits, QuotaText usage) {
    public static final ZnodePath LIMITS_SUFFIX = ZnodePath.of("/zookeeper_limits");
    public static final ZnodePath STATS_SUFFIX = ZnodePath.of("/zookeeper_stats");
}
