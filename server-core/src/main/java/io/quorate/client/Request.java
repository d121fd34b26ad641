package io.quorate.client;

import io.quorate.txn.WriteRequest;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.Identity;
import io.quorate.wire.OpCode;
import java.util.List;

/** A request that could not be answered on arrival. */
final class Request {
    enum Kind {
        /** Answered from this node's state when its turn comes. */
        READ,
        /** Answered with {@link #error} when its turn comes. */
        REJECTED,
        SYNC,
        WRITE
    }

    final Kind kind;
    final int xid;
    final int opcode;
    final byte[] body;

    /** As of its arrival, since a later auth packet overtakes it. */
    final List<Identity> identities;

    final long arrivedMillis;

    /** Its size plus the expected size of its reply. */
    int weightBytes;

    ErrorCode error = ErrorCode.OK;
    boolean sent;
    boolean synced;

    /** The end of the log when it was sent. Cxids can repeat, so only a later transaction can be its own. */
    long floorZxid;

    Request(Kind kind, int xid, int opcode, byte[] body, List<Identity> identities, long arrivedMillis) {
        this.kind = kind;
        this.xid = xid;
        this.opcode = opcode;
        this.body = body;
        this.identities = identities;
        this.arrivedMillis = arrivedMillis;
        this.weightBytes = body.length;
    }

    boolean needsLeader() {
        return kind == Kind.WRITE || kind == Kind.SYNC;
    }

    boolean createsSession() {
        return kind == Kind.WRITE && opcode == OpCode.CREATE_SESSION;
    }

    WriteRequest toWrite(long session) {
        return new WriteRequest(session, xid, opcode, body, identities);
    }
}
