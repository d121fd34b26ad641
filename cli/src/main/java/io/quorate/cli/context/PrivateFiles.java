package io.quorate.cli.context;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Writes the CLI's small files, which only their owner can read. */
public final class PrivateFiles {
    private static final int SECRET_BYTES = 32;

    private PrivateFiles() {}

    /** Makes the folder if need be. Another process reads the old text or the new. */
    public static void replace(Path file, String text) throws IOException {
        Path folder = Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
        Path draft = Files.writeString(Files.createTempFile(folder, "draft", null), text);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** The line of a new token or session secret. */
    public static String newSecret() {
        byte[] secret = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(secret);
        return HexFormat.of().formatHex(secret) + "\n";
    }
}
