package io.quorate.agent;

import io.quorate.agent.api.NodeClient;
import io.quorate.agent.api.TokenFile;
import io.quorate.agent.http.HttpServer;
import io.quorate.agent.http.PeerClient;
import io.quorate.agent.http.Routes;
import io.quorate.agent.http.Tokens;
import io.quorate.config.AgentConfig;
import io.quorate.config.ConfigException.Kind;
import io.quorate.config.FileFaults;
import io.quorate.config.NodeConfig;
import io.quorate.config.Settings;
import io.quorate.membership.Endpoint;
import io.quorate.security.Keyring;
import io.quorate.security.Security;
import io.quorate.security.Tls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The agent's HTTP ports. Their secrets are checked before the node starts, and they are bound after. */
final class AgentPort implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AgentPort.class);

    private final AgentConfig config;
    private final HttpServer.@Nullable Tls tls;
    private final @Nullable Tls quorumStores;
    private final Tokens tokens;
    private @Nullable AgentCertificate certificate;
    private final Set<String> warnedOf = new HashSet<>();
    private @Nullable HttpServer http;
    private boolean closed;

    /** Throws a {@link io.quorate.config.ConfigException} if the token or the certificate cannot be used. */
    AgentPort(NodeConfig node, Security security) {
        config = node.agent();
        Path tokenFile = config.tokenFile();
        if (tokenFile != null && config.listen() != null) {
            checkToken(node.settings(), tokenFile);
        }
        tokens = new Tokens(tokenFile);
        quorumStores = config.tlsFromQuorumStores() && config.listen() != null
                ? Tls.forAgent(node.settings(), config.needsClientCertificate())
                : null;
        if (quorumStores != null) {
            tls = new HttpServer.Tls(quorumStores::accepting, config.tlsOnly());
        } else if (config.tlsCertFile() != null && config.tlsKeyFile() != null && config.listen() != null) {
            certificate = new AgentCertificate(node.settings(), config.tlsCertFile(), config.tlsKeyFile(), security);
            tls = new HttpServer.Tls(certificate, config.tlsOnly());
        } else {
            tls = null;
        }
    }

    private static void checkToken(Settings settings, Path file) {
        try {
            if (TokenFile.read(file).strongest().secret().length() < TokenFile.MIN_SECRET_CHARS) {
                settings.warn(
                        "agent.tokenFile",
                        "a token of under " + TokenFile.MIN_SECRET_CHARS + " characters can be guessed");
            }
        } catch (IOException e) {
            throw settings.error("agent.tokenFile", file + ": " + FileFaults.reason(e))
                    .as(Files.exists(file) ? Kind.MISTAKE : Kind.ABSENT);
        }
    }

    Tokens tokens() {
        return tokens;
    }

    /** Null if the agent has no TLS. */
    @Nullable
    Keyring keyring() {
        return quorumStores != null ? quorumStores : certificate;
    }

    /** A client that trusts agents whose TLS is set up as this one's is; null if this one has none. */
    @Nullable
    NodeClient peerTls() {
        if (quorumStores != null) {
            return PeerClient.over(quorumStores);
        }
        return certificate == null ? null : certificate.trustingItsChain();
    }

    /** Tells {@code listening} where the agent listens, or null if it does not yet; and again once a taken port is free. */
    synchronized void open(Routes routes, Routes metricsOnly, Consumer<@Nullable Endpoint> listening) {
        if (!listen("The agent", config.listen(), tls, routes, listening)) {
            listening.accept(null);
        }
        listen("The metrics port", config.metricsListen(), null, metricsOnly, bound -> {});
    }

    /** Says whether it listens now. A port that cannot be had is tried again each second. */
    private synchronized boolean listen(
            String what,
            @Nullable Endpoint at,
            HttpServer.@Nullable Tls with,
            Routes routes,
            Consumer<@Nullable Endpoint> listening) {
        if (at == null || closed) {
            return false;
        }
        if (http == null) {
            http = new HttpServer(tokens.load());
        }
        try {
            Endpoint bound = new Endpoint(at.host(), http.listen(at, with, routes));
            LOG.info("{} listens on {}", what, bound);
            listening.accept(bound);
            return true;
        } catch (IOException e) {
            if (warnedOf.add(what)) {
                LOG.warn(
                        "{} cannot listen on {}, so the node serves without it and keeps trying: {}",
                        what,
                        at,
                        e.getMessage());
            }
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS)
                    .execute(() -> listen(what, at, with, routes, listening));
            return false;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (http != null) {
            http.close();
        }
        if (quorumStores != null) {
            quorumStores.close();
        }
        if (certificate != null) {
            certificate.close();
        }
    }
}
