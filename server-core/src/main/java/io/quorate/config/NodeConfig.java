package io.quorate.config;

import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import io.quorate.membership.Quorums;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a node is started with.
 *
 * @param id 0 for a standalone server
 * @param members as on disk at start-up; {@link Membership#NONE} for a standalone server
 * @param self this node's line in them
 * @param client its plaintext client port
 * @param settings every key, for the parts that read their own
 */
public record NodeConfig(
        long id,
        Path dataDir,
        Path dataLogDir,
        Quorums members,
        @Nullable Member self,
        @Nullable Endpoint client,
        @Nullable Endpoint secureClient,
        int tickMillis,
        int initLimit,
        int syncLimit,
        boolean reconfigEnabled,
        boolean standaloneEnabled,
        SocketConfig sockets,
        AgentConfig agent,
        Settings settings) {

    public Path file() {
        return settings.file();
    }

    public boolean standalone() {
        return members.active().members().isEmpty();
    }

    /** The plaintext client port under a server line. {@code clientPortAddress} narrows a wildcard in that line. */
    public @Nullable Endpoint clientUnder(@Nullable Member line) {
        return narrowed(client, line == null ? null : line.client());
    }

    static @Nullable Endpoint narrowed(@Nullable Endpoint stated, @Nullable Endpoint listed) {
        return listed == null || (stated != null && listed.wildcard() && listed.port() == stated.port())
                ? stated
                : listed;
    }

    public List<String> warnings() {
        return settings.warnings();
    }
}
