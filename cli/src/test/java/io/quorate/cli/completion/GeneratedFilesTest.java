package io.quorate.cli.completion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.quorate.cli.Parser;
import io.quorate.cli.completion.CompletionCommand.Dialect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import picocli.CommandLine.Model.CommandSpec;

/** Checks the files that are made from the commands or, with {@code -Dregenerate}, rewrites them. */
class GeneratedFilesTest {
    @TestFactory
    Stream<DynamicTest> areCurrent() {
        CommandSpec root = Parser.everything().getCommandSpec();
        Map<String, String> files = Map.of(
                "completions/quorate.bash", Dialect.BASH.script(root),
                "completions/_quorate", Dialect.ZSH.script(root),
                "completions/quorate.fish", Dialect.FISH.script(root),
                "docs/commands.md", Reference.markdown(root),
                "docs/quorate.1", Reference.manPage(root));
        return files.entrySet().stream()
                .map(entry -> dynamicTest(entry.getKey(), () -> {
                    Path file = Path.of("..", entry.getKey());
                    if (System.getProperty("regenerate") != null) {
                        Files.createDirectories(file.getParent());
                        Files.writeString(file, entry.getValue());
                    }
                    assertThat(file)
                            .as("%s is out of date: run .ci/regenerate", entry.getKey())
                            .hasContent(entry.getValue());
                }));
    }
}
