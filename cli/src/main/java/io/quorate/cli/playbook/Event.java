package io.quorate.cli.playbook;

import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Style;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * One line of a run's progress, and of its journal.
 *
 * @param step such as {@code 2}, {@code 3[5].1} for node 5 in a loop, or {@code on-failure.1}; empty for the run
 * @param result what the step's command returned; not journalled
 */
public record Event(
        Instant time,
        String run,
        Kind event,
        String step,
        String message,
        @Nullable Object result) implements Result {
    public enum Kind {
        STARTED,
        RESUMED,
        STEP_STARTED,
        /** An exec step's process, which may outlive the CLI. Journalled only. */
        STEP_SPAWNED,
        STEP_DONE,
        STEP_SKIPPED,
        /** It failed, and was allowed to. */
        STEP_TOLERATED,
        STEP_FAILED,
        SUCCEEDED,
        FAILED,
        INTERRUPTED
    }

    static Event now(String run, Kind kind, String step, String message) {
        return new Event(Instant.now().truncatedTo(ChronoUnit.MILLIS), run, kind, step, message, null);
    }

    Event with(@Nullable Object commandResult) {
        return new Event(time, run, event, step, message, commandResult);
    }

    @Override
    public void print(Page page) {
        String label = "[" + step + "] ";
        switch (event) {
            case STARTED, RESUMED -> page.line(message, Style.DIM.of(" (run " + run + ")"));
            case STEP_STARTED -> page.line(Style.BOLD.of(label + message));
            case STEP_DONE -> page.line(Style.GOOD.of(label + "done"), Style.DIM.of(" " + message));
            case STEP_SKIPPED -> page.line(Style.DIM.of(label + "skipped: " + message));
            case STEP_TOLERATED -> page.line(Style.WARN.of(label + "going on: "), message);
            case STEP_FAILED -> page.line(Style.BAD.of(label + "failed: "), message);
            case SUCCEEDED -> page.line(Style.GOOD.of(message));
            case FAILED, INTERRUPTED, STEP_SPAWNED -> {}
        }
    }
}
