/**
 * Probes the ports of a cluster's members in their own protocols, for an agent or for the CLI. Each round runs on an
 * event loop of its own, never on the replica thread. May import {@code net}, the election codecs and {@code
 * agent.http}.
 */
package io.quorate.agent.probe;
