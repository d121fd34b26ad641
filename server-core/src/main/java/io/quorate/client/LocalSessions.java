package io.quorate.client;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongConsumer;

/** The sessions that exist on this node alone, and their deadlines. */
final class LocalSessions {
    private final Map<Long, Long> deadlinesMillis = new LinkedHashMap<>();

    boolean contains(long session) {
        return deadlinesMillis.containsKey(session);
    }

    int size() {
        return deadlinesMillis.size();
    }

    void keepUntil(long session, long deadlineMillis) {
        deadlinesMillis.put(session, deadlineMillis);
    }

    void remove(long session) {
        deadlinesMillis.remove(session);
    }

    void clear() {
        deadlinesMillis.clear();
    }

    void expire(long nowMillis, LongConsumer expired) {
        deadlinesMillis.entrySet().stream()
                .filter(entry -> entry.getValue() < nowMillis)
                .map(Map.Entry::getKey)
                .toList()
                .forEach(session -> {
                    deadlinesMillis.remove(session);
                    expired.accept(session);
                });
    }
}
