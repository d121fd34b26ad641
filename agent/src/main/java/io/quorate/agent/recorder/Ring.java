package io.quorate.agent.recorder;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The latest items of a series, by number, and which of them have yet to be written. For any thread. */
final class Ring<T> {
    private final int capacity;
    private final NavigableMap<Long, T> items = new TreeMap<>();
    private NavigableMap<Long, T> unsaved = new TreeMap<>();
    private long next = 1;

    Ring(int capacity) {
        this.capacity = capacity;
    }

    synchronized long add(T item) {
        long number = next++;
        items.put(number, item);
        unsaved.put(number, item);
        items.remove(number - capacity);
        unsaved.remove(number - capacity);
        return number;
    }

    /** Returns false if the item has been pushed out. */
    synchronized boolean replace(long number, T item) {
        boolean present = items.replace(number, item) != null;
        if (present) {
            unsaved.put(number, item);
        }
        return present;
    }

    /** Takes over what an earlier run left. Called before anything is added. */
    synchronized void restore(NavigableMap<Long, T> earlier) {
        if (!earlier.isEmpty()) {
            next = earlier.lastKey() + 1;
            items.putAll(earlier.tailMap(next - capacity));
        }
    }

    synchronized NavigableMap<Long, T> takeUnsaved() {
        NavigableMap<Long, T> taken = unsaved;
        unsaved = new TreeMap<>();
        return taken;
    }

    /** Hands back what could not be written, unless something newer has taken its place. */
    synchronized void keepUnsaved(NavigableMap<Long, T> failed) {
        failed.tailMap(next - capacity).forEach(unsaved::putIfAbsent);
    }

    synchronized List<T> items() {
        return new ArrayList<>(items.values());
    }
}
