package io.quorate.host;

import java.net.InetSocketAddress;
import java.util.List;

/** Opens links to other members. */
public interface Dialer {
    /** What is spoken on a peer link, which decides where its SASL exchange goes. */
    enum Protocol {
        ELECTION,
        QUORUM
    }

    /**
     * Tries the addresses, resolving their names afresh and off the replica thread. Within a bounded time, and never
     * during this call, the handler hears {@code opened} or {@code closed}.
     */
    void dial(Protocol protocol, List<InetSocketAddress> addresses, LinkHandler handler);
}
