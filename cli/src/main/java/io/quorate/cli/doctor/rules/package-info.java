/**
 * Doctor's rules and the timeline: pure functions of {@link io.quorate.cli.doctor.evidence.Evidence}. No I/O, no
 * clock. They do not know whether an event was recorded or read from a log, only what its absence proves.
 */
package io.quorate.cli.doctor.rules;
