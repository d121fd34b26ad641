/**
 * Whole copies of a cluster's data: backups, restores, recovery from a lost quorum, and the comparison of replicas.
 * Runs on the command's thread. May import the CLI's frame, cluster, znode and inspect, the agent's API and server-core.
 */
package io.quorate.cli.backup;
