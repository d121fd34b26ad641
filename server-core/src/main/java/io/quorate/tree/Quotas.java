package io.quorate.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.quorate.txn.Slice;
import io.quorate.txn.ZnodePath;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps each quota's stats node current. The nodes below /zookeeper/quota are themselves the index of quotas. */
final class Quotas {
    private final Znodes znodes;
    private final Hierarchy hierarchy;

    /** Spares all other work while there is no quota. */
    private boolean any;

    Quotas(Znodes znodes) {
        this.znodes = znodes;
        this.hierarchy = znodes.hierarchy();
        List<ZnodePath> tops = new ArrayList<>();
        for (TreeWalk walk = znodes.walk(ZnodePath.QUOTA, TreeWalk.Order.ANY); walk.next(); ) {
            if (walk.path().endsWith(Quota.LIMITS_SUFFIX)) {
                tops.add(topOf(walk.path()).copy());
            }
        }
        tops.forEach(this::recount);
        noticeQuotaNodes();
    }

    /** The nearest quota that encloses {@code path}, if it has a stats node. */
    @Nullable
    Quota covering(ZnodePath path) {
        ZnodePath top = nearestTop(path);
        if (top == null) {
            return null;
        }
        Object limits = hierarchy.find(nodeOf(top, Quota.LIMITS_SUFFIX));
        Object stats = hierarchy.find(nodeOf(top, Quota.STATS_SUFFIX));
        return limits == null || stats == null ? null : new Quota(top, read(limits), read(stats));
    }

    void created(ZnodePath path, int dataLength) {
        if (path.isBelow(ZnodePath.QUOTA)) {
            any = true;
            if (path.endsWith(Quota.STATS_SUFFIX)) {
                recount(topOf(path));
            }
        }
        charge(path, 1, dataLength);
    }

    void deleted(ZnodePath path, int dataLength) {
        if (path.isBelow(ZnodePath.QUOTA)) {
            noticeQuotaNodes();
        }
        charge(path, -1, -dataLength);
    }

    void charge(ZnodePath path, int count, int bytes) {
        ZnodePath top = count == 0 && bytes == 0 ? null : nearestTop(path);
        if (top == null) {
            return;
        }
        ZnodePath statsPath = nodeOf(top, Quota.STATS_SUFFIX);
        Object stats = hierarchy.find(statsPath);
        if (stats != null) {
            QuotaText usage = read(stats);
            write(statsPath, stats, usage.count() + count, usage.bytes() + bytes);
        }
    }

    private void noticeQuotaNodes() {
        any = hierarchy.find(ZnodePath.QUOTA) instanceof Branch branch && branch.size() > 0;
    }

    private @Nullable ZnodePath nearestTop(ZnodePath path) {
        if (!any) {
            return null;
        }
        ZnodePath limits = Quota.LIMITS_SUFFIX;
        ZnodePath top = null;
        Object mirror = hierarchy.find(ZnodePath.QUOTA);
        for (int at = path.offset(); at < path.end() && mirror != null; ) {
            int end = path.segmentEnd(at + 1);
            mirror = hierarchy.child(mirror, path.array(), at + 1, end);
            if (mirror != null && hierarchy.child(mirror, limits.array(), limits.nameOffset(), limits.end()) != null) {
                top = new ZnodePath(path.array(), path.offset(), end - path.offset());
            }
            at = end;
        }
        return top;
    }

    private void recount(ZnodePath top) {
        ZnodePath statsPath = nodeOf(top, Quota.STATS_SUFFIX);
        Object stats = hierarchy.find(statsPath);
        if (stats == null) {
            return;
        }
        long count = 0;
        long bytes = 0;
        for (TreeWalk walk = znodes.walk(top, TreeWalk.Order.ANY); walk.next(); count++) {
            bytes += Packed.dataLength(walk.packed());
        }
        write(statsPath, stats, count, bytes);
    }

    private void write(ZnodePath statsPath, Object stats, long count, long bytes) {
        byte[] node = Branch.packed(stats);
        Slice text = Slice.of(new QuotaText(count, bytes, -1, -1).format().getBytes(UTF_8));
        znodes.setData(statsPath, stats, text, Packed.mzxid(node), Packed.mtime(node), Packed.version(node));
    }

    private static QuotaText read(Object found) {
        return requireNonNullElse(QuotaText.parse(Packed.data(Branch.packed(found))), QuotaText.UNSET);
    }

    private static ZnodePath nodeOf(ZnodePath top, ZnodePath suffix) {
        return ZnodePath.QUOTA.concat(top).concat(suffix);
    }

    /** The subtree that a limits node or stats node is about. */
    private static ZnodePath topOf(ZnodePath quotaNode) {
        int skipped = ZnodePath.QUOTA.length();
        return new ZnodePath(
                quotaNode.array(),
                quotaNode.offset() + skipped,
                quotaNode.parent().length() - skipped);
    }
}
