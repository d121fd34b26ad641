package io.quorate.cli.completion;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** What an argument holds, judged by its type and its label. */
public enum ValueKind {
    TEXT,
    CHOICE,
    FILE,
    ZNODE,
    NODE_ID,
    CONTEXT,
    PLAYBOOK,
    COMMAND;

    public static ValueKind of(ArgSpec argument) {
        String label = argument.paramLabel();
        if (!choices(argument).isEmpty()) {
            return CHOICE;
        }
        if (argument instanceof OptionSpec option
                ? option.longestName().endsWith("context")
                : label.equals("NAME") && argument.command().qualifiedName().startsWith("quorate context")) {
            return CONTEXT;
        }
        if (label.equals("NAME|FILE")) {
            return PLAYBOOK;
        }
        if (Arrays.asList(argument.auxiliaryTypes()).contains(Path.class)
                || label.matches("(.*[]|])?(FILE|DIR|ZOO_CFG|PATH|BACKUP|DEST)")) {
            return FILE;
        }
        return switch (label) {
            case "ZNODE", "NEW_ZNODE" -> ZNODE;
            case "ID", "OLD" -> NODE_ID;
            case "COMMAND" -> argument.isPositional() ? COMMAND : TEXT;
            default -> TEXT;
        };
    }

    /** The fixed values that an argument takes; empty if it has none. */
    public static List<String> choices(ArgSpec argument) {
        if (argument.paramLabel().matches("[a-z-]+(\\|[a-z-]+)+")) {
            return List.of(argument.paramLabel().split("\\|", -1));
        }
        List<String> choices = new ArrayList<>();
        if (argument.completionCandidates() != null) {
            argument.completionCandidates().forEach(choice -> choices.add(choice.toLowerCase(Locale.ROOT)));
        }
        return choices;
    }
}
