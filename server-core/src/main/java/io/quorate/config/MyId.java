package io.quorate.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The file in dataDir that says which server line is this node's. */
public final class MyId {
    public static final String FILE_NAME = "myid";

    private static final int MAX_BYTES = 256;

    private MyId() {}

    public static long read(Path file) {
        String text;
        try (InputStream in = Files.newInputStream(file)) {
            text = new String(in.readNBytes(MAX_BYTES), UTF_8);
        } catch (IOException e) {
            throw ConfigException.unreadable(
                    file + ": " + FileFaults.reason(e)
                            + ". It must hold the N of this node's server.N line. If the node has run before, check that its"
                            + " disk is mounted",
                    e);
        }
        String line = text.replace("\ufeff", "")
                .strip()
                .lines()
                .findFirst()
                .orElse("")
                .strip();
        if (!line.matches("[0-9]{1,18}")) {
            throw new ConfigException(file + ": '" + Settings.shown(line)
                    + "' is not a whole number. It must be the N of this node's server.N line");
        }
        return Long.parseLong(line);
    }
}
