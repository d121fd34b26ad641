package io.quorate.sim;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Plays the scripts in {@code src/test/scenarios}. A line {@code == name} starts one. A range such as {@code {0..40}}
 * or {@code {0..900/30}} plays it once for each value, and so tries every crash point or every place to cut a link.
 * {@code -Dscenario=TEXT} picks scripts by name.
 */
class ScenarioTest {
    private static final Pattern RANGE = Pattern.compile("\\{(\\d+)\\.\\.(\\d+)(?:/(\\d+))?}");
    private static final int SEEDS = Integer.getInteger("scenario.seeds", 2);

    record Script(String name, String text) {
        void play() {
            Matcher range = RANGE.matcher(text);
            if (!range.find()) {
                IntStream.range(0, SEEDS).forEach(seed -> play(seed, text));
                return;
            }
            int step = range.group(3) == null ? 1 : Integer.parseInt(range.group(3));
            for (int value = Integer.parseInt(range.group(1));
                    value <= Integer.parseInt(range.group(2));
                    value += step) {
                play(value + SEEDS, text.replace(range.group(), Integer.toString(value)));
            }
        }

        private static void play(long seed, String text) {
            new Scenario(seed)
                    .play(Arrays.stream(text.replaceAll("#.*", "").split("[;\n]", -1))
                            .map(String::strip)
                            .filter(command -> !command.isEmpty())
                            .toList());
        }
    }

    static List<Script> scripts() throws IOException {
        List<Script> scripts = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("src/test/scenarios"))) {
            for (Path file : files.sorted().toList()) {
                Arrays.stream(Files.readString(file).split("(?m)^== ", -1))
                        .skip(1)
                        .map(part -> part.split("\n", 2))
                        .forEach(part -> scripts.add(new Script(part[0], part[1])));
            }
        }
        return scripts;
    }

    @TestFactory
    Stream<DynamicTest> scenarios() throws IOException {
        return scripts().stream()
                .filter(script -> script.name.contains(System.getProperty("scenario", "")))
                .map(script -> dynamicTest(script.name, script::play));
    }
}
