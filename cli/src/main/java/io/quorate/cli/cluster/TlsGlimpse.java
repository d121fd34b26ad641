package io.quorate.cli.cluster;

import io.quorate.agent.api.NodeClient;
import io.quorate.membership.Endpoint;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * What a port shows in a TLS handshake. The handshake trusts anyone, so it offers no key, and the connection is closed
 * before a byte is sent over it.
 */
public final class TlsGlimpse {
    private List<X509Certificate> chain = List.of();
    private List<String> authorities = List.of();
    private boolean wantsCertificate;

    private TlsGlimpse() {}

    public static TlsGlimpse at(Endpoint address, Duration timeout) {
        TlsGlimpse seen = new TlsGlimpse();
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[] {seen.new NoKey()}, new TrustManager[] {seen.new Onlooker()}, null);
            NodeClient.overNodeTls(context).connect(address, timeout).close();
        } catch (IOException | GeneralSecurityException e) {
            // What it had shown by then is the answer.
        }
        return seen;
    }

    boolean speaksTls() {
        return !chain.isEmpty();
    }

    public List<X509Certificate> chain() {
        return chain;
    }

    /** The subjects of those whose certificates it asked for. */
    public List<String> authorities() {
        return authorities;
    }

    public boolean wantsCertificate() {
        return wantsCertificate;
    }

    /** The first of its certificates that has ended, or is not valid yet. */
    @Nullable
    X509Certificate outOfDate() {
        for (X509Certificate certificate : chain) {
            try {
                certificate.checkValidity();
            } catch (CertificateException e) {
                return certificate;
            }
        }
        return null;
    }

    private final class Onlooker implements X509TrustManager {
        @Override
        public void checkServerTrusted(X509Certificate[] shown, String type) {
            chain = List.of(shown);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] shown, String type) throws CertificateException {
            throw new CertificateException("this end is never a server");
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }

    private final class NoKey implements X509KeyManager {
        @Override
        public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
            wantsCertificate = true;
            authorities = Stream.ofNullable(issuers)
                    .flatMap(Stream::of)
                    .map(Principal::getName)
                    .toList();
            return null;
        }

        @Override
        public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
            return null;
        }

        @Override
        public String[] getClientAliases(String type, Principal[] issuers) {
            return new String[0];
        }

        @Override
        public String[] getServerAliases(String type, Principal[] issuers) {
            return new String[0];
        }

        @Override
        public X509Certificate[] getCertificateChain(String alias) {
            return new X509Certificate[0];
        }

        @Override
        public @Nullable PrivateKey getPrivateKey(String alias) {
            return null;
        }
    }
}
