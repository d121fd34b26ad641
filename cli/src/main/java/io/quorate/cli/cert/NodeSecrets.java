package io.quorate.cli.cert;

import io.quorate.agent.api.SecretsView;
import io.quorate.agent.api.SecretsView.Port;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one node was seen to go by.
 *
 * @param secrets null if it could not be seen, which proves nothing about it
 * @param remark why it could not be seen, or why only its handshakes were
 */
record NodeSecrets(
        long id, @Nullable SecretsView secrets, @Nullable String remark) {
    List<Port> ports() {
        return secrets == null ? List.of() : secrets.ports();
    }

    List<SecretsView.Client> clients() {
        return secrets == null ? List.of() : secrets.clients();
    }

    List<SecretsView.Token> tokens() {
        return secrets == null ? List.of() : secrets.tokens();
    }

    List<Port> ports(Predicate<Port> wanted) {
        return ports().stream().filter(wanted).toList();
    }

    boolean has(Predicate<Port> wanted) {
        return ports().stream().anyMatch(wanted);
    }

    /** Why the node cannot change these ports' files itself; null if it can. */
    @Nullable
    String obstacle(Predicate<Port> wanted) {
        if (remark != null) {
            return remark;
        }
        return has(wanted.and(port -> !port.writable()))
                ? "its stores are read-only, not plain PEM, or not reloaded"
                : null;
    }
}
