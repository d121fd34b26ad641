package io.quorate.cli.completion;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Reads Picocli's model of the commands. */
public final class CommandTree {
    private CommandTree() {}

    /** The command and all that lie below it, in the order of the help. */
    static List<CommandSpec> flatten(CommandSpec command) {
        List<CommandSpec> all = new ArrayList<>(List.of(command));
        subcommands(command).forEach(subcommand -> all.addAll(flatten(subcommand)));
        return all;
    }

    /** Without aliases and hidden commands. */
    public static List<CommandSpec> subcommands(CommandSpec command) {
        return command.subcommands().values().stream()
                .distinct()
                .map(CommandLine::getCommandSpec)
                .filter(subcommand -> !subcommand.usageMessage().hidden())
                .toList();
    }

    /** Without the global options, unless this is the root. */
    static List<OptionSpec> ownOptions(CommandSpec command) {
        return command.options().stream()
                .filter(option -> !option.inherited() && !option.hidden())
                .toList();
    }

    public static boolean takesValue(OptionSpec option) {
        return option.arity().min() > 0;
    }

    /** The first sentence of the description. */
    public static String summary(CommandSpec command) {
        return firstSentence(command.usageMessage().description());
    }

    public static String summary(ArgSpec argument) {
        return firstSentence(argument.description());
    }

    /** Joins lines of help, which Picocli treats as format strings. */
    static String prose(String... lines) {
        return String.join(" ", lines)
                .replace("%n", " ")
                .replace("%%", "%")
                .replaceAll("\\s+", " ")
                .strip();
    }

    private static String firstSentence(String[] lines) {
        return prose(lines).replaceFirst("\\.( [A-Z].*)?$", "");
    }
}
