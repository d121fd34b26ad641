package io.quorate.acceptance.history;

import io.quorate.acceptance.history.Event.Read;
import io.quorate.acceptance.history.Event.State;
import io.quorate.acceptance.history.Event.Write;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Each session's events in the order in which they were delivered, and what they reveal of the registers together. */
final class History {
    /** The value of every register before its first write. */
    static final String INITIAL = "initial";

    /** A state, and the time by which some client had seen it. */
    record Sighting(State state, long at) {}

    private final List<List<Event>> sessions;
    private final List<Sighting> sightings = new ArrayList<>();
    private final Map<String, NavigableMap<Integer, State>> versions = new HashMap<>();
    private final Map<String, State> stateByValue = new HashMap<>();
    private final Map<String, Write> writeByValue = new HashMap<>();

    History(List<List<Event>> sessions) {
        this.sessions = sessions;
        for (Write write : all(Write.class)) {
            writeByValue.put(write.value(), write);
            if (write.result() != null) {
                sightings.add(new Sighting(write.result(), write.ended()));
            }
        }
        all(Read.class).forEach(read -> sightings.add(new Sighting(read.state(), read.ended())));
        sightings.sort(Comparator.comparingLong(Sighting::at));
        for (Sighting sighting : sightings) {
            State state = sighting.state();
            versions(state.key()).putIfAbsent(state.version(), state);
            stateByValue.putIfAbsent(state.value(), state);
        }
    }

    List<List<Event>> sessions() {
        return sessions;
    }

    <T extends Event> List<T> all(Class<T> kind) {
        return sessions.stream()
                .flatMap(List::stream)
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    /** Earliest first. */
    List<Sighting> sightings() {
        return sightings;
    }

    List<String> keys() {
        return List.copyOf(versions.keySet());
    }

    /** The first sighting of each version of a register. */
    NavigableMap<Integer, State> versions(String key) {
        return versions.computeIfAbsent(key, unused -> new TreeMap<>());
    }

    /** The state that a write made, if anyone saw it, whether or not the writer did; otherwise null. */
    State effectOf(Write write) {
        return stateByValue.get(write.value());
    }

    /** The write that made a state; null for an initial or an invented one. */
    Write causeOf(State state) {
        return writeByValue.get(state.value());
    }

    /** The newest state seen by each moment, of one register or, for a null key, of all. */
    NavigableMap<Long, State> newestSeen(String key) {
        NavigableMap<Long, State> newest = new TreeMap<>();
        for (Sighting sighting : sightings) {
            State state = sighting.state();
            if ((key == null || key.equals(state.key()))
                    && (newest.isEmpty() || newest.lastEntry().getValue().zxid() < state.zxid())) {
                newest.put(sighting.at(), state);
            }
        }
        return newest;
    }
}
