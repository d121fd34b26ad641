package io.quorate.client.session;

import io.quorate.host.Loop;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The sessions that exist on this node alone, and their deadlines. They outlast their connections. */
public final class LocalSessions {
    private final Loop loop;
    private final Map<Long, Long> deadlinesMillis = new LinkedHashMap<>();
    private final Map<Long, String> passwordKeys = new HashMap<>();

    public LocalSessions(Loop loop) {
        this.loop = loop;
    }

    public boolean contains(long session) {
        return deadlinesMillis.containsKey(session);
    }

    public int size() {
        return deadlinesMillis.size();
    }

    /** A view. */
    public Set<Long> ids() {
        return Collections.unmodifiableSet(deadlinesMillis.keySet());
    }

    /** The key of the password that a local session keeps for life; null for any other session. */
    public @Nullable String passwordKey(long session) {
        return passwordKeys.get(session);
    }

    void add(long session, int timeoutMillis, String passwordKey) {
        passwordKeys.put(session, passwordKey);
        deadlinesMillis.put(session, loop.nowMillis() + timeoutMillis);
    }

    /** A session that has ended stays ended. */
    void renew(long session, int timeoutMillis) {
        deadlinesMillis.replace(session, loop.nowMillis() + timeoutMillis);
    }

    public void remove(long session) {
        deadlinesMillis.remove(session);
        passwordKeys.remove(session);
    }

    public void clear() {
        deadlinesMillis.clear();
        passwordKeys.clear();
    }

    /** Ends the sessions whose time is up, and returns them. */
    public List<Long> expire() {
        List<Long> overdue = deadlinesMillis.entrySet().stream()
                .filter(entry -> entry.getValue() < loop.nowMillis())
                .map(Map.Entry::getKey)
                .toList();
        overdue.forEach(this::remove);
        return overdue;
    }
}
