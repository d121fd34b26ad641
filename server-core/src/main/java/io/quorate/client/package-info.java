/**
 * The client protocol: sessions, the order of each connection's requests, reads, watches and limits. It is
 * deterministic, runs on the replica thread and outlives the node's roles. Imports wire, host, txn, tree and replica.
 */
package io.quorate.client;
