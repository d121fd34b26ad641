package io.quorate.acceptance.history;

import io.quorate.acceptance.history.Event.Outcome;
import io.quorate.acceptance.history.Event.State;
import io.quorate.acceptance.history.Event.Write;
import io.quorate.acceptance.history.History.Sighting;
import io.quorate.acceptance.history.Violation.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/**
 * All writes take effect once, in one order that agrees with real time. No search is needed: versions and zxids name
 * the order that the servers claim, and it only has to be checked. The history must end with a read of the final state.
 */
final class LinearizableWrites {
    private final History history;
    private final List<Violation> violations = new ArrayList<>();

    private LinearizableWrites(History history) {
        this.history = history;
    }

    static List<Violation> check(History history) {
        LinearizableWrites checker = new LinearizableWrites(history);
        history.sightings().forEach(checker::checkSighting);
        history.keys().forEach(checker::checkRegister);
        NavigableMap<Long, State> newest = history.newestSeen(null);
        history.all(Write.class).forEach(write -> checker.checkWrite(write, newest));
        return checker.violations;
    }

    private void checkSighting(Sighting sighting) {
        State state = sighting.state();
        State first = history.versions(state.key()).get(state.version());
        Write cause = history.causeOf(state);
        if (!first.equals(state)) {
            violations.add(Violation.of(Rule.FORKED, first, state));
        } else if (cause == null
                ? state.version() != 0 || !state.value().equals(History.INITIAL)
                : cause.outcome() == Outcome.BAD_VERSION
                        || cause.began() > sighting.at()
                        || !cause.key().equals(state.key())) {
            violations.add(Violation.of(Rule.INVENTED, state, cause));
        } else if (cause != null && !history.effectOf(cause).equals(state)) {
            violations.add(Violation.of(Rule.APPLIED_TWICE, history.effectOf(cause), state));
        }
    }

    private void checkRegister(String key) {
        NavigableMap<Integer, State> versions = history.versions(key);
        State previous = null;
        for (State state : versions.values()) {
            if (previous != null && previous.zxid() >= state.zxid()) {
                violations.add(Violation.of(Rule.FORKED, previous, state));
            }
            previous = state;
        }
        // A version that nobody saw needs a write whose fate nobody knows.
        long unseen = versions.lastKey() - (long) versions.tailMap(0, false).size();
        long unaccounted = history.all(Write.class).stream()
                .filter(write -> write.key().equals(key) && write.outcome() == Outcome.UNKNOWN)
                .filter(write -> history.effectOf(write) == null)
                .count();
        if (unseen > unaccounted) {
            violations.add(Violation.of(Rule.APPLIED_TWICE, key, unseen + " unseen versions", unaccounted + " writes"));
        }
    }

    private void checkWrite(Write write, NavigableMap<Long, State> newestSeen) {
        State effect = history.effectOf(write);
        if (effect != null) {
            Map.Entry<Long, State> before = newestSeen.lowerEntry(write.began());
            if (before != null && before.getValue().zxid() >= effect.zxid()) {
                violations.add(Violation.of(Rule.WRITE_IN_THE_PAST, before.getValue(), write));
            }
            if (write.expected() >= 0 && effect.version() != write.expected() + 1) {
                violations.add(Violation.of(Rule.CONDITION_IGNORED, write, effect));
            }
        } else if (write.outcome() == Outcome.BAD_VERSION) {
            // Clients only expect a version that they have seen, so a refusal needs the next one to exist already.
            Map.Entry<Integer, State> next = history.versions(write.key()).higherEntry(write.expected());
            Write rival =
                    next == null || next.getKey() > write.expected() + 1 ? null : history.causeOf(next.getValue());
            if (next == null || (rival != null && rival.began() > write.ended())) {
                violations.add(Violation.of(Rule.REFUSED_WRONGLY, write, rival));
            }
        }
    }
}
