package io.quorate.agent.monitor;

import io.quorate.membership.Endpoint;
import io.quorate.membership.MembershipException;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ports that a node tells its peers of, since a server line need not have them, and what guards them. */
record AdvertisedPorts(
        @Nullable Endpoint client,
        @Nullable Endpoint secureClient,
        @Nullable Endpoint agent,
        boolean agentTls,
        @Nullable List<String> barriers) {
    private static final String BARRIERS = "barriers=";

    String text() {
        StringJoiner text = new StringJoiner(" ");
        if (client != null) {
            text.add("client=" + client);
        }
        if (secureClient != null) {
            text.add("secureClient=" + secureClient);
        }
        if (agent != null) {
            text.add((agentTls ? "tlsAgent=" : "agent=") + agent);
        }
        if (barriers != null) {
            text.add(BARRIERS + String.join(",", barriers));
        }
        return text.toString();
    }

    /** The text comes from a peer, perhaps of a later version, so what does not parse is left out. */
    static AdvertisedPorts parse(String text) {
        Endpoint tlsAgent = field(text, "tlsAgent=");
        return new AdvertisedPorts(
                field(text, "client="),
                field(text, "secureClient="),
                tlsAgent == null ? field(text, "agent=") : tlsAgent,
                tlsAgent != null,
                Stream.of(text.split(" ", -1))
                        .filter(word -> word.startsWith(BARRIERS))
                        .findFirst()
                        .map(word -> Stream.of(word.substring(BARRIERS.length()).split(",", -1))
                                .filter(name -> !name.isEmpty())
                                .toList())
                        .orElse(null));
    }

    private static @Nullable Endpoint field(String text, String prefix) {
        for (String word : text.split(" ", -1)) {
            if (word.startsWith(prefix)) {
                try {
                    return Endpoint.parse(word.substring(prefix.length()));
                } catch (MembershipException e) {
                    return null;
                }
            }
        }
        return null;
    }
}
