package io.quorate.acceptance.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Folders;
import io.quorate.server.Build;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ar.ArArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.junit.jupiter.api.Test;

/** What {@code mvn package} leaves carries the notices of every library in it. */
class NoticesTest {
    private static final Path BUILT = Folders.repository().resolve("cli/target");
    private static final String VERSION = Build.CURRENT.version();

    @Test
    void theArchiveCoversEveryJarAndAGapWouldBeSeen() throws IOException {
        Map<String, byte[]> release;
        try (InputStream in = Files.newInputStream(BUILT.resolve("quorate-" + VERSION + ".tar.gz"))) {
            release = files(in, "quorate-" + VERSION + "/");
        }
        assertCovered(release);

        release.put("lib/cli/stowaway-1.0.jar", new byte[0]);
        release.keySet().removeIf(path -> path.matches("licenses/(commons-io.*NOTICE.*|upstream/org.jline/.*)"));
        assertThat(String.join("\n", Notices.gaps(release)))
                .contains("stowaway-1.0.jar is not listed", "NOTICE.txt, which was not copied", "upstream/org.jline");
    }

    @Test
    void thePackageCoversEveryJar() throws IOException {
        try (ArArchiveInputStream deb =
                new ArArchiveInputStream(Files.newInputStream(BUILT.resolve("quorate_" + VERSION + "_all.deb")))) {
            ArchiveEntry member;
            do {
                member = deb.getNextEntry();
            } while (!member.getName().equals("data.tar.gz"));
            assertCovered(files(deb, "./usr/share/quorate/"));
        }
    }

    static void assertCovered(Map<String, byte[]> release) throws IOException {
        assertThat(release.keySet())
                .anyMatch(path -> path.startsWith("lib/server/netty-"))
                .contains(Notices.LIST, "licenses/texts/Apache-2.0.txt");
        assertThat(Notices.gaps(release)).isEmpty();
        assertThat(new String(release.get(Notices.LIST), UTF_8)).doesNotContain("junit", "io.quorate");
    }

    private static Map<String, byte[]> files(InputStream tarGz, String top) throws IOException {
        Map<String, byte[]> files = new TreeMap<>();
        TarArchiveInputStream tar = new TarArchiveInputStream(new GZIPInputStream(tarGz));
        for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
            if (entry.isFile() && entry.getName().startsWith(top)) {
                files.put(entry.getName().substring(top.length()), tar.readAllBytes());
            }
        }
        return files;
    }
}
