package io.quorate.cli.setup;

import io.quorate.cli.context.Setting;
import io.quorate.membership.Endpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;

/** A cluster as {@code init} is to write it. */
interface Blueprint {
    String TOKEN = "agent.token";
    String SESSION_SECRET = "session.secret";
    String NODE_PEM = "node.pem";
    String CA_PEM = "ca.pem";

    /**
     * One node, with its directories as they are on its host.
     *
     * @param client where the CLI reaches it
     */
    record Node(
            long id, boolean observer, Endpoint client, Path configDir, Path dataDir, Path dataLogDir, String zooCfg) {}

    List<Node> nodes();

    /** By name, further files that go beside each zoo.cfg. */
    default Map<String, String> files() {
        return Map.of();
    }

    default boolean hasSessionSecret() {
        return false;
    }

    default List<String> warnings() {
        return List.of();
    }

    /** The context to save, given the one that fits the secrets which were written. */
    default Map<Setting, String> context(Map<Setting, String> usual) throws IOException, GeneralSecurityException {
        return usual;
    }
}
