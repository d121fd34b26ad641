package io.quorate.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.wire.Zxid;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Shows that the simulator can fail: each bug is edited into a copy of the production source, which it then runs. */
class PlantedBugTest {
    private static final int MAX_SEEDS = 10_000;

    @TempDir
    Path classes;

    static List<PlantedBug> bugs() {
        return PlantedBug.ALL;
    }

    static Stream<PlantedBug> commonBugs() {
        return PlantedBug.ALL.stream().filter(bug -> bug.stormsBreak() != null);
    }

    @ParameterizedTest
    @MethodSource("bugs")
    void itsScenarioCatches(PlantedBug bug) throws Exception {
        assertThat(hunt(bug, bug.scenario())).containsPattern(bug.failure());
    }

    @ParameterizedTest
    @MethodSource("commonBugs")
    @Tag("soak")
    void randomStormsCatch(PlantedBug bug) throws Exception {
        assertThat(hunt(bug, null)).containsPattern("seed \\d+: (" + bug.stormsBreak() + ")");
    }

    /** Storms must be able to fail too, and one bug that they find at once shows that. */
    @Test
    void randomStormsCatchAnAcknowledgementThatComesTooEarly() throws Exception {
        randomStormsCatch(PlantedBug.ALL.get(0));
    }

    private String hunt(PlantedBug bug, String scenario) throws Exception {
        Path edited = classes.resolve(Path.of(bug.file() + ".java").getFileName());
        Files.writeString(edited, planted(bug));
        // The server's own checks would stop it first, and it is the simulator's that are on trial here.
        Path unchecked = classes.resolve("Invariant.java");
        Files.writeString(unchecked, source("invariant/Invariant").replace("!holds", "false"));
        String classPath = System.getProperty("java.class.path");
        String[] arguments = {"-proc:none", "-cp", classPath, "-d", "" + classes, "" + edited, "" + unchecked};
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
                .isZero();
        try (URLClassLoader loader = new ProjectFirst(classes)) {
            Callable<?> hunt = (Callable<?>) loader.loadClass(Hunt.class.getName())
                    .getConstructor(String.class)
                    .newInstance(scenario);
            String finding = String.valueOf(hunt.call());
            System.out.println(bug + ": " + finding);
            return finding;
        }
    }

    private static String source(String file) throws IOException {
        return Files.readString(Path.of("src/main/java/io/quorate", file + ".java"));
    }

    private static String planted(PlantedBug bug) throws IOException {
        Matcher right = Pattern.compile(Pattern.compile("\\s+")
                        .splitAsStream(bug.right())
                        .map(Pattern::quote)
                        .collect(Collectors.joining("\\s+")))
                .matcher(source(bug.file()));
        assertThat(right.find()).as("the place for: " + bug).isTrue();
        return right.replaceFirst(Matcher.quoteReplacement(bug.wrong()));
    }

    /** Plays the scenario with this title, or storms if there is none, and says what failed. */
    public record Hunt(String scenario) implements Callable<String> {
        @Override
        public String call() {
            return scenario == null ? inStorms() : inScenario();
        }

        private String inScenario() {
            if (scenario.matches("[A-Z_]+")) {
                return PasswordStory.valueOf(scenario).failure();
            }
            Script script = Script.all().stream()
                    .filter(each -> each.title().equals(scenario))
                    .findAny()
                    .orElseThrow(() -> new IllegalArgumentException("no scenario is called: " + scenario));
            try {
                script.play();
                return "not caught";
            } catch (AssertionError failure) {
                return failure.getMessage().lines().findFirst().orElseThrow();
            }
        }

        /** A node that stops itself, or stalls, is not enough: a safety invariant must break. */
        private static String inStorms() {
            for (int seed = 0; seed < MAX_SEEDS; seed++) {
                try {
                    new Storm(seed).run();
                } catch (AssertionError failure) {
                    if (failure.getCause() instanceof Violation violation
                            && !violation.getMessage().startsWith("I7")) {
                        return "seed " + seed + ": " + violation.getMessage();
                    }
                }
            }
            return "not caught";
        }
    }

    /** Loads the project's classes afresh, the edited ones first, and shares the libraries. */
    private static final class ProjectFirst extends URLClassLoader {
        ProjectFirst(Path edited) throws IOException {
            super(
                    new URL[] {
                        edited.toUri().toURL(),
                        Zxid.class.getProtectionDomain().getCodeSource().getLocation(),
                        Storm.class.getProtectionDomain().getCodeSource().getLocation()
                    },
                    PlantedBugTest.class.getClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("io.quorate.")) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }
}
