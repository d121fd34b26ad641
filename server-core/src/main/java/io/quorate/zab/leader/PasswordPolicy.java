package io.quorate.zab.leader;

import io.quorate.replica.PasswordState.Phase;

/** Decides the next phase of the session passwords. */
final class PasswordPolicy {
    /** What the leader knows of the nodes that cannot check keyed passwords. */
    enum Foreigners {
        /** One serves clients, or is about to. */
        ADMITTED,
        /** One wants to join, and is kept waiting. */
        WAITING,
        /** None is here, but a member has not shown what it runs, or one that came would have to be admitted at once. */
        POSSIBLE,
        NONE
    }

    private PasswordPolicy() {}

    /** {@code handedOut} says that no session holds an older password than the phase hands out. */
    static Phase next(Phase phase, Foreigners foreigners, boolean handedOut) {
        if (phase == Phase.OPEN || phase == Phase.MIXED) {
            return foreigners == Foreigners.NONE ? Phase.KEYING : phase;
        }
        if (foreigners == Foreigners.ADMITTED) {
            return Phase.MIXED;
        }
        if (phase == Phase.UNKEYING) {
            return handedOut ? Phase.OPEN : phase;
        }
        if (foreigners == Foreigners.WAITING) {
            return Phase.UNKEYING;
        }
        return handedOut ? Phase.KEYED : phase;
    }
}
