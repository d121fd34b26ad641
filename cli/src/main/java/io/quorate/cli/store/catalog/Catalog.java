package io.quorate.cli.store.catalog;

import io.quorate.wire.Zxid;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A store's listing, understood. Keys of other kinds are passed over.
 *
 * @param shelves the histories that have a base, oldest first
 * @param keys all that belong to each history, also to one whose first base never came or whose last is gone
 */
public record Catalog(List<Shelf> shelves, NavigableMap<History, List<String>> keys, List<ClientNotes> clients) {
    public static Catalog of(Collection<String> listing) {
        NavigableMap<History, List<String>> keys = new TreeMap<>();
        List<ClientNotes> clients = new ArrayList<>();
        for (String key : listing) {
            History history = History.parse(key.substring(0, Math.max(0, key.indexOf('/'))));
            ClientNotes notes = ClientNotes.parse(key);
            if (history != null) {
                keys.computeIfAbsent(history, any -> new ArrayList<>()).add(key);
            } else if (notes != null) {
                clients.add(notes);
            }
        }
        List<Shelf> shelves = new ArrayList<>();
        keys.forEach((history, own) -> {
            Shelf shelf = shelve(history, own);
            if (!shelf.bases().isEmpty()) {
                shelves.add(shelf);
            }
        });
        clients.sort(Comparator.comparingLong(ClientNotes::millis));
        return new Catalog(shelves, keys, clients);
    }

    private static Shelf shelve(History history, List<String> keys) {
        List<Base> bases = new ArrayList<>();
        List<Segment> segments = new ArrayList<>();
        for (String key : keys) {
            String name = key.substring(key.indexOf('/') + 1);
            Base base = Base.parse(history, name);
            Segment segment = Segment.parse(history, name);
            if (base != null) {
                bases.add(base);
            } else if (segment != null) {
                segments.add(segment);
            }
        }
        bases.sort(Comparator.comparingLong(Base::zxid).thenComparingLong(Base::millis));
        segments.sort(Comparator.comparingLong(Segment::after));
        return new Shelf(history, bases, segments);
    }

    public @Nullable Shelf newest() {
        return shelves.isEmpty() ? null : shelves.get(shelves.size() - 1);
    }

    public int nextNumber() {
        return keys.isEmpty() ? 1 : keys.lastKey().number() + 1;
    }

    /** The histories since the cluster was last restored. Their zxids rise from one to the next. */
    public List<Shelf> sinceRestore() {
        int first = Math.max(0, shelves.size() - 1);
        while (first > 0
                && shelves.get(first).history().origin() == History.Origin.GAP
                && shelves.get(first).firstBase().zxid()
                        >= shelves.get(first - 1).end()) {
            first--;
        }
        return shelves.subList(first, shelves.size());
    }

    public long highestEpoch() {
        return shelves.stream()
                .mapToLong(shelf -> Zxid.epoch(shelf.end()))
                .max()
                .orElse(0);
    }
}
