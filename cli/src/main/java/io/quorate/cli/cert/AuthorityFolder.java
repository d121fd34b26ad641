package io.quorate.cli.cert;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import io.quorate.agent.api.SecretsView;
import io.quorate.cli.context.Setting;
import io.quorate.cli.context.Target;
import io.quorate.cli.output.CliException;
import io.quorate.config.ConfigException;
import io.quorate.config.Settings;
import io.quorate.security.Pem;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The folder that {@code init} wrote, as far as certificates go. A context leads to it by its {@code ca-file}. */
public record AuthorityFolder(Path path) {
    /** The key and certificate of the authority in use. */
    public static final String KEY = "ca-key.pem";

    /** The certificates to trust: that authority's and, during a change, its successor's. */
    public static final String TRUSTED = "ca.pem";

    /** The same and the authorities of an existing cluster's client ports, for a context that needs both. */
    public static final String TRUSTED_WITH_OTHERS = "trusted.pem";

    /** A node's key and certificate, in its folder. */
    static final String NODE = "node.pem";

    /** An authority that not every node is known to trust yet, so that it signs nothing. */
    private static final String NEXT = "ca-next-key.pem";

    /** An authority that signs no more, and that nodes may still trust. */
    private static final String PREVIOUS = "ca-previous-key.pem";

    /** A line for each client's certificate that was issued: its subject, a tab, and its issuer. */
    private static final String ISSUED = "issued.txt";

    /**
     * A change of authority that is under way.
     *
     * @param promoted whether the successor signs yet
     */
    record Change(Authority old, Authority successor, boolean promoted) {}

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

    /**
     * Whether nodes were written here, and none with a client port that trusts this authority. That is so without
     * {@code --tls}, and after {@code init --from}, where the nodes keep their own stores.
     */
    boolean hasOnlyNodesThatTrustOthers() throws IOException {
        boolean found = false;
        try (DirectoryStream<Path> nodes = Files.newDirectoryStream(path, "node-*")) {
            for (Path node : nodes) {
                Path zooCfg = node.resolve("zoo.cfg");
                if (Files.isReadable(zooCfg)) {
                    found = true;
                    if (clientPortUsesOurFiles(zooCfg)) {
                        return false;
                    }
                }
            }
        }
        return found;
    }

    /** A node's copy of {@link #TRUSTED} is installed beside the certificate that its agent was given. */
    private static boolean clientPortUsesOurFiles(Path zooCfg) {
        try {
            Settings settings = Settings.read(zooCfg, Map.of());
            Path own = settings.path("agent.tls.certFile");
            return own != null && own.resolveSibling(TRUSTED).equals(settings.path("ssl.trustStore.location"));
        } catch (ConfigException unreadable) {
            return false;
        }
    }

    /** Null if none is under way. These files are all that a change keeps; the nodes tell the rest. */
    @Nullable
    Change change() throws IOException {
        if (Files.exists(path.resolve(NEXT))) {
            return new Change(read(KEY), read(NEXT), false);
        }
        return Files.exists(path.resolve(PREVIOUS)) ? new Change(read(PREVIOUS), read(KEY), true) : null;
    }

    /** Makes a successor, unless a change is under way. */
    void begin() throws IOException, GeneralSecurityException {
        if (change() == null) {
            Pem.replace(
                    path.resolve(NEXT),
                    Authority.create(String.valueOf(path.getFileName())).secretPem());
        }
    }

    void promote(Change change) throws IOException {
        Pem.replace(path.resolve(PREVIOUS), change.old().secretPem());
        Files.move(path.resolve(NEXT), path.resolve(KEY), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Brings the nodes' folders up to date, since one that is installed later must work, and forgets the old key. */
    void finish(Change change) throws IOException, GeneralSecurityException {
        try (DirectoryStream<Path> nodes = Files.newDirectoryStream(path, "node-*")) {
            for (Path node : nodes) {
                if (Files.exists(node.resolve(TRUSTED))) {
                    setTrusted(node.resolve(TRUSTED), change.successor(), true);
                    renewIfSignedBy(node.resolve(NODE), change.old(), Authority.VALIDITY);
                    setTrusted(node.resolve(TRUSTED), change.old(), false);
                }
            }
        }
        Files.delete(path.resolve(PREVIOUS));
    }

    void setTrusted(Authority authority, boolean trusted) throws IOException, GeneralSecurityException {
        setTrusted(path.resolve(TRUSTED), authority, trusted);
        if (Files.exists(path.resolve(TRUSTED_WITH_OTHERS))) {
            setTrusted(path.resolve(TRUSTED_WITH_OTHERS), authority, trusted);
        }
    }

    /** Any other authority in the file stays. */
    private static void setTrusted(Path file, Authority authority, boolean trusted)
            throws IOException, GeneralSecurityException {
        Set<X509Certificate> listed = new LinkedHashSet<>(Pem.certificates(Files.readAllBytes(file)));
        if (trusted ? listed.add(authority.certificate()) : listed.remove(authority.certificate())) {
            Pem.replace(file, Pem.of(List.copyOf(listed)));
        }
    }

    /** Gives a PEM file a new key and a certificate from the authority in use. Says whether it did. */
    boolean renewIfSignedBy(Path file, Authority signer, Duration validity)
            throws IOException, GeneralSecurityException {
        X509Certificate held = certificateIn(file);
        if (held == null || !signer.signed(held)) {
            return false;
        }
        Pem.replace(file, authority().renew(held, validity));
        return true;
    }

    /** Null unless the file is PEM, with a certificate and a key that has no password. */
    static @Nullable X509Certificate certificateIn(Path file) throws IOException, GeneralSecurityException {
        String pem = Files.exists(file) ? Files.readString(file, ISO_8859_1) : "";
        return pem.contains("BEGIN PRIVATE KEY") && pem.contains("BEGIN CERTIFICATE")
                ? Pem.certificates(pem).get(0)
                : null;
    }

    void noteIssued(SecretsView.Certificate client) throws IOException {
        Files.writeString(path.resolve(ISSUED), client.subject() + "\t" + client.issuer() + "\n", CREATE, APPEND, SYNC);
    }

    /** The subjects of the clients that have had a certificate from this authority, whether or not they are running. */
    List<String> issuedBy(Authority authority) throws IOException {
        Path file = path.resolve(ISSUED);
        String ending = "\t" + authority.name();
        return (Files.exists(file) ? Files.readAllLines(file) : List.<String>of())
                .stream()
                        .filter(line -> line.endsWith(ending))
                        .map(line -> line.substring(0, line.length() - ending.length()))
                        .toList();
    }

    /** Keeps other commands from changing the folder until the channel is closed. */
    FileChannel lock() throws IOException {
        FileChannel channel = FileChannel.open(path.resolve(".lock"), CREATE, WRITE);
        if (channel.tryLock() == null) {
            channel.close();
            throw CliException.refused("another cert command is at work in " + path + ". Nothing was changed.");
        }
        return channel;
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
