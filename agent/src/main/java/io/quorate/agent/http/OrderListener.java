package io.quorate.agent.http;

import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** Hears of each request for a route that changes something, on the agent's threads. It must not block. */
public interface OrderListener {
    OrderListener NONE = new OrderListener() {};

    /** The caller did not show a token that the node takes, or showed the named one, whose role is too low. */
    default void turnedAway(@Nullable String tokenName, InetAddress caller, String path, int status) {}

    /** The order is about to be carried out, which may be the last thing that this node does. */
    default void begun(String tokenName, InetAddress caller, String path) {}

    /** The {@code order} is what the route read from the body; null if nothing, or if it made no sense. */
    default void ended(
            String tokenName, InetAddress caller, String path, @Nullable Object order, int status, boolean done) {}
}
