/**
 * What is known of a cluster, as immutable records on one clock, whether it came from live nodes, from log files or
 * from a bundle. No I/O. May import the agent's events and probe results.
 */
package io.quorate.cli.doctor.evidence;
