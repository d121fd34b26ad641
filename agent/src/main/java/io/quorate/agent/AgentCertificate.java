package io.quorate.agent;

import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.quorate.agent.api.NodeClient;
import io.quorate.config.ConfigException.Kind;
import io.quorate.config.FileFaults;
import io.quorate.config.Settings;
import io.quorate.security.Credentials;
import io.quorate.security.KeyPairs;
import io.quorate.security.Keyring;
import io.quorate.security.Pem;
import io.quorate.security.Renewable;
import io.quorate.security.Security;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The certificate of {@code agent.tls.*}, read again when its files have changed. */
final class AgentCertificate implements Supplier<SslContext>, Keyring, AutoCloseable {
    /** {@code vouched} is the chain with the authorities that the node's other ports trusted when it was loaded. */
    private record Loaded(SslContext context, Credentials vouched) {}

    private final Settings settings;
    private final Path chain;
    private final Path key;
    private final Security security;
    private final Renewable<Loaded> loaded;

    AgentCertificate(Settings settings, Path chain, Path key, Security security) {
        this.settings = settings;
        this.chain = chain;
        this.key = key;
        this.security = security;
        loaded = new Renewable<>(chain.toString(), List.of(chain, key), this::load);
        loaded.start();
    }

    @Override
    public SslContext get() {
        return loaded.current().context();
    }

    /** The agent asks no caller for a certificate, so it trusts nobody. */
    @Override
    public Credentials credentials() {
        return new Credentials(loaded.current().vouched().chain(), List.of());
    }

    @Override
    public boolean needsCertificate() {
        return false;
    }

    @Override
    public @Nullable String problem() {
        return loaded.problem();
    }

    @Override
    public @Nullable Path keyFile() {
        return chain.equals(key) ? key : null;
    }

    @Override
    public @Nullable Path trustFile() {
        return null;
    }

    @Override
    public void reload() {
        loaded.reload();
    }

    @Override
    public void close() {
        loaded.close();
    }

    private Loaded load(@Nullable Loaded inUse) {
        try {
            byte[] pem = Files.readAllBytes(chain);
            PrivateKey own = Pem.key(Files.readAllBytes(key), null);
            Credentials vouched = new Credentials(Pem.certificates(pem), authorities());
            KeyPairs.check(own, vouched.own());
            if (inUse != null) {
                Pem.checkWhole(pem);
                vouched.checkSucceeds(inUse.vouched());
            }
            return new Loaded(SslContextBuilder.forServer(own, vouched.chain()).build(), vouched);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            String cause = e instanceof IOException io ? FileFaults.reason(io) : e.getMessage();
            throw settings.error(
                            "agent.tls.certFile",
                            (chain.equals(key) ? chain : chain + " and " + key) + ": " + cause
                                    + ". It takes a PEM certificate chain, and agent.tls.keyFile an unencrypted PKCS#8 key")
                    .as(Files.exists(chain) && Files.exists(key) ? Kind.MISTAKE : Kind.ABSENT);
        }
    }

    private List<X509Certificate> authorities() {
        return Stream.concat(Stream.ofNullable(security.clientTls()), Stream.ofNullable(security.peerTls()))
                .flatMap(tls -> tls.credentials().authorities().stream())
                .toList();
    }

    /** Trusts the certificates of this chain, which peers share if one authority or one file serves them all. */
    @Nullable
    NodeClient trustingItsChain() {
        try {
            SslContext trust = SslContextBuilder.forClient()
                    .sslProvider(SslProvider.JDK)
                    .trustManager(credentials().chain())
                    .build();
            return NodeClient.overTls(((JdkSslContext) trust).context());
        } catch (SSLException unusable) {
            return null;
        }
    }
}
