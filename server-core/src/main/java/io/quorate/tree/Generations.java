package io.quorate.tree;

import java.util.ArrayList;
import java.util.List;

/** Knows which parts of the tree an open image can see. Those are copied before a change; all others are overwritten. */
final class Generations {
    /** An image's hold on its generation and all before it. */
    static final class Lease {
        private final long generation;
        private volatile boolean released;

        private Lease(long generation) {
            this.generation = generation;
        }

        void release() {
            released = true;
        }

        boolean isReleased() {
            return released;
        }
    }

    private static final long NONE = -1;

    private final List<Lease> leases = new ArrayList<>();
    private long current;
    private long newestFrozen = NONE;

    long current() {
        return current;
    }

    Lease freeze() {
        noticeReleases();
        Lease lease = new Lease(current);
        leases.add(lease);
        newestFrozen = current++;
        return lease;
    }

    /** Only the newest open image matters, so those before it can wait to be forgotten. */
    void noticeReleases() {
        if (anyFrozen() && leases.get(leases.size() - 1).released) {
            leases.removeIf(Lease::isReleased);
            newestFrozen = leases.isEmpty() ? NONE : leases.get(leases.size() - 1).generation;
        }
    }

    boolean anyFrozen() {
        return newestFrozen != NONE;
    }

    boolean isFrozen(long generation) {
        return generation <= newestFrozen;
    }
}
