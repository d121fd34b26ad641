package io.quorate.client;

import io.quorate.client.ClientListener.Drop;
import io.quorate.txn.ZnodePath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which connections watch which paths, and how. Past its memory limit it drops the connection that watches most. */
final class WatchTable {
    static final int DATA = 1;
    static final int CHILDREN = 2;
    static final int PERSISTENT = 4;
    static final int RECURSIVE = 8;
    static final int ANY = DATA | CHILDREN | PERSISTENT | RECURSIVE;

    private static final int ONE_SHOT = DATA | CHILDREN;
    private static final int WATCH_OVERHEAD_BYTES = 160;

    /** One connection's watches. */
    static final class Owner {
        private final Connection connection;
        private final Map<ZnodePath, Watch> byPath = new HashMap<>();
        private long bytes;
        private long lastEvent;

        Owner(Connection connection) {
            this.connection = connection;
        }

        int size() {
            return byPath.size();
        }
    }

    /** All of an owner's modes on a path. The watches of a path form a ring, oldest first. */
    private static final class Watch {
        final Owner owner;
        final ZnodePath path;
        int modes;
        Watch previous = this;
        Watch next = this;

        Watch(Owner owner, ZnodePath path) {
            this.owner = owner;
            this.path = path;
        }
    }

    private final Connections connections;
    private final long limitBytes;
    private final Map<ZnodePath, Watch> oldestByPath = new HashMap<>();
    private long bytes;
    private int watches;
    private int recursiveWatches;
    private long events;

    WatchTable(Connections connections, long limitBytes) {
        this.connections = connections;
        this.limitBytes = limitBytes;
    }

    boolean isEmpty() {
        return watches == 0;
    }

    int watches() {
        return watches;
    }

    int paths() {
        return oldestByPath.size();
    }

    void add(Owner owner, int mode, ZnodePath path) {
        if (owner.connection.isClosed()) {
            return;
        }
        Watch watch = owner.byPath.get(path);
        if (watch == null) {
            watch = link(owner, path);
        }
        setModes(watch, watch.modes | mode);
    }

    /** Drops connections until the watches fit. Not to be called while a reply is being written. */
    void enforceLimit() {
        while (bytes > limitBytes) {
            connections.all().stream()
                    .max(Comparator.comparingLong(connection -> connection.watches.bytes))
                    .orElseThrow()
                    .drop(Drop.TOO_MANY_WATCHES);
        }
    }

    boolean has(Owner owner, int modes, ZnodePath path) {
        Watch watch = owner.byPath.get(path);
        return watch != null && (watch.modes & modes) != 0;
    }

    void remove(Owner owner, int modes, ZnodePath path) {
        Watch watch = owner.byPath.get(path);
        if (watch != null) {
            setModes(watch, watch.modes & ~modes);
        }
    }

    void removeAll(Owner owner) {
        for (Watch watch : List.copyOf(owner.byPath.values())) {
            setModes(watch, 0);
        }
    }

    /** Uses up the one-shot watches that an event fires, and adds each connection that is due to hear it once. */
    void trigger(WatchEvent event, ZnodePath path, List<Connection> audience) {
        events++;
        trigger(event.modes, path, audience);
        if (recursiveWatches > 0 && event != WatchEvent.CHILDREN_CHANGED) {
            ZnodePath ancestor = path;
            while (!ancestor.isRoot()) {
                ancestor = ancestor.parent();
                trigger(RECURSIVE, ancestor, audience);
            }
        }
    }

    List<WatchInfo> list() {
        List<WatchInfo> all = new ArrayList<>(watches);
        for (Connection connection : connections.all()) {
            for (Watch watch : connection.watches.byPath.values()) {
                all.add(new WatchInfo(connection.session, watch.path.toString(), watch.modes == CHILDREN));
            }
        }
        return all;
    }

    private void trigger(int modes, ZnodePath path, List<Connection> audience) {
        Watch watch = oldestByPath.get(path);
        if (watch == null) {
            return;
        }
        Watch newest = watch.previous;
        while (true) {
            Watch next = watch.next;
            if ((watch.modes & modes) != 0) {
                if (watch.owner.lastEvent != events) {
                    watch.owner.lastEvent = events;
                    audience.add(watch.owner.connection);
                }
                setModes(watch, watch.modes & ~(modes & ONE_SHOT));
            }
            if (watch == newest) {
                return;
            }
            watch = next;
        }
    }

    private Watch link(Owner owner, ZnodePath path) {
        Watch oldest = oldestByPath.get(path);
        Watch watch = new Watch(owner, oldest == null ? path.copy() : oldest.path);
        if (oldest == null) {
            oldestByPath.put(watch.path, watch);
        } else {
            watch.previous = oldest.previous;
            watch.next = oldest;
            oldest.previous.next = watch;
            oldest.previous = watch;
        }
        owner.byPath.put(watch.path, watch);
        account(watch, 1);
        return watch;
    }

    private void setModes(Watch watch, int modes) {
        recursiveWatches += Integer.bitCount(modes & RECURSIVE) - Integer.bitCount(watch.modes & RECURSIVE);
        watches += Integer.bitCount(modes) - Integer.bitCount(watch.modes);
        watch.modes = modes;
        if (modes == 0) {
            unlink(watch);
        }
    }

    private void unlink(Watch watch) {
        if (watch.next == watch) {
            oldestByPath.remove(watch.path);
        } else {
            watch.previous.next = watch.next;
            watch.next.previous = watch.previous;
            oldestByPath.replace(watch.path, watch, watch.next);
        }
        watch.owner.byPath.remove(watch.path);
        account(watch, -1);
    }

    private void account(Watch watch, int sign) {
        int change = sign * (WATCH_OVERHEAD_BYTES + watch.path.length());
        watch.owner.bytes += change;
        bytes += change;
    }
}
