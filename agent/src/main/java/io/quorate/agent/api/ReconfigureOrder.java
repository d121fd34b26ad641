package io.quorate.agent.api;

import org.jspecify.annotations.Nullable;

/**
 * The arguments of ZooKeeper's reconfig, for the leader.
 *
 * @param joining comma-separated {@code server.N=SPEC}
 * @param leaving comma-separated ids
 * @param newMembers comma-separated {@code server.N=SPEC}, instead of the other two
 * @param fromVersion the version of the configuration that the change builds on; null or -1 for any
 */
public record ReconfigureOrder(
        @Nullable String joining,
        @Nullable String leaving,
        @Nullable String newMembers,
        @Nullable Long fromVersion) {

    /**
     * How it ended; all outcomes come with status 200.
     *
     * @param error the name of an {@link io.quorate.wire.ErrorCode}, {@code OK} once committed; null if leadership was
     *     lost first, so that the outcome is unknown
     */
    public record Result(@Nullable String error, String detail) {}
}
