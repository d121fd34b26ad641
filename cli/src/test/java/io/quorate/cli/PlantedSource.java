package io.quorate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;

/** Edits a bug into a copy of one production class. */
public final class PlantedSource {
    private PlantedSource() {}

    /**
     * A loader of all the classes, with that one edited. The caller closes it.
     *
     * @param edits in pairs: the right text, matched without regard to white space, and what replaces it
     */
    public static URLClassLoader load(Path folder, String file, List<String> edits) throws IOException {
        Path source = Files.writeString(folder.resolve(Path.of(file + ".java").getFileName()), planted(file, edits));
        String classPath = System.getProperty("java.class.path");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-cp", classPath, "-d", "" + folder, "" + source))
                .isZero();
        List<URL> urls = new ArrayList<>(List.of(folder.toUri().toURL()));
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }

    private static String planted(String file, List<String> edits) throws IOException {
        String source = Files.readString(Path.of("src/main/java/io/quorate/cli", file + ".java"));
        for (int i = 0; i < edits.size(); i += 2) {
            String right = edits.get(i)
                    .replace(" ", "")
                    .chars()
                    .mapToObj(c -> Pattern.quote(Character.toString(c)))
                    .collect(Collectors.joining("\\s*"));
            Matcher place = Pattern.compile(right).matcher(source);
            assertThat(place.find()).as("the place for: " + edits.get(i)).isTrue();
            source = place.replaceFirst(Matcher.quoteReplacement(edits.get(i + 1)));
        }
        return source;
    }
}
