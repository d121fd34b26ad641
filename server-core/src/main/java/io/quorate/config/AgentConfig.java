package io.quorate.config;

import io.quorate.membership.Endpoint;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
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
 * @param words the four-letter words that are allowed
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

    /** Every four-letter word: Apache's, and {@code qrte}. */
    public static final Set<String> WORDS =
            Set.of("conf cons crst dirs dump envi gtmk hash isro mntr qrte ruok srst srvr stat stmk wchc wchp wchs"
                    .split(" "));

    public boolean tls() {
        return tlsCertFile != null || tlsFromQuorumStores;
    }

    static AgentConfig read(Settings settings) {
        boolean adminOn = !"false".equalsIgnoreCase(settings.get("admin.enableServer"));
        boolean on = settings.uses("admin.enableServer", adminOn) || settings.get("agent.port") != null;
        if (!on && settings.get("agent.tokenFile") != null) {
            settings.warn("agent.tokenFile", "there is no agent, since admin.enableServer is false. Set agent.port");
        }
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
        if (on && needsCertificate && certFile != null) {
            throw settings.error(
                    "admin.needClientAuth",
                    "it needs admin.forceHttps or admin.portUnification with the ssl.quorum stores, and no agent.tls");
        }
        if (on && needsCertificate && !quorumStores) {
            settings.warn(
                    "admin.needClientAuth",
                    "ignored: as on Apache, it needs admin.forceHttps or admin.portUnification");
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
                whitelist(settings));
    }

    private static Set<String> whitelist(Settings settings) {
        String key = "4lw.commands.whitelist";
        Set<String> allowed = new HashSet<>(Set.of("srvr", "qrte"));
        if (settings.flag("readonlymode.enabled", false)) {
            allowed.add("isro");
        }
        for (String listed : settings.get(key, "srvr").split(",", -1)) {
            String word = listed.strip();
            if (word.equals("*")) {
                allowed.addAll(WORDS);
            } else if (WORDS.contains(word)) {
                allowed.add(word);
            } else if (!word.isEmpty()) {
                settings.warn(key, "there is no word '" + Settings.shown(word) + "'");
            }
        }
        return Set.copyOf(allowed);
    }

    private static @Nullable Endpoint metricsPort(Settings settings) {
        String provider = settings.get("metricsProvider.className", "DefaultMetricsProvider");
        Set<String> tlsKeys =
                new TreeSet<>(settings.withPrefix("metricsProvider.ssl.").keySet());
        tlsKeys.addAll(settings.withPrefix("metricsProvider.httpsPort").keySet());
        tlsKeys.forEach(key -> settings.warn(
                key,
                "ignored: no metrics port with TLS is opened. Scrape /metrics on the agent, with agent.tls.certFile"));
        if (!tlsKeys.isEmpty() && settings.get("metricsProvider.httpPort") == null) {
            // Nobody has asked for the metrics in plaintext.
            return null;
        }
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
