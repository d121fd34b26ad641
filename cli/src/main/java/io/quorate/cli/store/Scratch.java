package io.quorate.cli.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/** A private folder that is gone when the work is done. */
public record Scratch(Path path) implements Closeable {
    private static final String PREFIX = ".quorate-";

    public static Scratch create() throws IOException {
        return new Scratch(Files.createTempDirectory(PREFIX));
    }

    public static Scratch in(Path parent) throws IOException {
        return new Scratch(Files.createTempDirectory(parent, PREFIX));
    }

    @Override
    public void close() throws IOException {
        FileUtils.deleteDirectory(path.toFile());
    }
}
