package io.quorate.net;

import io.netty.channel.Channel;

/** What a socket goes through, such as TLS or SASL, before it becomes a link. */
@FunctionalInterface
public interface Handshake {
    Handshake NONE = (channel, ready) -> ready.run();

    /**
     * Called on the loop with a connected socket and an empty pipeline. Add handlers with {@code addLast} before
     * returning; the link goes behind them and holds what they pass on until {@code ready} is run, on the loop. To
     * refuse, fire an exception with the reason, or close the channel. An unfinished handshake is closed after a bound.
     */
    void install(Channel channel, Runnable ready);
}
