package io.quorate.cli.completion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.quorate.cli.Parser;
import io.quorate.cli.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import picocli.CommandLine.Model.CommandSpec;

class HelpTest {
    /** A use of the program in a line of shell, up to the next operator. */
    private static final Pattern USE = Pattern.compile("(?:^|[ (])quorate ((?:'[^']*'|\"[^\"]*\"|[^|&;>)#'\"])*)");

    @TestFactory
    Stream<DynamicTest> everyHelpHasAnExampleThatParses() {
        return CommandTree.flatten(Parser.everything().getCommandSpec()).stream()
                .map(command -> dynamicTest(command.qualifiedName(), () -> check(command)));
    }

    private static void check(CommandSpec command) {
        List<String> words = new ArrayList<>(List.of((command.qualifiedName() + " --help").split(" ")));
        String help =
                ((Parser.Help) Parser.parse(words.subList(1, words.size())).command()).text();
        assertThat(help).containsPattern("Examples?:\n  .*quorate");
        assertThat(CommandTree.summary(command)).isNotEmpty();
        assertThat(command.args())
                .allMatch(argument -> !CommandTree.summary(argument).isEmpty(), "has a description");
        for (String example : Reference.examples(command)) {
            Matcher use = USE.matcher(example);
            while (use.find()) {
                assertThat(Parser.parse(Words.of(use.group(1)).texts()).command())
                        .as(example)
                        .isNotNull();
            }
        }
    }
}
