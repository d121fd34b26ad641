package io.quorate.acceptance.harness;

import io.quorate.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Release archives, unpacked as a user would, once for all the test JVMs on this machine. */
final class Releases {
    private Releases() {}

    /** What this build packaged. Empty when the tests run on bare classes, as they do in an IDE. */
    static Optional<Path> underTest() {
        Path code = Unchecked.get(() -> Path.of(
                Main.class.getProtectionDomain().getCodeSource().getLocation().toURI()));
        if (Files.isDirectory(code)) {
            return Optional.empty();
        }
        Path archive = Unchecked.get(() -> archiveOf(Folders.repository()));
        Path folder = Folders.repository()
                .resolve("acceptance/target/release-" + archive.toFile().lastModified());
        return Optional.of(Folders.fillOnce(folder, () -> unpack(archive, folder)));
    }

    /** Builds a commit, which needs git, Maven and this repository's history. */
    static Path ofCommit(String commit) {
        Path folder = Folders.cache().resolve("quorate-releases").resolve(commit);
        return Folders.fillOnce(folder, () -> {
            Path source = Files.createDirectory(folder.resolve("source"));
            run(Folders.repository(), "git", "archive", "--output=" + folder.resolve("source.tar"), commit);
            run(source, "tar", "-xf", "../source.tar");
            run(source, "mvn", "-B", "-q", "-Dquick", "-Dmaven.test.skip", "-pl", "cli", "-am", "package");
            unpack(archiveOf(source), folder);
            Folders.delete(source);
            Files.delete(folder.resolve("source.tar"));
        });
    }

    private static Path archiveOf(Path checkout) throws IOException {
        try (Stream<Path> files = Files.list(checkout.resolve("cli/target"))) {
            return files.filter(file -> file.toString().endsWith(".tar.gz"))
                    .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
                    .orElseThrow();
        }
    }

    /** The first command prepares the class caches, which make every later start quicker. */
    private static void unpack(Path archive, Path folder) {
        run(folder, "tar", "-xzf", archive.toString(), "--strip-components=1");
        run(folder, folder + "/bin/quorate", "--version");
    }

    private static void run(Path folder, String... command) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        Child.output(builder);
    }
}
