package io.quorate.primary;

import io.quorate.tree.DataTree;
import io.quorate.tree.Quota;
import io.quorate.tree.QuotaText;
import io.quorate.tree.SealedZnode;
import io.quorate.txn.Slice;
import io.quorate.txn.ZnodePath;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Enforces hard quotas and reports soft ones. Usage is what has been applied, so a burst can overshoot. */
final class QuotaRules {
    private static final Logger LOG = LoggerFactory.getLogger(QuotaRules.class);
    private static final int WARNING_INTERVAL_MILLIS = 60_000;
    private static final int MAX_TEXT_BYTES = 256;

    private final DataTree tree;
    private final boolean enforced;
    private final Draft draft;
    private long quietUntilMillis = Long.MIN_VALUE;

    QuotaRules(DataTree tree, boolean enforced, Draft draft) {
        this.tree = tree;
        this.enforced = enforced;
        this.draft = draft;
    }

    /** Apache takes such a node for a quota on no path at all, and stops when it applies its creation or deletion. */
    static boolean isMisplacedLimit(ZnodePath path) {
        return path.endsWith(Quota.LIMITS_SUFFIX)
                && path.startsWith(ZnodePath.SYSTEM)
                && path.parent().length() <= ZnodePath.QUOTA.length();
    }

    /** A quota's text is parsed for every write below it. A real one has under a hundred bytes. */
    static boolean isOverlongText(ZnodePath path, Slice data) {
        return data.length() > MAX_TEXT_BYTES
                && path.isBelow(ZnodePath.QUOTA)
                && (path.endsWith(Quota.LIMITS_SUFFIX) || path.endsWith(Quota.STATS_SUFFIX));
    }

    /** Apache stops when it next updates a stats node that it cannot parse. */
    static boolean isUnreadableUsage(ZnodePath path, Slice data) {
        return path.isBelow(ZnodePath.QUOTA) && path.endsWith(Quota.STATS_SUFFIX) && QuotaText.parse(data) == null;
    }

    boolean allows(ZnodePath path, int addedNodes, int addedBytes) {
        Quota quota = enforced ? tree.quotaCovering(path) : null;
        // Any client may set a quota on /zookeeper, which must not stop the server from keeping its own state there.
        if (quota == null || SealedZnode.include(path)) {
            return true;
        }
        QuotaText limits = quota.limits();
        QuotaText usage = quota.usage();
        return allows(quota, "znodes", usage.count(), addedNodes, limits.count(), limits.countHardLimit())
                && allows(quota, "bytes", usage.bytes(), addedBytes, limits.bytes(), limits.byteHardLimit());
    }

    private boolean allows(Quota quota, String unit, long used, int added, long softLimit, long hardLimit) {
        boolean hard = hardLimit >= 0;
        long limit = hard ? hardLimit : softLimit;
        if (added == 0 || limit < 0 || used + added <= limit) {
            return true;
        }
        if (draft.nowMillis() >= quietUntilMillis) {
            quietUntilMillis = draft.nowMillis() + WARNING_INTERVAL_MILLIS;
            LOG.warn(
                    "Quota exceeded on {}: {} {} against a {} limit of {}",
                    quota.top(),
                    used + added,
                    unit,
                    hard ? "hard" : "soft",
                    limit);
        }
        return !hard;
    }
}
