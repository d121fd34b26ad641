package io.quorate.primary;

import io.quorate.tree.ManyIdentities;
import io.quorate.txn.Txn;
import io.quorate.txn.WriteRequest;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.Identity;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;
import java.util.List;

/** The transaction that is being prepared: who asks, when, and its bytes so far. */
final class Draft {
    private final WireWriter out = new WireWriter();
    private long session;
    private List<Identity> identities = List.of();
    private long ownerSid;
    private long zxid;
    private long nowMillis;
    private long wallMillis;

    void begin(WriteRequest request, long newOwnerSid, long newZxid, long newNowMillis, long newWallMillis) {
        session = request.session();
        identities = ManyIdentities.ifLong(request.identities());
        ownerSid = newOwnerSid;
        zxid = newZxid;
        nowMillis = newNowMillis;
        wallMillis = newWallMillis;
        out.truncate(0);
        out.writeLong(session).writeInt(request.cxid()).writeLong(zxid);
        out.writeLong(wallMillis).writeInt(request.opcode());
    }

    Txn finish() {
        return new Txn(out.toByteArray());
    }

    /** Makes it an error transaction, whatever its body was. */
    Txn refuse(ErrorCode error) {
        logAs(OpCode.ERROR);
        out.writeInt(error.code());
        return finish();
    }

    /** Gives it another type than its request's, and an empty body. */
    void logAs(int type) {
        out.truncate(Txn.HEADER_BYTES - Integer.BYTES);
        out.writeInt(type);
    }

    WireWriter out() {
        return out;
    }

    long session() {
        return session;
    }

    List<Identity> identities() {
        return identities;
    }

    long ownerSid() {
        return ownerSid;
    }

    long zxid() {
        return zxid;
    }

    long nowMillis() {
        return nowMillis;
    }

    long wallMillis() {
        return wallMillis;
    }
}
