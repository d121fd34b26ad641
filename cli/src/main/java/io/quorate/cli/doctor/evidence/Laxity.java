package io.quorate.cli.doctor.evidence;

import java.util.Objects;

/** A node that admits clients more freely than a member does, and in words how. */
public record Laxity(long node, String summary) {
    public Laxity {
        Objects.requireNonNull(summary);
    }
}
