/**
 * The agent's HTTP server: limits, TLS, the token, and routing. Sockets are on a thread of their own and routes on a
 * small pool, so that neither waits for the replica thread. It knows nothing of the node.
 */
package io.quorate.agent.http;
