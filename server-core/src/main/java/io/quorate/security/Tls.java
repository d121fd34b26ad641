package io.quorate.security;

import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.quorate.config.Settings;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CertPathValidator;
import java.security.cert.CertificateException;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.PKIXRevocationChecker;
import java.security.cert.X509CertSelector;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.CertPathTrustManagerParameters;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The TLS contexts that one family of keys describes. A reload affects new connections only. */
public final class Tls implements Keyring, AutoCloseable {
    /** A certificate that names this host is a client's, and no peer port takes it. */
    public static final String CLIENT_ONLY_HOST = "client.quorate.invalid";

    private static final Logger LOG = LoggerFactory.getLogger(Tls.class);

    private record Contexts(
            SslContext accepting, SslContext dialling, List<X509Certificate> certificates, Credentials credentials) {}

    private final TlsKeys keys;
    private final @Nullable PeerCertificates peers;
    private final boolean reloads;
    private final Renewable<Contexts> contexts;
    private final CallerCertificates callers = new CallerCertificates();

    Tls(TlsKeys keys) {
        this(keys, null);
    }

    /** With {@code peers}, callers are nodes. */
    Tls(TlsKeys keys, @Nullable PeerCertificates peers) {
        this.peers = peers;
        this.keys = keys;
        reloads = keys.reloads();
        List<Path> files = Stream.concat(keys.keyStore().files().stream(), keys.trustStore().files().stream())
                .toList();
        contexts = new Renewable<>("the stores of " + keys.prefix() + "*", files, this::load);
    }

    /** For the agent, when it uses the {@code ssl.quorum} stores as Apache's AdminServer does. */
    public static Tls forAgent(Settings settings, boolean needsClientCertificate) {
        Tls tls = new Tls(TlsKeys.admin(settings, needsClientCertificate ? ClientAuth.REQUIRE : ClientAuth.NONE));
        tls.startReloading();
        return tls;
    }

    public SslContext accepting() {
        return contexts.current().accepting();
    }

    /** An engine needs the other end's host, as configured. */
    public SslContext dialling() {
        return contexts.current().dialling();
    }

    /** Those of its own keys. */
    public List<X509Certificate> certificates() {
        return contexts.current().certificates();
    }

    /** Those that it has accepted. */
    public CallerCertificates callers() {
        return callers;
    }

    @Override
    public Credentials credentials() {
        return contexts.current().credentials();
    }

    @Override
    public boolean needsCertificate() {
        return keys.clientAuth() == ClientAuth.REQUIRE;
    }

    @Override
    public @Nullable String problem() {
        return contexts.problem();
    }

    @Override
    public @Nullable Path keyFile() {
        Store store = keys.keyStore();
        return reloads && store.isPem() && !store.hasPassword() ? store.file() : null;
    }

    @Override
    public @Nullable Path trustFile() {
        Store store = keys.trustStore();
        return reloads && store.isPem() ? store.file() : null;
    }

    @Override
    public void reload() {
        if (reloads) {
            contexts.reload();
        }
    }

    @Override
    public void close() {
        contexts.close();
    }

    void startReloading() {
        if (reloads) {
            contexts.start();
        }
    }

    /** A start has nothing better to fall back on, so only a reload is held against what is in use. */
    private Contexts load(@Nullable Contexts inUse) {
        List<List<X509Certificate>> chains = new ArrayList<>();
        KeyManagerFactory own = ownKey(chains, inUse != null);
        List<X509Certificate> certificates =
                chains.stream().map(chain -> chain.get(0)).toList();
        HostCheckingTrust trust = keys.trustStore().file() == null ? null : trust(certificates, inUse != null);
        Credentials credentials =
                new Credentials(chains.get(0), trust == null ? List.of() : List.of(trust.getAcceptedIssuers()));
        if (inUse == null) {
            certificates.forEach(this::warnUnlessCurrent);
        } else {
            try {
                credentials.checkSucceeds(inUse.credentials());
                if (trust != null) {
                    trust.checkPeersWouldTake(inUse.credentials().own(), credentials.own());
                }
            } catch (CertificateException e) {
                throw keys.keyStore().error(keys.keyStore().file() + ": " + e.getMessage());
            }
        }
        return new Contexts(
                build(SslContextBuilder.forServer(own).clientAuth(keys.clientAuth()), trust),
                build(SslContextBuilder.forClient().keyManager(own).endpointIdentificationAlgorithm(null), trust),
                certificates,
                credentials);
    }

    private SslContext build(SslContextBuilder builder, @Nullable TrustManager trust) {
        try {
            return (trust == null ? builder : builder.trustManager(trust))
                    .sslProvider(SslProvider.JDK)
                    .protocols(keys.protocols())
                    .ciphers(keys.ciphers())
                    .build();
        } catch (SSLException e) {
            throw keys.keyStore().error("cannot set up TLS: " + e.getMessage());
        }
    }

    private KeyManagerFactory ownKey(List<List<X509Certificate>> found, boolean reloading) {
        Store source = keys.keyStore();
        KeyStore store = source.load(true, reloading);
        try {
            for (String alias : Collections.list(store.aliases())) {
                if (store.isKeyEntry(alias) && store.getCertificate(alias) instanceof X509Certificate certificate) {
                    if (store.getKey(alias, source.password()) instanceof PrivateKey key) {
                        KeyPairs.check(key, certificate);
                    }
                    found.add(Stream.of(store.getCertificateChain(alias))
                            .map(X509Certificate.class::cast)
                            .toList());
                }
            }
            if (found.isEmpty()) {
                throw source.error(source.file() + " holds no private key with a certificate");
            }
            // This algorithm unlocks the keys now, so a wrong password shows at start-up and handshakes are quick.
            KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
            factory.init(store, source.password());
            return factory;
        } catch (KeyException e) {
            throw source.error(source.file() + ": " + e.getMessage());
        } catch (GeneralSecurityException e) {
            throw source.error("cannot unlock the key in " + source.file() + ": " + e.getMessage());
        }
    }

    private void warnUnlessCurrent(X509Certificate certificate) {
        try {
            certificate.checkValidity();
        } catch (CertificateException e) {
            LOG.warn(
                    "The certificate in {} is not valid now, so others will refuse it: {}",
                    keys.keyStore().file(),
                    e.getMessage());
        }
    }

    private HostCheckingTrust trust(List<X509Certificate> own, boolean reloading) {
        Store source = keys.trustStore();
        KeyStore store = source.load(false, reloading);
        try {
            PKIXBuilderParameters parameters = new PKIXBuilderParameters(store, new X509CertSelector());
            parameters.setRevocationEnabled(false);
            boolean ocsp = keys.flag("ocsp", false);
            if (ocsp || keys.flag("crl", false)) {
                parameters.addCertPathChecker(revocationChecker(ocsp));
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(new CertPathTrustManagerParameters(parameters));
            return new HostCheckingTrust((X509ExtendedTrustManager) factory.getTrustManagers()[0], keys, peers, own);
        } catch (GeneralSecurityException e) {
            throw source.error(
                    source.file() + " holds no trusted certificate, or needs its password: " + e.getMessage());
        }
    }

    private static PKIXRevocationChecker revocationChecker(boolean ocsp) throws GeneralSecurityException {
        PKIXRevocationChecker checker =
                (PKIXRevocationChecker) CertPathValidator.getInstance("PKIX").getRevocationChecker();
        if (!ocsp) {
            checker.setOptions(
                    EnumSet.of(PKIXRevocationChecker.Option.PREFER_CRLS, PKIXRevocationChecker.Option.NO_FALLBACK));
        }
        return checker;
    }
}
