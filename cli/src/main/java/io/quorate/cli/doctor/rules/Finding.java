package io.quorate.cli.doctor.rules;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One conclusion.
 *
 * @param node the one at fault; null if no single one is
 */
public record Finding(
        Cause cause, @Nullable Long node, Severity severity, String summary, List<String> evidence, String remedy) {

    /** Critical is whatever cost a leader, a member or the quorum, or will at the next election, or lets strangers in. */
    public enum Severity {
        CRITICAL,
        WARNING,
        INFO
    }
}
