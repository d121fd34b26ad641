package io.quorate.cli.playbook;

import io.quorate.cli.context.Launch;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Playbooks by name: the shipped ones, and the operator's own in {@code QUORATE_HOME/playbooks}, which win. */
public final class Library {
    private static final int MAX_BYTES = 256 * 1024;

    record Source(String file, String text) {}

    private final Map<String, Path> files = new TreeMap<>();

    public Library(Path home) throws IOException {
        String installation = Launch.installation();
        if (installation != null) {
            add(Path.of(installation, "playbooks"));
        }
        add(home.resolve("playbooks"));
    }

    private void add(Path folder) throws IOException {
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> found = Files.newDirectoryStream(folder, "*.{yaml,yml}")) {
                found.forEach(file -> files.put(file.getFileName().toString().replaceFirst("\\.ya?ml$", ""), file));
            }
        }
    }

    public List<String> names() {
        return List.copyOf(files.keySet());
    }

    Source load(String nameOrFile) throws IOException {
        Path file = files.getOrDefault(nameOrFile, Path.of(nameOrFile));
        if (!Files.exists(file) || Files.isDirectory(file)) {
            throw CliException.usage("there is no playbook or file named '" + nameOrFile + "'")
                    .advise("The playbooks are: " + Text.list(names()));
        }
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        }
        if (bytes.length > MAX_BYTES) {
            throw CliException.usage(file + " is over " + Text.bytes(MAX_BYTES) + ", too large for a playbook");
        }
        try (Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
            StringWriter text = new StringWriter();
            reader.transferTo(text);
            return new Source(file.toString(), text.toString());
        } catch (CharacterCodingException e) {
            throw CliException.usage(file + " is not UTF-8; save it in that encoding");
        }
    }
}
