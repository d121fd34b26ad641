package io.quorate.security;

import java.util.HashMap;
import java.util.Map;
import javax.security.auth.Subject;
import javax.security.sasl.SaslException;
import org.jspecify.annotations.Nullable;

/** DIGEST-MD5, from the options {@code user_NAME} to check others, and {@code username} and {@code password}. */
final class DigestLogin implements Login {
    private static final String MECHANISM = "DIGEST-MD5";
    private static final String USER_PREFIX = "user_";

    private final Map<String, String> passwords = new HashMap<>();
    private final @Nullable String ownName;
    private final @Nullable String ownPassword;

    DigestLogin(Map<String, String> options) {
        options.forEach((name, value) -> {
            if (name.startsWith(USER_PREFIX)) {
                passwords.put(name.substring(USER_PREFIX.length()), value);
            }
        });
        ownName = options.get("username");
        ownPassword = options.get("password");
    }

    @Override
    public Negotiation accept(Service service) throws SaslException {
        return Negotiations.accepting(MECHANISM, service.protocol(), service.serverName(), new Subject(), passwords);
    }

    @Override
    public Negotiation initiate(Service service, String principal) throws SaslException {
        if (ownName == null || ownPassword == null) {
            throw new SaslException("the JAAS section lacks username or password");
        }
        return Negotiations.initiating(
                MECHANISM,
                service.protocol(),
                service.serverName(),
                new Subject(),
                ownName,
                Map.of(ownName, ownPassword));
    }
}
