package io.quorate.acceptance.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Folders;
import io.quorate.server.Build;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code mvn package} leaves, run outside the checkout, without root, from a path with a space. */
@Tag("tools")
class PackagesTest {
    private static final Path BUILT = Folders.repository().resolve("cli/target");
    private static final String VERSION = Build.CURRENT.version();

    private Path installed;
    private Path home;

    @BeforeEach
    void makeFolders(@TempDir Path folder) throws IOException {
        installed = Files.createDirectory(folder.resolve("my programs"));
        home = Files.createDirectory(folder.resolve("my home"));
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxrwxrwx"));
    }

    @Test
    void theArchiveRunsTheDemo() {
        run("tar", "-xzf", BUILT.resolve("quorate-" + VERSION + ".tar.gz"), "-C", installed);
        Path top = installed.resolve("quorate-" + VERSION);
        assertThat(installed.toFile().list()).containsOnly("quorate-" + VERSION);
        assertThat(top.toFile().list()).contains("bin", "lib", "playbooks", "completions");
        assertThat(top.resolve("lib/server").toFile().list()).noneMatch(jar -> jar.startsWith("zookeeper"));
        assertThat(top.resolve("conf/quorate-backup.service")).isNotEmptyFile();
        assertWorks(top.resolve("bin/quorate"));
    }

    @Test
    void theDebianPackageRunsTheDemo() {
        run("dpkg-deb", "--extract", BUILT.resolve("quorate_" + VERSION + "_all.deb"), installed);
        for (String file : List.of(
                "lib/systemd/system/quorate.service",
                "lib/systemd/system/quorate-backup.service",
                "usr/share/man/man1/quorate.1",
                "usr/share/bash-completion/completions/quorate",
                "usr/share/zsh/vendor-completions/_quorate",
                "usr/share/fish/vendor_completions.d/quorate.fish")) {
            assertThat(installed.resolve(file)).isNotEmptyFile();
        }
        assertWorks(installed.resolve("usr/bin/quorate"));
    }

    private void assertWorks(Path launcher) {
        assertThat(asUser(launcher, "demo")).containsPattern("writes lost +0");
        assertThat(asUser(launcher, "playbook", "list")).contains("rolling-restart");
    }

    private String asUser(Path launcher, String... arguments) {
        List<Object> command = new ArrayList<>();
        if (System.getProperty("user.name").equals("root")) {
            command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        command.addAll(List.of("env", "-i", "PATH=/usr/bin:/bin", "HOME=" + home));
        command.addAll(List.of("JAVA_HOME=" + System.getProperty("java.home"), launcher));
        command.addAll(List.of(arguments));
        return run(command.toArray());
    }

    private String run(Object... command) {
        return Child.output(new ProcessBuilder(
                        List.of(command).stream().map(Object::toString).toList())
                .directory(home.toFile()));
    }
}
