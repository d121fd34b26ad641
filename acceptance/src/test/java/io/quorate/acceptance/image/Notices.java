package io.quorate.acceptance.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Holds the licenses/ of a release against the jars in its lib/. */
final class Notices {
    static final String LIST = "licenses/THIRD-PARTY.txt";

    private static final Pattern ENTRY =
            Pattern.compile("^([^:\\s]+):([^:\\s]+):(\\S+)\\n.*\\n((?:  Licence: .+\\n)+)", Pattern.MULTILINE);
    private static final Pattern NOTICE = Pattern.compile("(?i)licen[cs]e|notice|copying");

    /** These need no copyright line of the library's own. The first has its text in texts/, and the others need none. */
    private static final Pattern STANDARD = Pattern.compile("Apache.*2|MIT-0|CC0");

    private Notices() {}

    /** What is missing, given the content of each file of a release by its path. */
    static List<String> gaps(Map<String, byte[]> release) throws IOException {
        List<MatchResult> entries =
                ENTRY.matcher(new String(release.get(LIST), UTF_8)).results().toList();
        List<String> gaps = new ArrayList<>();
        for (String path : release.keySet()) {
            String jar = path.substring(path.lastIndexOf('/') + 1);
            if (!jar.endsWith(".jar") || jar.startsWith("quorate-")) {
                continue;
            }
            Optional<MatchResult> entry = entries.stream()
                    .filter(one -> jar.matches(Pattern.quote(one.group(2) + "-" + one.group(3)) + "(-.+)?\\.jar"))
                    .findAny();
            if (entry.isEmpty()) {
                gaps.add(jar + " is not listed");
                continue;
            }
            String folder = "licenses/" + jar.replaceFirst("\\.jar$", "/");
            List<String> own = noticesIn(release.get(path));
            own.stream()
                    .filter(name -> !release.containsKey(folder + name))
                    .forEach(name -> gaps.add(jar + " holds " + name + ", which was not copied"));
            String upstream = "licenses/upstream/" + entry.get().group(1) + "/LICENSE.txt";
            if (own.isEmpty() && !STANDARD.matcher(entry.get().group(4)).find() && !release.containsKey(upstream)) {
                gaps.add(jar + " holds no licence. Put its project's in cli/src/main/dist/" + upstream);
            }
        }
        return gaps;
    }

    private static List<String> noticesIn(byte[] jar) throws IOException {
        List<String> names = new ArrayList<>();
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(jar))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                String name = entry.getName();
                if (!entry.isDirectory()
                        && !name.endsWith(".class")
                        && NOTICE.matcher(name).find()) {
                    names.add(name);
                }
            }
        }
        return names;
    }
}
