package io.quorate.cli.context;

import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Saved targets: one properties file each under {@code QUORATE_HOME/contexts}, and the name of the current one. */
public final class Contexts {
    private static final String SUFFIX = ".properties";

    private final Path directory;

    public Contexts(Path home) {
        this.directory = home.resolve("contexts");
    }

    public List<String> names() throws IOException {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(SUFFIX))
                    .map(name -> name.substring(0, name.length() - SUFFIX.length()))
                    .sorted()
                    .toList();
        }
    }

    public boolean exists(String name) {
        return Files.exists(file(name));
    }

    public Target load(String name) throws IOException {
        if (!exists(name)) {
            throw CliException.usage("there is no context named " + name)
                    .advise("Saved contexts: " + Text.list(names()));
        }
        Properties saved = new Properties();
        saved.load(new StringReader(Files.readString(file(name)).replace("\uFEFF", "")));
        Map<Setting, String> settings = new EnumMap<>(Setting.class);
        for (Setting setting : Setting.values()) {
            if (saved.remove(setting.key()) instanceof String value) {
                settings.put(setting, value.strip());
            }
        }
        if (!saved.isEmpty()) {
            throw CliException.usage(file(name) + ": unknown key " + Text.list(saved.keySet()));
        }
        return new Target(name, settings);
    }

    /** Saves or replaces a context. */
    public void save(String name, Map<Setting, String> settings) throws IOException {
        Properties saved = new Properties();
        settings.forEach((setting, value) -> saved.setProperty(setting.key(), setting.portable(value)));
        StringWriter text = new StringWriter();
        saved.store(text, null);
        PrivateFiles.replace(file(name), text.toString());
    }

    public void delete(String name) throws IOException {
        if (name.equals(current())) {
            Files.delete(currentFile());
        }
        Files.deleteIfExists(file(name));
    }

    /** The context that is used when a command names no cluster. */
    public @Nullable String current() throws IOException {
        return Files.exists(currentFile()) ? Files.readString(currentFile()).strip() : null;
    }

    public void use(String name) throws IOException {
        load(name);
        PrivateFiles.replace(currentFile(), name + "\n");
    }

    private Path currentFile() {
        return directory.resolve("current");
    }

    private Path file(String name) {
        if (!name.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,63}")) {
            throw CliException.usage("'" + name + "' cannot name a context: use letters, digits, '.', '_' and '-'");
        }
        return directory.resolve(name + SUFFIX);
    }
}
