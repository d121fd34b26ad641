package io.quorate.agent.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values that a node runs with, and how its files differ from them by now.
 *
 * @param values by key, with the defaults of the parts that are on
 * @param edits what a restart would change
 * @param refusal why the node would not start from its files; the edits may then be incomplete
 * @param fingerprintKey equal on nodes whose fingerprints can be compared
 */
public record ConfigValues(
        List<Entry> values, List<Edit> edits, @Nullable String refusal, String fingerprintKey) {
    /** GET, token. */
    public static final String PATH = "/v1/config/values";

    /**
     * One key.
     *
     * @param value masked if it is a secret
     * @param source {@code default}, {@code file}, {@code env} or {@code jvm}; or {@code members}, for the member list
     *     in force
     * @param place a file and line, or a system property
     * @param fingerprint of a secret, or of the file that holds one which nodes must share
     */
    public record Entry(
            String key,
            String value,
            String source,
            @Nullable String place,
            @Nullable String remark,
            @Nullable String fingerprint) {}

    /** Either side is null where the key has no value, and masked if it is a secret. */
    public record Edit(
            String key, @Nullable String running, @Nullable String onDisk) {}
}
