package io.quorate.client;

import io.quorate.host.Loop;
import io.quorate.tree.DataTree;

/** Whether the node has a leader, and what it does for clients while it has none. */
final class Availability {
    private final ClientSettings settings;
    private final Loop loop;
    private boolean serving;
    private boolean hasServed;
    private boolean draining;
    private long suspendedMillis;
    private long holdMillis;

    Availability(ClientSettings settings, Loop loop) {
        this.settings = settings;
        this.loop = loop;
        suspendedMillis = loop.nowMillis();
    }

    void suspend(long graceMillis) {
        if (serving) {
            holdMillis = Math.min(settings.holdMillis(), graceMillis);
            serving = false;
            suspendedMillis = loop.nowMillis();
        }
    }

    void resume() {
        serving = true;
        hasServed = true;
    }

    void drain() {
        draining = true;
    }

    boolean serving() {
        return serving;
    }

    boolean draining() {
        return draining;
    }

    /** Whether a client with this timeout should still wait here for a leader. It needs time left to try elsewhere. */
    boolean holds(int timeoutMillis) {
        return hasServed && loop.nowMillis() - suspendedMillis < Math.min(holdMillis, timeoutMillis / 4);
    }

    /** A new, wiped or damaged node has an empty tree, which is no view of anything until a leader confirms it. */
    boolean readOnly(DataTree tree) {
        return settings.readOnlyMode()
                && !serving
                && (hasServed || tree.lastZxid() != 0)
                && loop.nowMillis() - suspendedMillis >= settings.holdMillis();
    }
}
