/**
 * ZAB in Apache ZooKeeper's wire format, as a state machine: events come in through {@link io.quorate.zab.Replica} and
 * its link handlers, and effects leave through the host and replica interfaces. It runs on the replica thread and owns
 * no thread, socket, file or clock.
 *
 * <p>A node is {@code Looking} (election), then {@code Leading} or {@code Following}, which each pass through
 * discovery, synchronisation and broadcast. Whatever ends a role leads back to {@code Looking}, except a hand-over,
 * which names the next leader.
 */
package io.quorate.zab;
