package io.quorate.agent.monitor;

import io.quorate.agent.api.Barrier;
import io.quorate.config.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Tells from a node's settings what it puts in the way of clients. */
final class Barriers {
    private Barriers() {}

    /** The names of those that are up. A client needs an identity in one of the {@code required} schemes, if any. */
    static List<String> of(Settings settings, boolean plaintext, Set<String> required) {
        boolean certificate = required.equals(Set.of("x509"))
                || (!plaintext
                        && !String.valueOf(settings.get("ssl.clientAuth")).matches("(?i)want|none"));
        boolean authentication = certificate || !(required.isEmpty() || required.contains("ip"));
        List<String> up = new ArrayList<>();
        for (Barrier barrier : Barrier.values()) {
            boolean isUp = switch (barrier) {
                case TLS -> !plaintext;
                case CERTIFICATE -> certificate;
                case AUTHENTICATION -> authentication;
                case IDENTITY -> certificate || (authentication && !required.contains("digest"));
                case SASL -> required.equals(Set.of("sasl"));
                case ACLS -> !"yes".equals(settings.get("skipACL"));
            };
            if (isUp) {
                up.add(Views.word(barrier));
            }
        }
        return up;
    }
}
