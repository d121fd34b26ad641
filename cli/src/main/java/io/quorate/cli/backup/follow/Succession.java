package io.quorate.cli.backup.follow;

import io.quorate.cli.store.catalog.History;
import io.quorate.replica.RestoredId;
import io.quorate.storage.history.BreakException;
import io.quorate.wire.Zxid;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decides which node continues a store's history, or that none can and why. */
final class Succession {
    /** A node that has just been sent a snapshot lacks the log, and another that has it may be about to serve. */
    static final long GAP_PATIENCE_MILLIS = 3_000;

    /** Longer than a deposed leader goes on serving, under Apache's usual settings. */
    static final long BEHIND_PATIENCE_MILLIS = 30_000;

    /** What to do next. */
    sealed interface Move {}

    record Follow(int node, boolean mustMatch) implements Move {}

    /** Takes a base from the node, and starts a new history with it. */
    record Begin(int node, History.Origin origin, String why) implements Move {}

    record Wait(String why) implements Move {}

    record Refuse(String why) implements Move {}

    private Succession() {}

    /**
     * The move for a store that is of {@code cluster} and ends at {@code zxid}.
     *
     * @param nodes those that serve, the best first
     * @param breaks by name, those that were found not to continue from that zxid
     * @param waitedMillis for how long the move has been to wait
     */
    static Move next(
            @Nullable String cluster,
            long zxid,
            List<Upstream.Standing> nodes,
            Map<String, BreakException> breaks,
            long waitedMillis) {
        for (int index = 0; index < nodes.size(); index++) {
            if (wasRestored(nodes.get(index), cluster, zxid)) {
                return new Begin(
                        index,
                        History.Origin.RESTORED,
                        "it is now cluster " + nodes.get(index).cluster());
            }
        }
        int broken = -1;
        for (int index = 0; index < nodes.size(); index++) {
            Upstream.Standing node = nodes.get(index);
            if (!isBehind(node, zxid)) {
                if (!breaks.containsKey(node.name())) {
                    return new Follow(index, isStranger(node, cluster, zxid));
                }
                broken = broken < 0 ? index : broken;
            }
        }
        int best = Math.max(0, broken);
        Upstream.Standing node = nodes.get(best);
        if (broken >= 0 && node.standalone() && node.epoch() > Zxid.epoch(zxid)) {
            // A standalone server holds no elections, and its first write replaces the id that would show the restore.
            return new Begin(best, History.Origin.RESTORED, "it is now in epoch " + node.epoch());
        }
        if (isStranger(node, cluster, zxid)) {
            return new Refuse("it holds the history of cluster " + cluster + ", and " + node.name() + " is of cluster "
                    + node.cluster());
        }
        BreakException found = broken < 0 ? null : breaks.get(node.name());
        String why = node.name() + ": "
                + (found == null
                        ? "it is at " + Zxid.hex(node.committed()) + ", behind the store"
                        : found.getMessage());
        // A server that was wiped gets its id only with its first write. Until then an empty tree must not become the
        // newest point.
        boolean isBlank = Zxid.counter(node.committed()) == 0 && node.cluster() == null && found == null;
        if (isBlank || waitedMillis < (found == null ? BEHIND_PATIENCE_MILLIS : GAP_PATIENCE_MILLIS)) {
            return new Wait(why);
        }
        boolean isGap = found != null && found.kind() == BreakException.Kind.GAP;
        return new Begin(best, isGap ? History.Origin.GAP : History.Origin.RESTORED, why);
    }

    /** A restore gives an id that names an epoch above the old cluster's. A random id hardly ever names one so near. */
    private static boolean wasRestored(Upstream.Standing node, @Nullable String cluster, long zxid) {
        RestoredId id = node.cluster() == null ? null : RestoredId.of(UUID.fromString(node.cluster()));
        return id != null
                && !Objects.equals(node.cluster(), cluster)
                && id.epoch() > Zxid.epoch(zxid)
                && id.epoch() <= node.epoch();
    }

    /** A store may have caught a restored cluster under an id that its leader, or its first write alone, then replaces. */
    private static boolean isStranger(Upstream.Standing node, @Nullable String cluster, long zxid) {
        if (cluster == null || node.cluster() == null || cluster.equals(node.cluster())) {
            return false;
        }
        UUID stored = UUID.fromString(cluster);
        RestoredId restored = RestoredId.of(stored);
        if (restored != null && node.standalone()) {
            return node.epoch() != Math.max(restored.epoch(), Zxid.epoch(zxid));
        }
        return !RestoredId.mayJoin(stored, UUID.fromString(node.cluster()));
    }

    /** A zxid with counter 0 is no transaction, and not every node of that epoch shows it. */
    private static boolean isBehind(Upstream.Standing node, long zxid) {
        return Zxid.counter(zxid) == 0 ? node.epoch() < Zxid.epoch(zxid) : node.committed() < zxid;
    }
}
