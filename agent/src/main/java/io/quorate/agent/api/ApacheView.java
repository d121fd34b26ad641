package io.quorate.agent.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How Apache ZooKeeper 3.9.6 would fare on a node's files as they are on disk, and with its host's resolver.
 *
 * @param obstacles why it would not start or would lock someone out, each with what to do about it
 * @param lost what would work otherwise than it does now
 * @param certificateHosts the hosts that the node's certificate for the peer ports names
 * @param checks null if it would check no names in its peers' certificates
 */
public record ApacheView(
        List<String> obstacles,
        List<String> lost,
        List<String> certificateHosts,
        @Nullable NameChecks checks,
        List<Peer> peers) {
    /** GET, token. */
    public static final String PATH = "/v1/config/apache";

    /** The settings by which Apache would judge a peer's certificate. */
    public record NameChecks(boolean fips, boolean ofCallers, boolean reverseLookup) {}

    /**
     * Another member.
     *
     * @param address null if its host does not resolve
     * @param reverseName the name that the address leads back to, or the address again
     */
    public record Peer(
            long id,
            String host,
            @Nullable String address,
            @Nullable String reverseName) {}
}
