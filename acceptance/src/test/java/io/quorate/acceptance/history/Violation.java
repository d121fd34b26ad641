package io.quorate.acceptance.history;

import java.util.Arrays;
import java.util.List;

/** A broken promise, with the events that show it. */
record Violation(Rule rule, List<Object> evidence) {

    /** What must never happen. */
    enum Rule {
        /** Two states claim one version of a register: a write was lost, or replicas diverged. */
        FORKED,
        APPLIED_TWICE,
        /** A state that no write, begun by then and not refused, could have made. */
        INVENTED,
        /** A write is ordered before something that had been seen when it began. */
        WRITE_IN_THE_PAST,
        CONDITION_IGNORED,
        REFUSED_WRONGLY,
        STALE_AFTER_SYNC,
        SESSION_WRITES_REORDERED,
        /** A read misses a change older than something that its session had seen. */
        SESSION_WENT_BACK,
        DATA_BEFORE_WATCH,
        WATCHES_REORDERED,
        WATCH_WITHOUT_CHANGE,
        TWO_LOCK_HOLDERS
    }

    static Violation of(Rule rule, Object... evidence) {
        return new Violation(rule, Arrays.asList(evidence));
    }
}
