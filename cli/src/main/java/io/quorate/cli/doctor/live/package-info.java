/**
 * Gathers evidence from a running cluster, from all nodes at once and within fixed times. May import {@code
 * cli.cluster}, {@code cli.plan}, {@code doctor.evidence} and the agent's documents.
 */
package io.quorate.cli.doctor.live;
