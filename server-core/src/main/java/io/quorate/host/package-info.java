/**
 * What deterministic code needs from the world: time and byte streams. Netty provides them in a server and the
 * simulator provides them in tests. Every call and callback is on the replica thread.
 */
package io.quorate.host;
