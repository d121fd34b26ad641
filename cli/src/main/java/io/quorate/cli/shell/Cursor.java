package io.quorate.cli.shell;

import io.quorate.cli.ZkCliSpellings;
import io.quorate.cli.completion.CommandTree;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Follows an unfinished command line word by word, and knows what each word is and what may come next. */
final class Cursor {
    enum Role {
        COMMAND,
        OPTION,
        VALUE,
        UNKNOWN
    }

    private CommandSpec command;
    private @Nullable Builtin builtin;
    private @Nullable OptionSpec pending;
    private int operands;
    private boolean optionsEnded;

    Cursor(CommandSpec root) {
        command = root;
    }

    CommandSpec command() {
        return command;
    }

    @Nullable
    Builtin builtin() {
        return builtin;
    }

    boolean expectsCommand() {
        return builtin == null
                && pending == null
                && operands == 0
                && !command.subcommands().isEmpty();
    }

    /** The option or operand that the next word would be the value of, unless it is an option itself. */
    private @Nullable ArgSpec expected() {
        if (pending != null) {
            return pending;
        }
        return command.positionalParameters().stream()
                .filter(operand -> operand.index().contains(operands))
                .findFirst()
                .orElse(null);
    }

    /** The same for a given word, after which {@code -s} may turn out to be zkCli's flag. */
    @Nullable
    ArgSpec expected(String word) {
        if (pending != null && pending.shortestName().equals("-s") && ZkCliSpellings.cannotBeServer(word)) {
            pending = null;
        }
        return builtin == null ? expected() : null;
    }

    Role advance(String word) {
        if (expected(word) instanceof OptionSpec) {
            pending = null;
            return Role.VALUE;
        }
        if (builtin == null && !optionsEnded && word.matches("(?s)-[^0-9].*")) {
            return option(word);
        }
        if (expectsCommand()) {
            return enter(word);
        }
        operands++;
        return Role.VALUE;
    }

    private Role option(String word) {
        optionsEnded = word.equals("--");
        OptionSpec option = command.optionsMap().get(word.split("=", 2)[0]);
        if (option != null && CommandTree.takesValue(option) && !word.contains("=")) {
            pending = option;
        }
        boolean clustered = word.length() > 2 && command.optionsMap().containsKey(word.substring(0, 2));
        return option != null || optionsEnded || clustered ? Role.OPTION : Role.UNKNOWN;
    }

    private Role enter(String word) {
        List<String> names = List.of(word);
        if (command.parent() == null) {
            builtin = Builtin.named(word);
            if (builtin != null || word.equals("quorate") || word.equals("version")) {
                return Role.COMMAND;
            }
            if (ZkCliSpellings.commands().contains(word)) {
                names = ZkCliSpellings.translate(names);
            }
        }
        for (String name : names) {
            CommandLine subcommand = command.subcommands().get(name);
            if (subcommand != null) {
                command = subcommand.getCommandSpec();
            } else if (names.size() == 1) {
                operands++;
                return Role.UNKNOWN;
            }
        }
        return Role.COMMAND;
    }
}
