/**
 * The real world behind {@link io.quorate.host}: one Netty event loop, which is the replica thread, and its sockets.
 * Names are resolved on threads of their own. It knows no protocol.
 */
package io.quorate.net;
