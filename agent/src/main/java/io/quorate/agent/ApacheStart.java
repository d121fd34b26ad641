package io.quorate.agent;

import io.quorate.agent.api.ApacheView.NameChecks;
import io.quorate.config.ConfigException;
import io.quorate.config.Keys;
import io.quorate.config.NodeConfig;
import io.quorate.config.PropertiesFile;
import io.quorate.config.Settings;
import io.quorate.config.Value;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import io.quorate.security.DigestSections;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What Apache ZooKeeper 3.9.6 would make of settings that Quorate accepts. */
public final class ApacheStart {
    private static final String NETTY = "org.apache.zookeeper.server.NettyServerCnxnFactory";

    private final Settings settings;
    private final List<String> obstacles = new ArrayList<>();

    /** @param id null if it is not known which member has these settings */
    public ApacheStart(Settings settings, Membership members, @Nullable Long id) {
        this.settings = settings;
        settings.withPrefix("").forEach(this::checkSpelling);
        checkClientPorts(members, id);
        checkMembers(members, id);
        checkSecurity();
    }

    /** For a node whose files are on this host. */
    public static ApacheStart of(NodeConfig config) {
        ApacheStart start = new ApacheStart(
                config.settings(), config.members().active(), config.self() == null ? null : config.id());
        PropertiesFile file = PropertiesFile.read(config.file());
        if (file.byteOrderMark()
                && !file.lines().isEmpty()
                && file.lines().get(0).key() != null) {
            start.obstacles.add("Apache would misread the first line of zoo.cfg. Save it with no byte order mark");
        }
        return start;
    }

    /** Why it would not start or would lock someone out, each with what to do about it. */
    public List<String> obstacles() {
        return List.copyOf(obstacles);
    }

    /** What would work otherwise than it does now. */
    public List<String> lost() {
        List<String> lost = new ArrayList<>();
        List<String> ours = settings.withPrefix("").keySet().stream()
                .filter(Keys::isQuorates)
                .toList();
        if (!ours.isEmpty()) {
            lost.add("Apache ignores " + String.join(", ", ours));
        }
        List<String> options = settings.values().entrySet().stream()
                .filter(entry -> entry.getValue().source() == Value.Source.JVM && Keys.isApacheProperty(entry.getKey()))
                .map(Map.Entry::getKey)
                .toList();
        if (!options.isEmpty()) {
            lost.add("Apache does not read QUORATE_JAVA_OPTS, so its own options must set "
                    + String.join(", ", options));
        }
        if (adminServerIsOn()) {
            lost.add("Apache's AdminServer will open with no token; admin.enableServer=false turns it off");
        }
        return lost;
    }

    /** Null if it would check no names in its peers' certificates. */
    public @Nullable NameChecks nameChecks() {
        if (!isOn("sslQuorum", false) || !isOn("ssl.quorum.hostnameVerification", true)) {
            return null;
        }
        return new NameChecks(
                isOn("fips-mode", true),
                isOn("ssl.quorum.clientHostnameVerification", true)
                        && !"none".equalsIgnoreCase(settings.get("ssl.quorum.clientAuth")),
                isOn("ssl.quorum.allowReverseDnsLookup", true));
    }

    /** Apache parses these as it reads the file, even those that Quorate passes over. */
    private void checkSpelling(String key, String value) {
        String wanted = switch (key) {
            case "clientPort",
                    "secureClientPort",
                    "observerMasterPort",
                    "clientPortListenBacklog",
                    "tickTime",
                    "initLimit",
                    "syncLimit",
                    "maxClientCnxns",
                    "minSessionTimeout",
                    "maxSessionTimeout",
                    "electionAlg",
                    "autopurge.snapRetainCount",
                    "autopurge.purgeInterval",
                    "connectToLearnerMasterLimit",
                    "quorum.cnxn.threads.size",
                    "multiAddress.reachabilityCheckTimeoutMs" -> value.matches("[-+]?[0-9]+") ? "" : "a decimal number";
            case "standaloneEnabled",
                    "reconfigEnabled",
                    "syncEnabled",
                    "quorumListenOnAllIPs",
                    "sslQuorum",
                    "portUnification",
                    "sslQuorumReloadCertFiles",
                    "localSessionsEnabled",
                    "localSessionsUpgradingEnabled",
                    "quorum.auth.enableSasl",
                    "quorum.auth.learnerRequireSasl",
                    "quorum.auth.serverRequireSasl",
                    "multiAddress.enabled",
                    "multiAddress.reachabilityCheckEnabled" -> value.matches("(?i)true|false") ? "" : "true or false";
            case "peerType" -> value.matches("(?i)observer|participant") ? "" : "observer or participant";
            case "dataLogDir", "dynamicConfigFile", "metricsProvider.className" -> value.isEmpty() ? "not empty" : "";
            default -> "";
        };
        if (!wanted.isEmpty()) {
            obstacles.add("Apache would not start unless " + key + " is " + wanted + ". Correct the line or remove it");
        }
    }

    private void checkClientPorts(Membership members, @Nullable Long id) {
        boolean secure = settings.get("secureClientPort", "").matches("0*[1-9].*");
        if ((secure || isOn("client.portUnification", false)) && !NETTY.equals(settings.get("serverCnxnFactory"))) {
            obstacles.add("Apache " + (secure ? "would not start with secureClientPort" : "takes no TLS on clientPort")
                    + " unless it uses Netty. Add serverCnxnFactory=" + NETTY + " to zoo.cfg");
        }
        Member self = id == null ? null : members.member(id);
        Endpoint listed = self == null ? null : self.client();
        Endpoint stated = new Endpoint(settings.get("clientPortAddress", Endpoint.ANY_HOST), 0);
        if (listed != null && listed.wildcard() && !stated.wildcard()) {
            obstacles.add("Apache would not start with a clientPortAddress that the node's server line lacks. Put the"
                    + " address in that line");
        }
    }

    private void checkMembers(Membership members, @Nullable Long id) {
        if (members.members().values().stream()
                        .anyMatch(member -> member.quorum().size() > 1)
                && !isOn("multiAddress.enabled", false)) {
            obstacles.add("Apache takes several addresses in a server line only with multiAddress.enabled=true");
        }
        if (id != null && !members.members().isEmpty() && members.member(id) == null) {
            obstacles.add("Apache would not start, since the member list has no server." + id + ". Add the node first");
        }
    }

    private void checkSecurity() {
        if (adminServerIsOn()
                && (isOn("admin.forceHttps", false) || isOn("admin.portUnification", false))
                && settings.get("ssl.quorum.keyStore.location") == null) {
            obstacles.add("Apache's AdminServer takes its TLS from the ssl.quorum stores, and there are none. Set"
                    + " admin.enableServer=false, with agent.port");
        }
        List<String> digests = digestSections();
        if (!digests.isEmpty() && isOn("fips-mode", true)) {
            obstacles.add("Apache would refuse the DIGEST-MD5 logins of the JAAS section " + String.join(", ", digests)
                    + ". Add fips-mode=false to zoo.cfg");
        }
    }

    private List<String> digestSections() {
        try {
            return DigestSections.of(settings);
        } catch (ConfigException elsewhere) {
            // The check of a start reports a JAAS file that cannot be read here.
            return List.of();
        }
    }

    private boolean adminServerIsOn() {
        return !"false".equals(settings.get("admin.enableServer"));
    }

    /** With Apache's default, which need not be Quorate's. */
    private boolean isOn(String key, boolean fallback) {
        String value = settings.get(key);
        return value == null ? fallback : Boolean.parseBoolean(value);
    }
}
