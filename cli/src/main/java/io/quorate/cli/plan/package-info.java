/**
 * Changing a cluster safely: the gate, the replicated lock, plans and their runner. It runs on the command's thread,
 * and imports the frame, {@code cluster} and doctor's words for a probe.
 */
package io.quorate.cli.plan;
