package io.quorate.config;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Settings that Apache obeys and Quorate does not. Where that is safe the node warns, and where not it refuses. */
public final class Differences {
    private static final String PROVIDER_PACKAGE = "org.apache.zookeeper.server.auth.";
    private static final String AUDIT_PACKAGE = "org.apache.zookeeper.audit.";
    private static final Map<String, String> SCHEMES_BY_PROVIDER = Map.of(
            PROVIDER_PACKAGE + "IPAuthenticationProvider", "ip",
            PROVIDER_PACKAGE + "DigestAuthenticationProvider", "digest",
            PROVIDER_PACKAGE + "SASLAuthenticationProvider", "sasl",
            PROVIDER_PACKAGE + "X509AuthenticationProvider", "x509",
            PROVIDER_PACKAGE + "EnsembleAuthenticationProvider", "ensemble");

    private Differences() {}

    /** What Quorate would pass over in these settings. Throws {@link ConfigException} if it would refuse them. */
    public static List<String> lostBy(Settings settings) {
        check(settings);
        settings.ignored().forEach(name -> settings.warn(name, "ignored: it tunes a part that Quorate does not have"));
        return settings.warnings();
    }

    /** The same for the settings that a running node tells. */
    public static List<String> lostBy(String node, Map<String, String> told) {
        return lostBy(Settings.told(node, told));
    }

    /** The schemes of the {@code authProvider} keys. */
    public static Set<String> providedSchemes(Settings settings) {
        Set<String> schemes = new HashSet<>();
        settings.withPrefix("authProvider").forEach((key, provider) -> {
            String scheme = SCHEMES_BY_PROVIDER.get(provider);
            if (scheme == null) {
                throw settings.error(
                        key,
                        "Quorate loads no custom class; it has Apache's SASL, X509, Digest, IP and Ensemble providers");
            }
            schemes.add(scheme);
        });
        return schemes;
    }

    static void check(Settings settings) {
        providedSchemes(settings);
        if (settings.get("letAnySaslUserDoX") != null) {
            throw settings.error(
                    "letAnySaslUserDoX", "no ACL entry stands for every SASL user here. Name the users in the ACLs");
        }
        if (settings.flag("audit.enable", false)
                && !settings.get("audit.impl.class", AUDIT_PACKAGE).startsWith(AUDIT_PACKAGE)) {
            settings.warn(
                    "audit.impl.class", "ignored: no class is loaded, and the audit log goes to quorate.audit.file");
        }
        if (settings.get("oraclePath") != null) {
            throw settings.error("oraclePath", "Quorate has no oracle for two voters. Add a third voter instead");
        }
        if (settings.flag("emulate353TTLNodes", false)) {
            if (settings.flag("extendedTypesEnabled", false)) {
                throw settings.error("emulate353TTLNodes", "Quorate would misread the TTL nodes of release 3.5.3");
            }
            settings.warn("emulate353TTLNodes", "ignored: it means nothing without extendedTypesEnabled");
        }
        if (settings.integer("electionAlg", 3, 0, Integer.MAX_VALUE) != 3) {
            throw settings.error("electionAlg", "only 3 exists");
        }
        warnIf(settings, "forceSync", "no", "yes", "ignored: a write is always synced before it is acknowledged");
        warnIf(settings, "syncEnabled", "false", "true", "ignored: observers always log what they apply");
        warnIf(
                settings,
                "kerberos.canonicalizeHostNames",
                "true",
                "false",
                "ignored: write the names that the principals have in the server lines");
        warnIf(settings, "leaderServes", "no", "yes", "ignored: clients stay connected whichever node leads");
        if (!settings.get("skipACL", "no").matches("yes|(?i)no|false")) {
            settings.warn("skipACL", "ignored: as on Apache, only the exact value yes turns ACLs off");
        }
        settings.uses("skipACL", "yes".equals(settings.get("skipACL")) ? "yes" : "no");
        if (settings.get("requireClientAuthScheme") != null) {
            settings.warn(
                    "requireClientAuthScheme",
                    "neither Apache nor Quorate has this setting, so anonymous clients are let in. To keep them out,"
                            + " set sessionRequireClientSASLAuth=true");
        }
        if (!settings.get("connection_throttle_tokens", "0").equals("0")) {
            settings.warn("connection_throttle_tokens", "ignored: use maxCnxns and maxClientCnxns");
        }
    }

    private static void warnIf(Settings settings, String key, String value, String instead, String remark) {
        if (value.equalsIgnoreCase(settings.get(key))) {
            settings.uses(key, instead);
            settings.warn(key, remark);
        }
    }
}
