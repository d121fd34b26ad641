package io.quorate.cli.playbook;

import io.quorate.cli.playbook.Event.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a run stood when its journal was read. */
final class History {
    static final String ON_FAILURE = "on-failure.";

    private final Set<String> settled = new HashSet<>();
    private final List<String> begun = new ArrayList<>();
    private @Nullable Event failure;
    private @Nullable Event spawned;
    private @Nullable Kind outcome;

    History(List<Event> events) {
        for (Event event : events) {
            switch (event.event()) {
                case STEP_STARTED -> begun.add(event.step());
                case STEP_SPAWNED -> spawned = event;
                case STEP_DONE, STEP_SKIPPED, STEP_TOLERATED -> settled.add(event.step());
                case STEP_FAILED -> failure = event;
                case SUCCEEDED -> outcome = Kind.SUCCEEDED;
                case FAILED -> {
                    // Resuming now tries the step again, and another failure is handled afresh.
                    outcome = Kind.FAILED;
                    failure = null;
                    settled.removeIf(step -> step.startsWith(ON_FAILURE));
                }
                case STARTED, RESUMED -> outcome = null;
                case INTERRUPTED -> {}
            }
        }
    }

    /** Whether the step need not be run again. */
    boolean settled(String step) {
        return settled.contains(step);
    }

    boolean begun(String step) {
        return begun.contains(step);
    }

    /** The items of a loop that were begun, in order. */
    List<String> rounds(String loop) {
        return begun.stream()
                .filter(step -> step.startsWith(loop + "[") && step.endsWith("]"))
                .map(step -> step.substring(loop.length() + 1, step.length() - 1))
                .distinct()
                .toList();
    }

    /** A failure whose on-failure steps have not all been run. */
    @Nullable
    Event failure() {
        return failure;
    }

    /** The process of the last exec step, if that step never ended. */
    @Nullable
    Event orphan() {
        return spawned == null || settled(spawned.step()) ? null : spawned;
    }

    /** Null while the run is unfinished. */
    @Nullable
    Kind outcome() {
        return outcome;
    }
}
