package io.quorate.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.storage.disk.Disk;
import io.quorate.storage.disk.SmallFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A properties file in ISO-8859-1, as Apache reads it, that remembers its lines.
 *
 * @param byteOrderMark whether one was skipped
 */
public record PropertiesFile(Path path, List<Line> lines, boolean byteOrderMark) {
    static final int MAX_BYTES = 1 << 20;
    private static final Pattern NO_SETTING = Pattern.compile("(?s)[ \\t\\f]*+(\\\\|[#!].*)?");
    private static final String BYTE_ORDER_MARK = new String("\ufeff".getBytes(UTF_8), ISO_8859_1);

    /**
     * A setting with its continuation lines, a comment or a blank line.
     *
     * @param key null unless it is a setting
     */
    public record Line(int number, String text, @Nullable String key, String value) {}

    public static PropertiesFile read(Path path) {
        try (InputStream in = Files.newInputStream(path)) {
            return parse(path, in.readNBytes(MAX_BYTES + 1));
        } catch (IOException e) {
            throw new ConfigException(path + ": " + FileFaults.reason(e));
        }
    }

    static PropertiesFile read(Disk disk, Path path) {
        try {
            return parse(path, SmallFiles.bytes(disk, path, MAX_BYTES + 1));
        } catch (IOException e) {
            throw ConfigException.unreadable(path + ": " + FileFaults.reason(e), e);
        }
    }

    static PropertiesFile parse(Path path, byte[] bytes) {
        String whole = new String(bytes, ISO_8859_1);
        if (bytes.length > MAX_BYTES) {
            throw new ConfigException(path + ": it is over 1 MiB, so it is not a configuration file");
        }
        if (whole.indexOf(0) >= 0) {
            throw new ConfigException(path + ": it has zero bytes, as UTF-16 and binary files do. Save it as UTF-8");
        }
        boolean marked = whole.startsWith(BYTE_ORDER_MARK);
        List<String> physical =
                whole.substring(marked ? BYTE_ORDER_MARK.length() : 0).lines().toList();
        List<Line> lines = new ArrayList<>();
        int next = 0;
        while (next < physical.size()) {
            int first = next++;
            if (NO_SETTING.matcher(physical.get(first)).matches()) {
                lines.add(new Line(next, physical.get(first), null, ""));
                continue;
            }
            while (next < physical.size() && continues(physical.get(next - 1))) {
                next++;
            }
            lines.add(setting(path, first + 1, String.join("\n", physical.subList(first, next))));
        }
        return new PropertiesFile(path, List.copyOf(lines), marked);
    }

    private static boolean continues(String line) {
        int end = line.length();
        while (end > 0 && line.charAt(end - 1) == '\\') {
            end--;
        }
        return (line.length() - end) % 2 == 1;
    }

    private static Line setting(Path path, int number, String text) {
        Properties one = new Properties();
        try {
            one.load(new StringReader(text));
        } catch (IOException | IllegalArgumentException e) {
            throw new ConfigException(
                    path + ":" + number + ": \\u starts a character code. Write a backslash twice, or use / in a path");
        }
        String key = one.stringPropertyNames().stream().findFirst().orElse(null);
        return new Line(
                number, text, key, key == null ? "" : one.getProperty(key, "").trim());
    }

    /** The line that sets {@code key} to {@code value}, escaped as the format requires. */
    public static String line(String key, String value) {
        Properties one = new Properties();
        one.setProperty(key, value);
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        try {
            one.store(stored, null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // The first line is a comment with the date. Scripts that read zoo.cfg do not expect escaped colons.
        return stored.toString(ISO_8859_1).lines().toList().get(1).replace("\\:", ":");
    }
}
