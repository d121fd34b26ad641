package io.quorate.security;

import io.quorate.config.Settings;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.URIParameter;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;
import javax.security.auth.login.LoginException;
import org.jspecify.annotations.Nullable;

/** The JAAS file, and the logins that its sections describe. */
final class Jaas {
    static final String FILE_KEY = "java.security.auth.login.config";

    /** These modules only carry user names and passwords in their options, so their classes are not needed. */
    private static final Set<String> PASSWORD_MODULES = Set.of(
            "org.apache.zookeeper.server.auth.DigestLoginModule",
            "org.apache.kafka.common.security.plain.PlainLoginModule");

    private final Settings settings;
    private final @Nullable Configuration file;

    Jaas(Settings settings) {
        this.settings = settings;
        String location = settings.get(FILE_KEY);
        try {
            file = location == null
                    ? null
                    : Configuration.getInstance(
                            "JavaLoginConfig",
                            new URIParameter(Path.of(location.replaceFirst("^=?(file:)?", ""))
                                    .toUri()));
        } catch (GeneralSecurityException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            // The parser quotes what it found, which may be a password.
            String reason = String.valueOf(cause.getMessage()).replaceAll("(?s), found .*", "");
            throw settings.error(FILE_KEY, "cannot read " + location + ": " + reason.replaceAll("\\s+", " "));
        }
    }

    boolean has(String section) {
        return file != null && file.getAppConfigurationEntry(section) != null;
    }

    /** Logs in, which may ask a KDC. Errors name {@code key}, the setting that calls for the section. */
    Login login(String section, String key) {
        AppConfigurationEntry[] modules = file == null ? null : file.getAppConfigurationEntry(section);
        if (file == null || modules == null) {
            throw settings.error(
                    key,
                    "it needs a section '" + section + "' in "
                            + settings.get(FILE_KEY, "a JAAS file, named by -D" + FILE_KEY + " in QUORATE_JAVA_OPTS"));
        }
        Map<String, String> options = new HashMap<>();
        for (AppConfigurationEntry module : modules) {
            if (!PASSWORD_MODULES.contains(module.getLoginModuleName())) {
                return kerberos(file, section);
            }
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

    private Login kerberos(Configuration file, String section) {
        try {
            return new KerberosLogin(file, section);
        } catch (LoginException e) {
            throw settings.error(FILE_KEY, "the login of section '" + section + "' failed: " + e.getMessage());
        }
    }
}
