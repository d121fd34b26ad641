package io.quorate.cli;

import io.quorate.cli.output.Result;
import java.util.List;

/**
 * A command: a class with Picocli's annotations, made anew for each run. Its {@code footer} holds an example. A group
 * such as {@code member} only lists {@code subcommands}, and need not implement this.
 */
public interface Command {
    /** Any exception is reported as one line; throw {@link io.quorate.cli.output.CliException} to choose the words. */
    Result run(Invocation invocation) throws Exception;

    /** Rewrites the arguments after a top-level command's name before they are parsed, to accept other spellings. */
    default List<String> respell(List<String> arguments) {
        return arguments;
    }
}
