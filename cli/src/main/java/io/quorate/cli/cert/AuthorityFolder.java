package io.quorate.cli.cert;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.quorate.cli.context.Setting;
import io.quorate.cli.context.Target;
import io.quorate.cli.output.CliException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folder that {@code init} wrote, as far as certificates go. A context leads to it by its {@code ca-file}. */
public record AuthorityFolder(Path path) {
    /** The key and certificate of the authority in use. */
    public static final String KEY = "ca-key.pem";

    /** The certificates to trust: that authority's and, during a change, its successor's. */
    public static final String TRUSTED = "ca.pem";

    public static AuthorityFolder of(Target target) {
        Path trusted = target.file(Setting.CA_FILE);
        if (trusted == null || !Files.exists(trusted.resolveSibling(KEY))) {
            throw CliException.usage(
                            trusted == null
                                    ? "no authority is known, because there is no --ca-file"
                                    : "the authority's key, " + KEY + ", is not beside " + trusted)
                    .advise("Use the context that 'quorate init' saved, or give --ca-file with the " + TRUSTED
                            + " in the folder that it wrote.");
        }
        return new AuthorityFolder(trusted.toAbsolutePath().resolveSibling(""));
    }

    /** The authority that signs a new node's certificate. */
    public Authority authority() throws IOException {
        return read(KEY);
    }

    /** What a new node or client is to trust, as PEM. */
    public String trustedPem() throws IOException {
        return Files.readString(path.resolve(TRUSTED), ISO_8859_1);
    }

    private Authority read(String name) throws IOException {
        Path file = path.resolve(name);
        String pem = Files.readString(file, ISO_8859_1);
        try {
            return Authority.parse(pem);
        } catch (IOException | RuntimeException e) {
            throw CliException.usage(file + " is not an authority that init wrote: " + e.getMessage());
        }
    }
}
