/**
 * Reads Apache ZooKeeper's server logs and the JVM's GC logs into events, in one pass and bounded memory. Runs on the
 * caller's thread. May import {@code doctor.evidence} and the agent's recorder.
 */
package io.quorate.cli.doctor.logs;
