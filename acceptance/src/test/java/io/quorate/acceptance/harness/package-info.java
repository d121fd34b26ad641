/**
 * Ensembles of real Quorate and Apache ZooKeeper processes on loopback, their clients, and faults that need no root.
 * Start at {@link io.quorate.acceptance.harness.Harness}.
 */
package io.quorate.acceptance.harness;
