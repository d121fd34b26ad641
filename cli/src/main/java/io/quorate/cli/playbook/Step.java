package io.quorate.cli.playbook;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing to do, and when not to.
 *
 * @param when a parameter that must be set, and not false, for the step to run
 * @param unless skips the step if it holds, which makes the step safe to repeat
 */
record Step(
        int line,
        String name,
        Action action,
        @Nullable String when,
        @Nullable Condition unless,
        @Nullable Template timeout,
        boolean mayFail) {

    boolean appliesTo(Values values) {
        return when == null || values.isOn(when);
    }

    sealed interface Action {}

    /** One of Quorate's commands. */
    record Run(CommandTemplate command) implements Action {}

    record Wait(Condition condition) implements Action {}

    /**
     * Shell text. Parameters reach it through the environment only.
     *
     * @param stopsWithin in a loop over nodes, how long after the script's end its node may yet stop
     */
    record Exec(String script, @Nullable Template stopsWithin) implements Action {}

    record Pause(Template duration) implements Action {}

    /** Steps repeated for each node of a {@link NodeGroup}, or each value of a list parameter. */
    record ForEach(String source, List<Step> steps) implements Action {}

    /** Holds if the command's JSON contains {@code match} or, with no match, if the command succeeds. */
    record Condition(CommandTemplate command, @Nullable JsonNode match) {}
}
