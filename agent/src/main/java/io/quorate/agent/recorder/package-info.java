/**
 * The flight recorder, and the events that it shares with the CLI's log readers. Callers on any thread hand it facts
 * and never wait for a disk; one thread of its own watches for stalls and another writes the files. May import
 * {@code server-core}'s status records and {@code agent.http}.
 */
package io.quorate.agent.recorder;
