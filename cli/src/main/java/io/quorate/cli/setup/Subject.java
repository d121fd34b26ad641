package io.quorate.cli.setup;

import io.quorate.membership.Membership;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One node's configuration, from a file or from the running node.
 *
 * @param id null if it is not known which member it is
 * @param members null if it did not tell; empty on a standalone server
 * @param whole false if {@code settings} are only those that the node tells, so that an absent key means nothing
 */
record Subject(
        String name, @Nullable Long id, @Nullable Membership members, Map<String, String> settings, boolean whole) {}
