package io.quorate.cli.output;

import org.jspecify.annotations.Nullable;

/** An expected failure: one line on what failed and why, and optionally what to do next. */
public class CliException extends RuntimeException {
    private final ExitCode exitCode;
    private final @Nullable String advice;

    public CliException(ExitCode exitCode, String message, @Nullable String advice) {
        super(message);
        this.exitCode = exitCode;
        this.advice = advice;
    }

    public static CliException failed(String message) {
        return new CliException(ExitCode.FAILED, message, null);
    }

    public static CliException usage(String message) {
        return new CliException(ExitCode.USAGE, message, null);
    }

    public static CliException refused(String message) {
        return new CliException(ExitCode.REFUSED, message, null);
    }

    /** The same failure, with what to do next. */
    public CliException advise(String nextStep) {
        return new CliException(exitCode, getMessage(), nextStep);
    }

    /** The advice that it has, if any, and then this line. */
    public String adviceAnd(String more) {
        return advice == null ? more : advice + "\n" + more;
    }

    public ExitCode exitCode() {
        return exitCode;
    }

    public @Nullable String advice() {
        return advice;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
