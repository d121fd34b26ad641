package io.quorate.primary;

import io.quorate.wire.ErrorCode;
import org.jspecify.annotations.Nullable;

/** Judges membership changes, which the primary knows nothing about. */
public interface Reconfigurer {
    /** The new contents of /zookeeper/config, if the error is OK. */
    record Verdict(ErrorCode error, String configText) {}

    boolean enabled();

    /** Changes nothing: the caller's permission is checked afterwards, so the request may yet be refused. */
    Verdict judge(
            @Nullable String joining,
            @Nullable String leaving,
            @Nullable String newMembers,
            long fromVersion,
            long zxid);
}
