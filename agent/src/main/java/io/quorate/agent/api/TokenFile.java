package io.quorate.agent.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * What a token file holds: either one line, which is an admin's token, or the line {@code [tokens]} and then a {@code
 * NAME ROLE SECRET} on each line. Without that heading, a list cut off in its first line would be a one-line file, and
 * the token would be a name or a comment that anyone can guess. No message quotes the file.
 */
public record TokenFile(List<Token> tokens) {
    /** Shorter secrets can be guessed. */
    public static final int MIN_SECRET_CHARS = 16;

    private static final int MAX_BYTES = 64 << 10;
    private static final int MAX_SECRET_CHARS = 4096;
    private static final String HEADING = "[tokens]";

    public record Token(String name, Role role, String secret) {
        @Override
        public String toString() {
            return name + " (" + role.word() + ")";
        }
    }

    public static TokenFile read(Path file) throws IOException {
        return parse(text(file));
    }

    /** Throws if the file cannot be read or is too large. */
    public static String text(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IOException("a token file has at most " + MAX_BYTES + " bytes");
            }
            return new String(bytes, UTF_8);
        }
    }

    public static TokenFile parse(String text) throws IOException {
        String clean = text.replace("\ufeff", "");
        List<String> lines = clean.lines().map(String::strip).toList();
        List<String> filled = lines.stream().filter(line -> !line.isEmpty()).toList();
        if (filled.size() > 1 && filled.get(0).equalsIgnoreCase(HEADING)) {
            return named(lines, lines.indexOf(filled.get(0)) + 1);
        }
        if (filled.size() > 1 && filled.get(0).startsWith("#")) {
            throw new IOException("line " + (lines.indexOf(filled.get(0)) + 1)
                    + ": a comment may only come below the line " + HEADING);
        }
        String secret = clean.strip();
        if (HEADING.startsWith(secret.toLowerCase(Locale.ROOT))) {
            throw new IOException("it holds no token");
        }
        if (secret.length() > MAX_SECRET_CHARS || !secret.matches("[ -~]+")) {
            throw new IOException("it must hold one line of up to " + MAX_SECRET_CHARS
                    + " printable ASCII characters, or start with the line " + HEADING
                    + " and have NAME ROLE SECRET on each further line");
        }
        // Taken whole, such a line would be an admin's token whatever role it names.
        if (secret.matches("(?i)\\S+ +(read|backup|admin) +.{" + MIN_SECRET_CHARS + ",}")) {
            throw new IOException("a line of NAME ROLE SECRET needs the line " + HEADING + " above it");
        }
        return new TokenFile(List.of(new Token("default", Role.ADMIN, secret)));
    }

    private static TokenFile named(List<String> lines, int first) throws IOException {
        List<Token> tokens = new ArrayList<>();
        Set<String> names = new HashSet<>();
        Set<String> secrets = new HashSet<>();
        for (int index = first; index < lines.size(); index++) {
            String line = lines.get(index);
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            String where = "line " + (index + 1) + ": ";
            Token token = token(line, where);
            if (!names.add(token.name()) || !secrets.add(token.secret())) {
                throw new IOException(where + "an earlier line has the same name or the same secret");
            }
            tokens.add(token);
        }
        if (tokens.isEmpty()) {
            throw new IOException("it holds no token");
        }
        return new TokenFile(List.copyOf(tokens));
    }

    /** The secret is the rest of the line, so that any token of a one-line file can be listed. */
    private static Token token(String line, String where) throws IOException {
        String[] fields = line.split("[ \t]+", 3);
        if (fields.length < 3) {
            throw new IOException(where + "expected NAME ROLE SECRET");
        }
        if (!fields[0].matches("[A-Za-z0-9][A-Za-z0-9._@-]{0,30}")) {
            throw new IOException(where + "a name has up to 31 letters, digits and . _ @ -");
        }
        Role role = Arrays.stream(Role.values())
                .filter(known -> known.word().equalsIgnoreCase(fields[1]))
                .findFirst()
                .orElseThrow(() -> new IOException(where + "the role must be read, backup or admin"));
        String secret = fields[2];
        if (secret.matches(".*[ \t]#.*")) {
            throw new IOException(where + "a comment needs a line of its own");
        }
        if (secret.matches("([\"']).*\\1")) {
            throw new IOException(where + "write the secret without quotes");
        }
        if (secret.length() < MIN_SECRET_CHARS || secret.length() > MAX_SECRET_CHARS || !secret.matches("[ -~]+")) {
            throw new IOException(where + "a secret has " + MIN_SECRET_CHARS + " to " + MAX_SECRET_CHARS
                    + " printable ASCII characters");
        }
        return new Token(fields[0], role, secret);
    }

    /** The one that a caller sends: the first of the highest role, since later ones may not have reached every node. */
    public Token strongest() {
        return tokens.stream()
                .reduce((best, next) -> best.role().includes(next.role()) ? best : next)
                .orElseThrow();
    }
}
