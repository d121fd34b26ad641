/**
 * Changing a cluster safely: the gate, the replicated lock, plans and their runner. It runs on the command's thread,
 * and imports the frame and {@code cluster}.
 */
package io.quorate.cli.plan;
