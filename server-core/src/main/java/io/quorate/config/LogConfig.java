package io.quorate.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a node logs.
 *
 * @param level one of {@link #LEVELS}, or null if none is set
 * @param file null for stdout
 * @param fileBytes the size at which the file is rotated
 * @param keptFiles how many rotated files are kept beside it
 */
public record LogConfig(
        @Nullable String level, boolean json, @Nullable Path file, long fileBytes, int keptFiles) {

    /** From the most talkative to the least. */
    public static final List<String> LEVELS = List.of("trace", "debug", "info", "warn", "error", "off");

    /** Logback keeps no more. */
    static final int MAX_KEPT_FILES = 20;

    public static LogConfig read(Settings settings) {
        return new LogConfig(
                oneOf(settings, "quorate.log.level", "info", LEVELS),
                "json".equals(oneOf(settings, "quorate.log.format", "text", List.of("text", "json"))),
                file(settings, "quorate.log.file"),
                settings.number("quorate.log.fileMegabytes", 100, 1, 1 << 20) << 20,
                settings.integer("quorate.log.keptFiles", 10, 1, MAX_KEPT_FILES));
    }

    /** The path of a rotated file, under any key. */
    public static @Nullable Path file(Settings settings, String key) {
        Path file = settings.path(key);
        if (file != null && settings.get(key, "").matches("(?s)[\"'~].*|.*(\\s#|\\$\\{|%|\\\\).*")) {
            throw settings.error(key, "give a plain path, without quotes, ~, ${...}, %, a backslash or a comment");
        }
        return file;
    }

    private static @Nullable String oneOf(Settings settings, String key, String usual, List<String> choices) {
        String value = settings.get(key);
        if (value == null) {
            settings.uses(key, usual);
            return null;
        }
        String choice = value.toLowerCase(Locale.ROOT);
        if (!choices.contains(choice)) {
            throw settings.error(key, "'" + Settings.shown(value) + "' is not one of " + String.join(", ", choices));
        }
        return settings.uses(key, choice);
    }
}
