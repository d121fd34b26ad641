package io.quorate.cli.output;

/** Whoever read standard output has gone, as {@code head} does. The command ends quietly. */
public final class ClosedPipeException extends RuntimeException {
    ClosedPipeException() {
        super("standard output was closed", null, false, false);
    }
}
