package io.quorate.cli.backup;

import java.io.IOException;

/** A node's log does not lead from one state to another. */
final class BrokenHistoryException extends IOException {
    BrokenHistoryException(String message) {
        super(message);
    }
}
