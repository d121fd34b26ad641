package io.quorate.sim;

/** A broken invariant. The message starts with its name. */
final class Violation extends AssertionError {
    Violation(String message) {
        super(message);
    }
}
