/**
 * The real world behind {@link io.quorate.host}: one Netty event loop, which is the replica thread, and its sockets.
 * Names are resolved on threads of their own. It knows no protocol but the TLS and SASL handshakes that
 * precede a link.
 */
package io.quorate.net;
