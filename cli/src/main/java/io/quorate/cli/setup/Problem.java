package io.quorate.cli.setup;

/** Something wrong with a configuration. The message starts with where. */
public record Problem(Severity severity, String message) {
    /** An error keeps a node from starting or a cluster from working; a warning is a risk. */
    public enum Severity {
        ERROR,
        WARNING
    }

    static Problem error(String message) {
        return new Problem(Severity.ERROR, message);
    }

    static Problem warning(String message) {
        return new Problem(Severity.WARNING, message);
    }
}
