package io.quorate.config;

import org.jspecify.annotations.Nullable;

/**
 * What a node makes of one key. It may be a secret.
 *
 * @param inForce what the node goes by
 * @param given as it was written; null for a default
 * @param place a file and line, or a system property; null for a default
 * @param remark why the value in force is not what it looks like, if the node has said so
 */
public record Value(
        String inForce,
        @Nullable String given,
        Source source,
        @Nullable String place,
        @Nullable String remark) {

    /** Where a value came from. */
    public enum Source {
        DEFAULT,
        FILE,
        /** Apache's {@code java.env} and {@code zookeeper-env.sh}, or the variables that they set. */
        ENV,
        /** {@code QUORATE_JAVA_OPTS}, or the JVM's command line. */
        JVM
    }
}
