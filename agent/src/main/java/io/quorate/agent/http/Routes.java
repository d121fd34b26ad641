package io.quorate.agent.http;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The table of routes. */
public final class Routes implements Router {
    record Entry(Access access, Route route) {}

    private final Map<String, Entry> gets = new ConcurrentHashMap<>();
    private final Map<String, Entry> posts = new ConcurrentHashMap<>();

    @Override
    public void get(String path, Access access, Route route) {
        add(gets, path, new Entry(access, route));
    }

    @Override
    public void post(String path, Route route) {
        add(posts, path, new Entry(Access.TOKEN, route));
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
