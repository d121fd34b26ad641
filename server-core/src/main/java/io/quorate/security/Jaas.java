package io.quorate.security;

import io.quorate.config.ConfigException;
import io.quorate.config.ConfigException.Kind;
import io.quorate.config.Settings;
import java.io.File;
import java.security.GeneralSecurityException;
import java.security.URIParameter;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;
import javax.security.auth.login.LoginException;
import org.jspecify.annotations.Nullable;

/** The JAAS file, and the logins that its sections describe. */
final class Jaas {
    static final String FILE_KEY = "java.security.auth.login.config";
    private static final String REALMS_KEY = "java.security.krb5.conf";

    /** These modules only carry user names and passwords in their options, so their classes are not needed. */
    private static final Set<String> PASSWORD_MODULES = Set.of(
            "org.apache.zookeeper.server.auth.DigestLoginModule",
            "org.apache.kafka.common.security.plain.PlainLoginModule");

    private final Settings settings;
    private final @Nullable Configuration file;

    Jaas(Settings settings) {
        this.settings = settings;
        String location = settings.get(FILE_KEY);
        File named = new File(settings.get(FILE_KEY, "").replaceFirst("^=?(file:)?", ""));
        try {
            file = location == null
                    ? null
                    : Configuration.getInstance("JavaLoginConfig", new URIParameter(named.toURI()));
        } catch (GeneralSecurityException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            // The parser quotes what it found, which may be a password.
            String reason = String.valueOf(cause.getMessage()).replaceAll("(?s), found .*", "");
            throw settings.error(FILE_KEY, "cannot read " + location + ": " + reason.replaceAll("\\s+", " "))
                    .as(named.exists() ? Kind.MISTAKE : Kind.ABSENT);
        }
    }

    boolean has(String section) {
        return file != null && file.getAppConfigurationEntry(section) != null;
    }

    boolean holdsPasswords(String section) {
        AppConfigurationEntry[] modules = file == null ? null : file.getAppConfigurationEntry(section);
        return modules != null
                && Stream.of(modules).allMatch(module -> PASSWORD_MODULES.contains(module.getLoginModuleName()));
    }

    /** Logs in, which may ask a KDC. Errors name {@code key}, the setting that calls for the section. */
    Login login(String section, String key) {
        AppConfigurationEntry[] modules = file == null ? null : file.getAppConfigurationEntry(section);
        if (file == null || modules == null) {
            throw lacks(section, key);
        }
        if (!holdsPasswords(section)) {
            return kerberos(file, section);
        }
        Map<String, String> options = new HashMap<>();
        for (AppConfigurationEntry module : modules) {
            module.getOptions().forEach((name, value) -> options.put(name, (String) value));
        }
        if (settings.flag("fips-mode", false)) {
            throw settings.error("fips-mode", "it forbids DIGEST-MD5, which the JAAS section '" + section + "' uses");
        }
        String superPassword = settings.get("SASLAuthenticationProvider.superPassword");
        if (superPassword != null && key.equals(ClientSasl.SECTION_KEY)) {
            options.replace("user_super", superPassword);
        }
        return new DigestLogin(options);
    }

    /** Without a JAAS file, the property may yet be in the environment of the node's own service. */
    ConfigException lacks(String section, String key) {
        String where =
                settings.get(FILE_KEY, "a JAAS file, named by -D" + FILE_KEY + " in java.env or QUORATE_JAVA_OPTS");
        return settings.error(key, "it needs a section '" + section + "' in " + where)
                .as(file == null ? Kind.UNSET : Kind.MISTAKE);
    }

    private Login kerberos(Configuration file, String section) {
        String ownRealms = System.getProperty(REALMS_KEY, "");
        if (!settings.get(REALMS_KEY, ownRealms).equals(ownRealms)) {
            throw settings.error(REALMS_KEY, "the login of section '" + section + "' needs a JVM with this property")
                    .as(Kind.UNCHECKABLE);
        }
        try {
            return new KerberosLogin(file, section);
        } catch (LoginException e) {
            throw settings.error(FILE_KEY, "the login of section '" + section + "' failed: " + e.getMessage())
                    .as(kindOf(e, file.getAppConfigurationEntry(section)));
        }
    }

    /** The JDK gives a cause when it got as far as the KDC: no answer, no such name yet, or a clock that is off. */
    private static Kind kindOf(LoginException failure, AppConfigurationEntry[] modules) {
        if (failure.getCause() != null) {
            return Kind.PASSING;
        }
        boolean keytabAbsent = Stream.of(modules)
                .anyMatch(
                        module -> module.getOptions().get("keyTab") instanceof String name && !new File(name).exists());
        return keytabAbsent ? Kind.ABSENT : Kind.MISTAKE;
    }
}
