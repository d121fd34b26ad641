package io.quorate.security;

import io.netty.handler.ssl.CipherSuiteConverter;
import io.netty.handler.ssl.ClientAuth;
import io.quorate.config.Settings;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * One family of TLS keys in zoo.cfg.
 *
 * @param prefix {@code ssl.} or {@code ssl.quorum.}
 * @param peers whether this node also dials, and callers are nodes, whose host names are checked by default
 */
record TlsKeys(Settings settings, String prefix, ClientAuth clientAuth, boolean peers) {

    static TlsKeys client(Settings settings) {
        if (!settings.get("ssl.authProvider", "x509").equals("x509")) {
            throw settings.error("ssl.authProvider", "Quorate loads no custom provider; only x509 exists");
        }
        return new TlsKeys(settings, "ssl.", clientAuth(settings, "ssl.clientAuth"), false);
    }

    static TlsKeys quorum(Settings settings) {
        return new TlsKeys(settings, "ssl.quorum.", clientAuth(settings, "ssl.quorum.clientAuth"), true);
    }

    static TlsKeys admin(Settings settings, ClientAuth clientAuth) {
        return new TlsKeys(settings, "ssl.quorum.", clientAuth, false);
    }

    TlsKeys {
        if (settings.get(prefix + "context.supplier.class") != null) {
            throw settings.error(
                    prefix + "context.supplier.class", "Quorate loads no custom class; use a key and a trust store");
        }
        settings.require(prefix + "keyStore.location", "TLS is on, so the node needs its key and certificate");
        if (peers || clientAuth != ClientAuth.NONE) {
            settings.require(
                    prefix + "trustStore.location",
                    "It lists the authorities whose certificates are accepted; the JDK's own would let in any"
                            + " public site's" + (peers ? "" : ". For no client certificates set clientAuth=none"));
        }
    }

    boolean reloads() {
        return settings.flag(prefix.equals("ssl.") ? "client.certReload" : "sslQuorumReloadCertFiles", true);
    }

    Store keyStore() {
        return new Store(settings, prefix + "keyStore.");
    }

    Store trustStore() {
        return new Store(settings, prefix + "trustStore.");
    }

    boolean flag(String name, boolean fallback) {
        return settings.flag(prefix + name, fallback);
    }

    /** {@code protocol} is taken as the oldest version to accept. */
    List<String> protocols() {
        String oldest = settings.get(prefix + "protocol", "TLS");
        if (!oldest.matches("(?i)TLS|TLSv1(\\.[123])?|SSL(v3)?")) {
            throw settings.error(prefix + "protocol", "it must be TLSv1.2 or TLSv1.3");
        }
        List<String> listed = supportedOf("enabledProtocols", supported().getProtocols());
        if (listed != null) {
            return listed;
        }
        return oldest.equalsIgnoreCase("TLSv1.3") ? List.of("TLSv1.3") : List.of("TLSv1.3", "TLSv1.2");
    }

    /** By default only suites with forward secrecy and authenticated encryption. */
    List<String> ciphers() {
        String[] supported = supported().getCipherSuites();
        List<String> listed = supportedOf("ciphersuites", supported);
        return listed != null
                ? listed
                : List.of(supported).stream()
                        .filter(name -> name.matches("TLS_(ECDHE_(ECDSA|RSA)_WITH_)?(AES_\\d+_GCM|CHACHA20).*"))
                        .toList();
    }

    /** Leaving out what this JDK lacks accepts no caller whom the whole list would refuse. Null if there is no list. */
    private @Nullable List<String> supportedOf(String name, String[] supported) {
        Set<String> listed = AuthSettings.list(settings, prefix + name);
        List<String> usable = new ArrayList<>();
        for (String item : listed) {
            // With ssl.sslProvider, Apache takes OpenSSL's names of cipher suites too.
            String javaName = List.of(supported).contains(item) ? item : CipherSuiteConverter.toJava(item, "TLS");
            if (javaName != null && List.of(supported).contains(javaName)) {
                usable.add(javaName);
            } else {
                settings.warn(prefix + name, "this JDK does not have " + item + ", which is left out");
            }
        }
        if (usable.isEmpty() && !listed.isEmpty()) {
            throw settings.error(prefix + name, "this JDK does not have " + String.join(" or ", listed));
        }
        return listed.isEmpty() ? null : List.copyOf(usable);
    }

    private static SSLParameters supported() {
        try {
            return SSLContext.getDefault().getSupportedSSLParameters();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has TLS", e);
        }
    }

    private static ClientAuth clientAuth(Settings settings, String key) {
        return switch (settings.get(key, "need").toLowerCase(Locale.ROOT)) {
            case "need" -> ClientAuth.REQUIRE;
            case "want" -> ClientAuth.OPTIONAL;
            case "none" -> ClientAuth.NONE;
            default -> throw settings.error(key, "it must be need, want or none");
        };
    }
}
