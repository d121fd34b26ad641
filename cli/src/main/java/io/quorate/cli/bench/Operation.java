package io.quorate.cli.bench;

import io.quorate.wire.WireWriter;

/** A series of requests. */
interface Operation {
    /** Writes the opcode and body of request number {@code n}, for the session at that place in its group. */
    void write(WireWriter out, int session, long n);
}
