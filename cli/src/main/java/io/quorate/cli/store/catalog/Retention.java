package io.quorate.cli.store.catalog;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** When a new base is due, and what a store can do without. */
public record Retention(long keepMillis) {
    private static final long MAX_BASE_AGE_MILLIS = Duration.ofHours(6).toMillis();
    private static final long MAX_MERGE_AGE_MILLIS = Duration.ofMinutes(5).toMillis();

    /** Less log than this replays in seconds, so a base would not shorten a restore. */
    private static final long MIN_LOG_BYTES = 1L << 30;

    /** History goes a base at a time, so this is also how much more than was asked for is kept. */
    public long baseIntervalMillis() {
        return Math.min(keepMillis / 4, MAX_BASE_AGE_MILLIS);
    }

    /** How long small objects collect before they are merged. */
    public long mergeIntervalMillis() {
        return Math.min(keepMillis / 4, MAX_MERGE_AGE_MILLIS);
    }

    /**
     * Whether to take a base now.
     *
     * @param logBytes those of the transactions since the newest base
     * @param baseBytes the size of that base, or 0 if it is not known
     */
    public boolean baseDue(Base newest, long baseBytes, long shippedZxid, long logBytes, long nowMillis) {
        // A base from the future must not hold back the next until the clock has caught up.
        return shippedZxid > newest.zxid()
                && (Math.abs(nowMillis - newest.millis()) >= baseIntervalMillis()
                        || logBytes >= Math.max(MIN_LOG_BYTES, 2 * baseBytes));
    }

    /**
     * The keys that no kept point needs. Time has passed only if this host's clock and the cluster's newest stamp both say
     * so. Thus neither a clock that leaps ahead nor a long outage empties the store.
     */
    public List<String> expired(Catalog catalog, long nowMillis) {
        long horizon = Math.min(nowMillis, newestStamp(catalog)) - keepMillis;
        Base floor = floor(catalog, horizon);
        List<String> expired = new ArrayList<>();
        if (floor == null) {
            return expired;
        }
        // Bases go first, so that a removal which is cut short leaves none that leads into a hole.
        Set<String> bases = new LinkedHashSet<>();
        for (Shelf shelf : catalog.shelves()) {
            int order = shelf.history().compareTo(floor.history());
            shelf.bases().stream()
                    .filter(base -> order < 0 || (order == 0 && base.zxid() < floor.zxid()))
                    .forEach(base -> bases.add(base.key()));
            // One that ends at the base stays, since a writer may need its fingerprint to resume.
            shelf.segments().stream()
                    .filter(segment -> order == 0 && segment.last() < floor.zxid())
                    .forEach(segment -> expired.add(segment.key()));
        }
        catalog.keys().headMap(floor.history()).values().forEach(expired::addAll);
        expired.removeAll(bases);
        expired.addAll(0, bases);
        // The journals are shipped whole after each base. One interval more allows for a node that was down then.
        catalog.clients().stream()
                .filter(notes -> notes.millis() < Math.min(floor.millis(), horizon) - baseIntervalMillis())
                .forEach(notes -> expired.add(notes.key()));
        return expired;
    }

    private static long newestStamp(Catalog catalog) {
        long stamp = 0;
        for (Shelf shelf : catalog.shelves()) {
            if (!shelf.segments().isEmpty()) {
                stamp = shelf.segments().get(shelf.segments().size() - 1).maxMillis();
            }
        }
        return stamp;
    }

    /** The newest base before which everything is old, as is something after it. Its own time is by another clock. */
    private static @Nullable Base floor(Catalog catalog, long horizon) {
        Base floor = null;
        for (Shelf shelf : catalog.shelves()) {
            long keptAfter = shelf.segments().stream()
                    .filter(segment -> segment.maxMillis() > horizon)
                    .mapToLong(Segment::after)
                    .min()
                    .orElse(Long.MAX_VALUE);
            long oldUpTo = shelf.segments().stream()
                    .filter(segment -> segment.minMillis() <= horizon)
                    .mapToLong(Segment::last)
                    .max()
                    .orElse(-1);
            for (Base base : shelf.bases()) {
                floor = base.zxid() <= keptAfter && base.zxid() < oldUpTo ? base : floor;
            }
            if (keptAfter != Long.MAX_VALUE) {
                return floor;
            }
        }
        return floor;
    }
}
