package io.quorate.security;

import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.quorate.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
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
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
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
public final class Tls implements AutoCloseable {
    /** A certificate that names this host is a client's, and no peer port takes it. */
    public static final String CLIENT_ONLY_HOST = "client.quorate.invalid";

    private static final Logger LOG = LoggerFactory.getLogger(Tls.class);

    private record Contexts(SslContext accepting, SslContext dialling, List<X509Certificate> certificates) {}

    private final TlsKeys keys;
    private final @Nullable PeerCertificates peers;
    private final boolean reloads;
    private final ScheduledExecutorService reloader =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("certificate-reload", true));
    private volatile Contexts contexts;
    private String filesSeen;

    Tls(TlsKeys keys) {
        this(keys, null);
    }

    /** With {@code peers}, callers are nodes. */
    Tls(TlsKeys keys, @Nullable PeerCertificates peers) {
        this.peers = peers;
        this.keys = keys;
        reloads = keys.reloads();
        filesSeen = stamp();
        contexts = load();
    }

    /** For the agent, when it uses the {@code ssl.quorum} stores as Apache's AdminServer does. */
    public static Tls forAgent(Settings settings, boolean needsClientCertificate) {
        Tls tls = new Tls(TlsKeys.admin(settings, needsClientCertificate ? ClientAuth.REQUIRE : ClientAuth.NONE));
        tls.startReloading();
        return tls;
    }

    public SslContext accepting() {
        return contexts.accepting();
    }

    /** An engine needs the other end's host, as configured. */
    public SslContext dialling() {
        return contexts.dialling();
    }

    /** Those of its own keys. */
    public List<X509Certificate> certificates() {
        return contexts.certificates();
    }

    @Override
    public void close() {
        reloader.shutdownNow();
    }

    /** Looking rather than watching also notices a swapped symbolic link, which is how Kubernetes renews a secret. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failures.
    void startReloading() {
        if (reloads) {
            reloader.scheduleWithFixedDelay(this::reloadIfChanged, 1, 1, TimeUnit.SECONDS);
        }
    }

    private void reloadIfChanged() {
        String now = stamp();
        if (now.equals(filesSeen)) {
            return;
        }
        filesSeen = now;
        try {
            contexts = load();
            LOG.info("Reloaded the stores of {}*", keys.prefix());
        } catch (RuntimeException e) {
            LOG.warn("Keeping the old certificates, because the new ones are unusable: {}", e.getMessage());
        }
    }

    private String stamp() {
        StringBuilder stamp = new StringBuilder();
        for (Store store : new Store[] {keys.keyStore(), keys.trustStore()}) {
            stamp.append(stamp(store.file())).append(stamp(keys.settings().path(store.prefix() + "passwordPath")));
        }
        return stamp.toString();
    }

    private static String stamp(@Nullable Path file) {
        if (file == null) {
            return "none;";
        }
        try {
            BasicFileAttributes seen = Files.readAttributes(file, BasicFileAttributes.class);
            return seen.fileKey() + " " + seen.lastModifiedTime() + " " + seen.size() + ";";
        } catch (IOException e) {
            return "unreadable;";
        }
    }

    private Contexts load() {
        List<X509Certificate> certificates = new ArrayList<>();
        KeyManagerFactory own = ownKey(certificates);
        TrustManager trust = keys.trustStore().file() == null ? null : trust(certificates);
        return new Contexts(
                build(SslContextBuilder.forServer(own).clientAuth(keys.clientAuth()), trust),
                build(SslContextBuilder.forClient().keyManager(own).endpointIdentificationAlgorithm(null), trust),
                List.copyOf(certificates));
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

    private KeyManagerFactory ownKey(List<X509Certificate> found) {
        Store source = keys.keyStore();
        KeyStore store = source.load(true);
        try {

            for (String alias : Collections.list(store.aliases())) {
                if (store.isKeyEntry(alias) && store.getCertificate(alias) instanceof X509Certificate certificate) {
                    found.add(certificate);
                    warnUnlessCurrent(certificate);
                }
            }
            if (found.isEmpty()) {
                throw source.error(source.file() + " holds no private key with a certificate");
            }
            // This algorithm unlocks the keys now, so a wrong password shows at start-up and handshakes are quick.
            KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
            factory.init(store, source.password());
            return factory;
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

    private TrustManager trust(List<X509Certificate> own) {
        Store source = keys.trustStore();
        KeyStore store = source.load(false);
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
