package io.quorate.cli.znode.copy;

import org.jspecify.annotations.Nullable;

/**
 * What a {@link TreeWriter} has done.
 *
 * @param existing includes those whose data was replaced
 * @param differing how many were left with other data or another ACL than the copy's; null if they were not compared
 */
public record Written(long created, long existing, @Nullable Long differing) {}
