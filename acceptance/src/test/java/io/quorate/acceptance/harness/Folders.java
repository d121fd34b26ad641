package io.quorate.acceptance.harness;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.file.PathUtils;

/** Whole folders. */
public final class Folders {
    private static final String READY = "ready";

    private Folders() {}

    /** The root of the checkout. Tests run in the module's folder. */
    public static Path repository() {
        return Path.of(System.getProperty("basedir", "")).toAbsolutePath().getParent();
    }

    /** Where fetched and built programs stay from one run to the next. */
    public static Path cache() {
        String home = System.getProperty("user.home");
        return Path.of(System.getProperty("localRepository", home + "/.m2/repository"), ".cache");
    }

    /** Has an empty folder filled, unless some test JVM on this machine has done so. */
    public static synchronized Path fillOnce(Path folder, Unchecked.Step install) {
        Unchecked.run(() -> {
            Path lockFile = Files.createDirectories(folder.getParent()).resolve(folder.getFileName() + ".lock");
            try (FileChannel channel = FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                    FileLock held = channel.lock()) {
                if (!Files.exists(folder.resolve(READY))) {
                    delete(folder);
                    Files.createDirectory(folder);
                    install.run();
                    Files.createFile(folder.resolve(READY));
                }
            }
        });
        return folder;
    }

    public static void copy(Path from, Path to) throws IOException {
        PathUtils.copyDirectory(from, Files.createDirectories(to));
    }

    public static void delete(Path folder) throws IOException {
        if (Files.exists(folder)) {
            PathUtils.deleteDirectory(folder);
        }
    }

    static Path resource(String name) {
        return Unchecked.get(() -> Path.of(Folders.class.getResource(name).toURI()));
    }
}
