package io.quorate.security;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How clients authenticate.
 *
 * @param schemes those that have a provider
 * @param requiredSchemes if there are any, a client needs an identity in one of them
 * @param ensembleNames what a client may say in the {@code ensemble} scheme; anything, if there are none
 */
record AuthSettings(
        Set<String> schemes,
        Set<String> requiredSchemes,
        String digestAlgorithm,
        @Nullable String superDigest,
        @Nullable String superSubject,
        Set<String> ensembleNames) {

    static AuthSettings defaults() {
        return new AuthSettings(Set.of("ip", "digest"), Set.of(), "SHA1", null, null, Set.of());
    }
}
