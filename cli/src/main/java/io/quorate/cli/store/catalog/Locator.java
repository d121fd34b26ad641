package io.quorate.cli.store.catalog;

import io.quorate.storage.history.StopPoint;
import io.quorate.storage.history.TimeSearch;
import io.quorate.txn.Txn;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Finds a point among a store's histories. */
public record Locator(List<Shelf> shelves) {
    /** A point that can be restored: the state at {@code zxid}, by way of {@code base}. */
    public record Spot(Shelf shelf, Base base, long zxid) {}

    /** Reads a segment, which is needed only where its name does not settle on which side of a time it lies. */
    public interface Stamps {
        void read(Segment segment, Consumer<Txn> sink) throws IOException;
    }

    /** Fails if the point is not held, or may mean more than one state. */
    public Spot find(StopPoint point, Stamps stamps) throws IOException {
        if (point.equals(StopPoint.END)) {
            Shelf newest = shelves.get(shelves.size() - 1);
            return in(List.of(newest), newest.end());
        }
        return point.isTime() ? atTime(point, stamps) : in(shelves, point.value());
    }

    private Spot in(List<Shelf> candidates, long zxid) throws IOException {
        Spot found = null;
        boolean restored = false;
        for (Shelf shelf : candidates) {
            restored |= found != null && shelf.history().origin() == History.Origin.RESTORED;
            Base base = shelf.baseFor(zxid);
            if (base != null && found != null && restored) {
                throw new IOException(
                        Zxid.hex(zxid) + " is ambiguous, because the cluster was put back and used it again."
                                + " Add /" + found.shelf.history().folder() + " or /"
                                + shelf.history().folder()
                                + " to the name of the store");
            }
            found = base == null ? found : new Spot(shelf, base, zxid);
        }
        if (found == null) {
            throw new IOException(
                    "the store does not lead to " + Zxid.hex(zxid) + "; it holds " + String.join(", ", runs()));
        }
        return found;
    }

    public List<String> runs() {
        return shelves.stream().flatMap(shelf -> shelf.runs().stream()).toList();
    }

    private Spot atTime(StopPoint time, Stamps stamps) throws IOException {
        TimeSearch search = new TimeSearch(time.value(), false);
        Shelf begun = shelves.get(0);
        for (Shelf shelf : shelves) {
            begun = feed(shelf, time.value(), search, stamps) ? shelf : begun;
        }
        TimeSearch.Place place = search.finish();
        Spot spot = in(List.of(begun), place.zxid());
        if (place.nextZxid() != Long.MAX_VALUE && place.zxid() == begun.reach(spot.base)) {
            throw new IOException(time + " falls where the store's history breaks off, after " + Zxid.hex(place.zxid())
                    + ". Give a zxid instead; it holds " + String.join(", ", runs()));
        }
        return spot;
    }

    /** Returns whether anything in the history is stamped at or before the time. */
    private static boolean feed(Shelf shelf, long millis, TimeSearch search, Stamps stamps) throws IOException {
        Base first = shelf.firstBase();
        List<Segment> path = shelf.path(first.zxid(), Long.MAX_VALUE);
        // A base is stamped by another clock, and after the fact, which must not pass for a jump.
        long startMillis = path.isEmpty()
                ? first.millis()
                : Math.min(first.millis(), path.get(0).minMillis());
        search.accept(first.zxid(), startMillis);
        boolean begun = startMillis <= millis;
        long reached = first.zxid();
        for (Segment segment : path) {
            long after = reached;
            if (segment.maxMillis() <= millis || segment.minMillis() > millis) {
                search.accept(Math.max(after, segment.after()) + 1, segment.minMillis());
                search.accept(segment.last(), segment.maxMillis());
            } else {
                stamps.read(segment, txn -> {
                    if (txn.zxid() >= after) {
                        search.accept(txn.zxid(), txn.timeMillis());
                    }
                });
            }
            begun |= segment.minMillis() <= millis;
            reached = segment.last();
        }
        return begun;
    }
}
