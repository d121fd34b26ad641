package io.quorate.storage.history;

import java.io.IOException;

/** A node's files do not continue a copy of the history. */
public final class BreakException extends IOException {
    /** Why not. */
    public enum Kind {
        /** They lack what came next, or cannot show that they have it. */
        GAP,
        /** They hold another history than the copy does. */
        DIVERGED
    }

    private final Kind kind;

    public BreakException(Kind kind, String detail) {
        super(detail);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
