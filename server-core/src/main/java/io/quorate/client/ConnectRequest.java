package io.quorate.client;

import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** The first frame of a connection. */
final class ConnectRequest {
    /** A real one has 45 bytes. The limit keeps a socket without a session cheap. */
    static final int MAX_BYTES = 4096;

    final long lastZxidSeen;
    final int timeoutMillis;
    final long session;
    final boolean acceptsReadOnly;
    private final byte @Nullable [] password;
    private final boolean knowsReadOnly;

    ConnectRequest(WireReader in) {
        in.skip(Integer.BYTES);
        lastZxidSeen = in.readLong();
        timeoutMillis = in.readInt();
        session = in.readLong();
        password = in.readBuffer();
        knowsReadOnly = in.remaining() > 0;
        acceptsReadOnly = knowsReadOnly && in.readBool();
    }

    boolean hasPassword(byte[] expected) {
        return MessageDigest.isEqual(expected, password);
    }

    void writeReply(WireWriter out, int grantedMillis, long grantedSession, byte[] grantedPassword, boolean readOnly) {
        out.writeInt(0).writeInt(grantedMillis).writeLong(grantedSession).writeBuffer(grantedPassword);
        if (knowsReadOnly) {
            out.writeBool(readOnly);
        }
    }
}
