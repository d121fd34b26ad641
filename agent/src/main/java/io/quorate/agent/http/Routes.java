package io.quorate.agent.http;

import io.quorate.agent.api.Role;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The table of routes. Paths match exactly; a last part of {@code *} matches any. */
public final class Routes {
    /** Who may call a route: anyone, or the holder of a token with at least this {@link Role}. */
    public enum Access {
        OPEN(null),
        READ(Role.READ),
        BACKUP(Role.BACKUP),
        ADMIN(Role.ADMIN);

        final @Nullable Role role;

        Access(@Nullable Role role) {
            this.role = role;
        }
    }

    /** Runs on a pool thread, and may block for a bounded time. */
    @FunctionalInterface
    public interface Route {
        /** An {@link HttpFailure} becomes its status; any other exception becomes 500 with its message. */
        Reply handle(Request request) throws Exception;
    }

    record Entry(Access access, boolean isOrder, Route route) {}

    private final Map<String, Entry> gets = new ConcurrentHashMap<>();
    private final Map<String, Entry> posts = new ConcurrentHashMap<>();

    private final OrderListener orders;

    public Routes() {
        this(OrderListener.NONE);
    }

    public Routes(OrderListener orders) {
        this.orders = orders;
    }

    public void get(String path, Access access, Route route) {
        add(gets, path, new Entry(access, false, route));
    }

    /** A route that changes something, and so always needs an admin's token and is recorded. */
    public void post(String path, Route route) {
        add(posts, path, new Entry(Access.ADMIN, true, route));
    }

    /** The same, where Apache's AdminServer has the change as a GET. */
    public void getThatChanges(String path, Route route) {
        add(gets, path, new Entry(Access.ADMIN, true, route));
    }

    /** By method and path, as in {@code GET /v1/node}. */
    public Map<String, Access> access() {
        Map<String, Access> all = new TreeMap<>();
        gets.forEach((path, entry) -> all.put("GET " + path, entry.access()));
        posts.forEach((path, entry) -> all.put("POST " + path, entry.access()));
        return all;
    }

    OrderListener orders() {
        return orders;
    }

    private static void add(Map<String, Entry> table, String path, Entry entry) {
        if (table.putIfAbsent(path, entry) != null) {
            throw new IllegalArgumentException("two routes for " + path);
        }
    }

    Entry find(String method, String path) {
        Entry get = match(gets, path);
        Entry post = match(posts, path);
        Entry found = method.equals("GET") || method.equals("HEAD") ? get : method.equals("POST") ? post : null;
        if (found != null) {
            return found;
        }
        throw get == null && post == null
                ? new HttpFailure(404, "no such path")
                : new HttpFailure(405, "this path takes " + (get == null ? "POST" : "GET"));
    }

    private static @Nullable Entry match(Map<String, Entry> table, String path) {
        Entry exact = table.get(path);
        return exact != null ? exact : table.get(path.substring(0, path.lastIndexOf('/') + 1) + "*");
    }
}
