package io.quorate.cli.playbook;

import io.quorate.cli.Words;
import io.quorate.cli.output.CliException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A command line, cut into words before any value is put in, so that a value is never more than one argument. */
record CommandTemplate(int line, List<Template> words) {
    List<String> bind(Values values) {
        List<String> arguments = new ArrayList<>();
        for (Template word : words) {
            for (String argument : word.expand(values.byName())) {
                if (argument.startsWith("-") && !word.text().startsWith("-")) {
                    throw CliException.usage(word.text() + " is '" + argument + "', which would be read as an option");
                }
                arguments.add(argument);
            }
        }
        return arguments;
    }

    static String display(List<String> arguments) {
        return arguments.stream().map(Words::quote).collect(Collectors.joining(" "));
    }
}
