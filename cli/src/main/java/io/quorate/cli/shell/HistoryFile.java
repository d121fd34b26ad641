package io.quorate.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.cli.Words;
import io.quorate.cli.context.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** The commands that outlive the shell. A line that could hold a secret is left out whole, since half a command may do harm. */
final class HistoryFile {
    static final int MAX_LINES = 2000;

    private static final int MAX_LINE_CHARS = 2000;
    private static final Pattern SUSPECT =
            Pattern.compile("(?i)pass|pwd=|secret|token|key[^=]*=|credential|digest:|auth:[^:]|bearer|://");

    private final Path file;
    private final CommandSpec root;

    HistoryFile(Path home, CommandSpec root) {
        this.file = home.resolve("history");
        this.root = root;
    }

    List<String> load() throws IOException {
        if (!Files.exists(file)) {
            return List.of();
        }
        List<String> lines = new String(Files.readAllBytes(file), UTF_8).lines().toList();
        List<String> recent = lines.subList(Math.max(0, lines.size() - MAX_LINES), lines.size());
        if (lines.size() > 2 * MAX_LINES) {
            PrivateFiles.replace(file, String.join("\n", recent) + "\n");
        }
        return recent;
    }

    /** Appends at once, so that several shells can share the file. */
    void add(String line) throws IOException {
        if (harmless(line)) {
            if (!Files.exists(file)) {
                PrivateFiles.replace(file, "");
            }
            Files.writeString(file, line + "\n", StandardOpenOption.APPEND);
        }
    }

    boolean harmless(String line) {
        List<String> words = Words.of(line).texts();
        if (words.isEmpty() || line.startsWith(" ") || line.length() > MAX_LINE_CHARS) {
            return false;
        }
        Cursor cursor = new Cursor(root);
        for (String word : words) {
            ArgSpec expected = cursor.expected(word);
            Cursor.Role role = cursor.advance(word);
            // What is not understood may be a mistyped addauth, or a password typed at the wrong prompt.
            if (role == Cursor.Role.UNKNOWN || cursor.builtin() == Builtin.ADDAUTH) {
                return false;
            }
            String label = expected == null ? "" : expected.paramLabel();
            if (role == Cursor.Role.VALUE && (label.equals("DATA") || (expected == null && cursor.builtin() == null))) {
                return false;
            }
            boolean named =
                    role == Cursor.Role.VALUE && (label.matches("FILE|ZNODE") || cursor.builtin() == Builtin.CD);
            boolean bare = role == Cursor.Role.COMMAND || (role == Cursor.Role.OPTION && !word.contains("="));
            if (!named && !bare && SUSPECT.matcher(word).find()) {
                return false;
            }
        }
        return true;
    }
}
