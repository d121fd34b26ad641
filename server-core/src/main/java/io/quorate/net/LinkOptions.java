package io.quorate.net;

/**
 * How the sockets of a port, or of a dial, are set up.
 *
 * @param peer whether they carry a whole node's traffic, and so may read more in a turn than a client's
 * @param keepAlive TCP keep-alive
 */
public record LinkOptions(Handshake handshake, boolean peer, boolean keepAlive) {}
