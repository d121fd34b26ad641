package io.quorate.zab;

import java.util.ArrayDeque;

/**
 * Answers that must reflect every write that any client has seen: those to sync and to revalidation. Each goes out
 * between the commits before it and those after it, and only once a quorum has shown, since it was asked for, that
 * this node still leads. A ping that the quorum answers shows that, and so does a later proposal that it acknowledges.
 */
final class Barriers {
    private record Barrier(long afterZxid, long ping, Runnable answer) {}

    private final Role role;
    private final Feeds feeds;
    private final ArrayDeque<Barrier> waiting = new ArrayDeque<>();
    private boolean pingDue;

    Barriers(Role role, Feeds feeds) {
        this.role = role;
        this.feeds = feeds;
    }

    void add(Runnable answer) {
        waiting.add(new Barrier(role.self.history.lastLogged(), feeds.nextPing(), answer));
        if (!pingDue) {
            pingDue = true;
            role.atTurnEnd(() -> {
                pingDue = false;
                feeds.ping();
                releaseConfirmed();
            });
        }
    }

    /** A quorum has acknowledged {@code zxid}, which is about to be committed. */
    void releaseBefore(long zxid) {
        while (!waiting.isEmpty() && waiting.element().afterZxid < zxid) {
            waiting.remove().answer.run();
        }
    }

    void releaseConfirmed() {
        long confirmed = 0;
        while (!waiting.isEmpty() && waiting.element().afterZxid <= role.self.history.applied()) {
            long ping = waiting.element().ping;
            if (ping > confirmed && !feeds.confirmLeadership(ping)) {
                return;
            }
            confirmed = ping;
            waiting.remove().answer.run();
        }
    }
}
