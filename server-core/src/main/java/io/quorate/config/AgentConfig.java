package io.quorate.config;

import io.quorate.membership.Endpoint;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How a node is monitored and managed.
 *
 * @param listen null if the agent's port is off
 * @param metricsListen a second port with {@code /metrics} alone, where Apache's Prometheus provider would have it
 * @param commandsPath the root of the AdminServer's commands, with no final slash
 * @param tlsCertFile a PEM certificate chain, given together with {@code tlsKeyFile}
 * @param tlsFromQuorumStores TLS is on with the {@code ssl.quorum.*} stores, as on Apache's AdminServer
 * @param tlsOnly plaintext is refused
 * @param words the four-letter whitelist as given, which may hold {@code *}
 */
public record AgentConfig(
        @Nullable Endpoint listen,
        @Nullable Endpoint metricsListen,
        String commandsPath,
        @Nullable Path tokenFile,
        @Nullable Path tlsCertFile,
        @Nullable Path tlsKeyFile,
        boolean tlsFromQuorumStores,
        boolean tlsOnly,
        boolean needsClientCertificate,
        Set<String> words) {

    public boolean tls() {
        return tlsCertFile != null || tlsFromQuorumStores;
    }

    static AgentConfig read(Settings settings) {
        boolean on = settings.get("agent.port") != null
                || !settings.get("admin.enableServer", "").equalsIgnoreCase("false");
        int port = Ports.number(settings, "agent.port", Ports.number(settings, "admin.serverPort", 8080));
        Path certFile = settings.path("agent.tls.certFile");
        Path keyFile = settings.path("agent.tls.keyFile");
        if ((certFile == null) != (keyFile == null)) {
            throw settings.error(
                    certFile == null ? "agent.tls.keyFile" : "agent.tls.certFile",
                    "TLS needs both agent.tls.certFile and agent.tls.keyFile");
        }
        boolean tlsOnly = settings.flag("admin.forceHttps", false);
        boolean quorumStores = certFile == null && (tlsOnly || settings.flag("admin.portUnification", false));
        boolean needsCertificate = settings.flag("admin.needClientAuth", false);
        if (on && needsCertificate && !quorumStores) {
            throw settings.error(
                    "admin.needClientAuth",
                    "it needs admin.forceHttps or admin.portUnification with the ssl.quorum stores, and no agent.tls");
        }
        return new AgentConfig(
                on ? Ports.endpoint(settings, "admin.serverAddress", port) : null,
                metricsPort(settings),
                ("/" + settings.get("admin.commandURL", "/commands") + "/")
                        .replaceAll("/+", "/")
                        .replaceFirst("/$", ""),
                settings.path("agent.tokenFile"),
                certFile,
                keyFile,
                quorumStores,
                tlsOnly,
                needsCertificate,
                Arrays.stream(settings.get("4lw.commands.whitelist", "srvr").split(",", -1))
                        .map(String::strip)
                        .filter(word -> !word.isEmpty())
                        .collect(Collectors.toUnmodifiableSet()));
    }

    private static @Nullable Endpoint metricsPort(Settings settings) {
        String provider = settings.get("metricsProvider.className", "DefaultMetricsProvider");
        if (provider.endsWith(".PrometheusMetricsProvider")) {
            int port = Ports.number(settings, "metricsProvider.httpPort", 7000);
            return Ports.endpoint(settings, "metricsProvider.httpHost", port);
        }
        if (!provider.endsWith("DefaultMetricsProvider") && !provider.endsWith("NullMetricsProvider")) {
            settings.warn("metricsProvider.className", "no provider is loaded; the agent serves /metrics");
        }
        return null;
    }
}
