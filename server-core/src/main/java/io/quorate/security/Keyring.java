package io.quorate.security;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The key and the trust that some ports go by, and the files that those came from. Any thread may call. */
public interface Keyring {
    Credentials credentials();

    boolean needsCertificate();

    /** Why the files on disk are not the ones in use. */
    @Nullable
    String problem();

    /** The file of the key and its certificate. Null unless that is one PEM file with no password, and is reloaded. */
    @Nullable
    Path keyFile();

    /** The file of the authorities. Null unless that is a PEM file, and is reloaded. */
    @Nullable
    Path trustFile();

    /** Takes up changed files now. */
    void reload();
}
