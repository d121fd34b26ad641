package io.quorate.security;

import io.quorate.config.Settings;
import java.util.ArrayList;
import java.util.List;

/** Finds the logins of a node that use DIGEST-MD5, and makes none. */
public final class DigestSections {
    private DigestSections() {}

    /** Their sections. Throws a {@link io.quorate.config.ConfigException} if the JAAS file cannot be read. */
    public static List<String> of(Settings settings) {
        List<String> used = new ArrayList<>(List.of(settings.get(ClientSasl.SECTION_KEY, "Server")));
        if (settings.flag("quorum.auth.enableSasl", false)) {
            used.add(settings.get("quorum.auth.server.saslLoginContext", "QuorumServer"));
            used.add(settings.get("quorum.auth.learner.saslLoginContext", "QuorumLearner"));
        }
        return used.stream().filter(new Jaas(settings)::holdsPasswords).toList();
    }
}
