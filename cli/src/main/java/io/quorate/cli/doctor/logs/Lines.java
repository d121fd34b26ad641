package io.quorate.cli.doctor.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The lines of a log. Unlike {@code BufferedReader} it keeps only the start of an overlong one. */
final class Lines implements Closeable {
    static final int MAX_LINE_CHARS = 2048;
    private static final int BUFFER = 1 << 16;

    private final Reader reader;
    private final char[] buffer = new char[BUFFER];
    private final StringBuilder carried = new StringBuilder();
    private int position;
    private int limit;

    Lines(InputStream bytes) {
        reader = new InputStreamReader(bytes, UTF_8);
    }

    static Lines open(Path file) throws IOException {
        InputStream bytes = Files.newInputStream(file);
        try {
            return new Lines(file.toString().endsWith(".gz") ? new GZIPInputStream(bytes, BUFFER) : bytes);
        } catch (IOException e) {
            bytes.close();
            throw e;
        }
    }

    /** Null at the end. White space at the end of a line, a CR included, is dropped. */
    @Nullable
    String next() throws IOException {
        carried.setLength(0);
        while (position < limit || fill()) {
            int start = position;
            int end = start;
            while (end < limit && buffer[end] != '\n') {
                end++;
            }
            boolean complete = end < limit;
            position = complete ? end + 1 : end;
            int kept = Math.min(end - start, MAX_LINE_CHARS - carried.length());
            if (complete && carried.isEmpty()) {
                return new String(buffer, start, kept).stripTrailing();
            }
            carried.append(buffer, start, kept);
            if (complete) {
                return carried.toString().stripTrailing();
            }
        }
        return carried.isEmpty() ? null : carried.toString().stripTrailing();
    }

    private boolean fill() throws IOException {
        position = 0;
        limit = Math.max(0, reader.read(buffer));
        return limit > 0;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
