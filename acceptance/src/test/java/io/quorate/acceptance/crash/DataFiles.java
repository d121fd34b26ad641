package io.quorate.acceptance.crash;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.quorate.acceptance.harness.Node;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** A node's files, read without any of the server's code. */
final class DataFiles {
    /** The tests write far less; the rest of a log is preallocated space. */
    private static final int SEARCHED_BYTES = 1 << 20;

    /** A place in a file. */
    record Place(Path file, int offset) {
        void flipBit() throws IOException {
            try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
                bytes.seek(offset);
                int original = bytes.read();
                bytes.seek(offset);
                bytes.write(original ^ 1);
            }
        }
    }

    private DataFiles() {}

    static Optional<Place> findInLogs(Node node, String text) throws IOException {
        try (Stream<Path> files = Files.list(node.dataDir().resolve("version-2"))) {
            for (Path log : files.filter(file -> file.getFileName().toString().startsWith("log."))
                    .toList()) {
                try (InputStream in = Files.newInputStream(log)) {
                    int offset = new String(in.readNBytes(SEARCHED_BYTES), ISO_8859_1).indexOf(text);
                    if (offset >= 0) {
                        return Optional.of(new Place(log, offset));
                    }
                }
            }
        }
        return Optional.empty();
    }

    static long currentEpoch(Node node) throws IOException {
        return Long.parseLong(Files.readString(node.dataDir().resolve("version-2/currentEpoch"))
                .strip());
    }
}
