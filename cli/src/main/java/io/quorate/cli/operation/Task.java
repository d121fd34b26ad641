package io.quorate.cli.operation;

import org.jspecify.annotations.Nullable;

/** One step of a plan. */
public sealed interface Task {
    /** Restarts one node. The restarts of a plan trade places so that the safest node that is left goes next. */
    record Restart(long node, Means means) implements Task {}

    /** Watches the node that was restarted last. */
    record Soak(long millis) implements Task {}

    record Reconfigure(Change change) implements Task {}

    /** Has a Quorate leader hand over, to the fittest follower if no successor is named. */
    record Transfer(@Nullable Long successor) implements Task {}

    /** Work that changes no member, and that the command supplies. */
    record Call(Service service) implements Task {}

    /** The safeguards around an upgrade or a migration, and the pods around a change of members. */
    enum Service {
        PREFLIGHT,
        BACKUP,
        COMPARE,
        ADD_PODS,
        REMOVE_PODS
    }
}
