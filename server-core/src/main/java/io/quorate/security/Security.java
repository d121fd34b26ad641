package io.quorate.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.util.concurrent.DefaultThreadFactory;
import io.quorate.client.session.Authenticator;
import io.quorate.client.session.PasswordSource;
import io.quorate.client.session.SessionPasswords;
import io.quorate.config.Loader;
import io.quorate.config.NodeConfig;
import io.quorate.config.Settings;
import java.security.SecureRandom;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node's security settings, with their files loaded and their logins made. Threads start on first use. */
public final class Security implements AutoCloseable {
    private static final String SECRET_FILE = "quorate.sessionSecretFile";
    private static final int MIN_SECRET_BYTES = 16;

    // Apart, so that a storm of clients cannot hold up an election. A peer's work may wait on a name server or a KDC.
    private final ExecutorService clientWorkers =
            workers("client-auth", Math.max(1, Runtime.getRuntime().availableProcessors() / 2));
    private final ExecutorService peerWorkers = workers("peer-auth", 4);

    private final Settings settings;
    private final @Nullable SessionPasswords passwords;
    private final @Nullable Tls clientTls;
    private final @Nullable Tls peerTls;
    private final PeerCertificates peers;
    private final @Nullable ClientSasl clientSasl;
    private final @Nullable PeerSasl peerSasl;
    private final AuthSettings auth;
    private final boolean clientPortUnified;
    private final boolean dialsWithTls;
    private final boolean peerPortsUnified;

    static {
        // A caller could otherwise make the node sign handshakes without end on one connection. The JDK reads this
        // property once, at the first handshake that it accepts, so it holds for every port.
        System.setProperty("jdk.tls.rejectClientInitiatedRenegotiation", "true");
    }

    /** Throws a {@link io.quorate.config.ConfigException} for any setting that cannot be honoured. */
    public Security(NodeConfig config) {
        this(config, Loader.EVERYTHING);
    }

    /** With a loader that leaves parts out, it is good for checking only. */
    public Security(NodeConfig config, Loader loader) {
        settings = config.settings();
        passwords = settings.get(SECRET_FILE) == null ? null : loader.load(() -> readPasswords(settings));
        clientPortUnified = settings.flag("client.portUnification", false);
        dialsWithTls = settings.flag("sslQuorum", false);
        peerPortsUnified = settings.flag("portUnification", false);
        boolean ensemble = !config.standalone();
        boolean clientsUseTls = clientPortUnified || config.secureClient() != null;
        boolean peersUseTls = ensemble && (dialsWithTls || peerPortsUnified);
        clientTls = clientsUseTls ? loader.load(() -> new Tls(TlsKeys.client(settings))) : null;
        peers = new PeerCertificates(
                config.id(),
                config.members(),
                peersUseTls
                        && settings.flag("ssl.quorum.hostnameVerification", true)
                        && settings.flag("ssl.quorum.clientHostnameVerification", true));
        peerTls = peersUseTls ? loader.load(() -> new Tls(TlsKeys.quorum(settings), peers)) : null;
        Jaas jaas = loader.load(() -> new Jaas(settings));
        clientSasl = jaas == null ? null : loader.load(() -> ClientSasl.read(settings, jaas));
        peerSasl = jaas == null || !ensemble ? null : loader.load(() -> PeerSasl.read(settings, jaas));
        auth = AuthSettings.read(settings, clientsUseTls, clientSasl != null);
        allTls().forEach(Tls::startReloading);
    }

    /** SASL replies come back through {@code loop}. */
    public Authenticator authenticator(Executor loop) {
        ClientSasl sasl = clientSasl;
        boolean saslRequired = auth.requiredSchemes().contains("sasl");
        return new ClientAuthenticator(
                auth, () -> sasl == null ? ClientAuthenticator.NO_SASL : sasl.start(saslRequired, clientWorkers, loop));
    }

    public PasswordSource sessionPasswords() {
        return passwords == null ? new PasswordSource.Cluster(new SecureRandom()) : new PasswordSource.Fixed(passwords);
    }

    /** If there are any, a client needs an identity in one of them. */
    public Set<String> requiredSchemes() {
        return auth.requiredSchemes();
    }

    /** The schemes that ACLs may use, besides {@code world} and {@code auth}. */
    public Set<String> aclSchemes() {
        return auth.schemes().stream()
                .filter(scheme -> !scheme.equals("ensemble"))
                .collect(Collectors.toUnmodifiableSet());
    }

    public @Nullable Tls clientTls() {
        return clientTls;
    }

    /** Whether the plaintext client port takes TLS too. */
    public boolean clientPortUnified() {
        return clientPortUnified;
    }

    public @Nullable Tls peerTls() {
        return peerTls;
    }

    public PeerCertificates peers() {
        return peers;
    }

    public boolean dialsWithTls() {
        return dialsWithTls;
    }

    /** Whether the peer ports take both TLS and plaintext. */
    public boolean peerPortsUnified() {
        return peerPortsUnified;
    }

    public @Nullable PeerSasl peerSasl() {
        return peerSasl;
    }

    public Executor clientWorkers() {
        return clientWorkers;
    }

    public Executor peerWorkers() {
        return peerWorkers;
    }

    /** Only once the replica thread has ended, since it hands work to these threads. */
    @Override
    public void close() {
        clientWorkers.shutdownNow();
        peerWorkers.shutdownNow();
        allTls().forEach(Tls::close);
    }

    private Stream<Tls> allTls() {
        return Stream.concat(Stream.ofNullable(clientTls), Stream.ofNullable(peerTls));
    }

    private static SessionPasswords readPasswords(Settings settings) {
        byte[] secret =
                SecretFiles.text(settings, SECRET_FILE, ISO_8859_1).trim().getBytes(ISO_8859_1);
        if (secret.length < MIN_SECRET_BYTES) {
            throw settings.error(
                    SECRET_FILE,
                    "the secret has fewer than " + MIN_SECRET_BYTES + " bytes. Make one with 'openssl rand -hex 32'");
        }
        return SessionPasswords.keyed(secret);
    }

    private static ExecutorService workers(String name, int threads) {
        return Executors.newFixedThreadPool(threads, new DefaultThreadFactory(name, true));
    }
}
