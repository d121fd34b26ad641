package io.quorate.client;

import io.quorate.host.Link;
import io.quorate.txn.Slice;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.BigEndian;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;

/** Writes frames straight into one connection's output, one at a time, and counts them. Ending one may drop a client. */
final class Replies {
    static final int NOTIFICATION_XID = -1;
    static final int PING_XID = -2;
    static final long NO_ZXID = -1;

    private static final int HEADER_BYTES = 20;
    private static final int STATE_CONNECTED = 3;

    private final Context context;
    private final Connection connection;
    private int frame;
    private int xid;

    /** A large value that belongs at {@link #valueAt} of the frame at hand. */
    private Slice value = Slice.EMPTY;

    private int valueAt;

    Traffic traffic = new Traffic();
    int lastOpcode;
    int lastXid = -1;
    long lastZxid = -1;
    long lastReplyMillis;
    long lastLatencyMillis;

    Replies(Context context, Connection connection) {
        this.context = context;
        this.connection = connection;
    }

    /** Starts a reply, for the caller to add the body. */
    WireWriter begin(int xid, ErrorCode error) {
        return begin(xid, context.tree.lastZxid(), error.code());
    }

    WireWriter begin(int xid, long zxid, int errorCode) {
        WireWriter out = connection.link().out();
        this.xid = xid;
        frame = out.reserve(HEADER_BYTES);
        byte[] bytes = out.array();
        BigEndian.setInt(bytes, frame + 4, xid);
        BigEndian.setLong(bytes, frame + 8, zxid);
        BigEndian.setInt(bytes, frame + 16, errorCode);
        return out;
    }

    /** Starts a frame that has no reply header. */
    WireWriter beginBare() {
        WireWriter out = connection.link().out();
        frame = out.beginFrame();
        return out;
    }

    /** Adds the frame's one large field, which must not change before the frame ends. The reply can no longer fail. */
    void writeValue(WireWriter out, Slice data) {
        if (data.length() < Link.LARGE_OUTPUT_BYTES) {
            data.writeTo(out);
        } else {
            value = data;
            valueAt = out.writeInt(data.length()).size();
        }
    }

    /** Makes the reply that was begun an error, which has no body. */
    void fail(WireWriter out, ErrorCode error) {
        out.truncate(frame + HEADER_BYTES);
        BigEndian.setInt(out.array(), frame + 16, error.code());
    }

    void end(Request request) {
        end(request.opcode, request.needsLeader(), request.arrivedMillis);
    }

    void end(int opcode, boolean throughLeader, long arrivedMillis) {
        int bytes = end();
        lastOpcode = opcode;
        lastXid = xid >= 0 ? xid : lastXid;
        lastZxid = context.tree.lastZxid();
        lastReplyMillis = context.loop.nowMillis();
        lastLatencyMillis = lastReplyMillis - arrivedMillis;
        traffic.answered(opcode, throughLeader, bytes, lastLatencyMillis);
        context.traffic.answered(opcode, throughLeader, bytes, lastLatencyMillis);
    }

    /** Ends a frame that answers no ordered request, and returns its size. */
    int end() {
        WireWriter out = connection.link().out();
        int bytes = out.size() - frame + value.length();
        BigEndian.setInt(out.array(), frame, bytes - Integer.BYTES);
        if (value.length() == 0) {
            connection.link().flushIfLarge(out);
        } else {
            connection.link().flushWith(valueAt, value.array(), value.offset(), value.length());
            value = Slice.EMPTY;
        }
        traffic.sent(bytes);
        context.traffic.sent(bytes);
        context.bufferBudget.grew(bytes);
        return bytes;
    }

    /** Answers with the request's error. An unknown opcode and the close of a local session end the connection. */
    void reject(Request request) {
        boolean unknown = request.error == ErrorCode.UNIMPLEMENTED;
        begin(request.xid, unknown ? NO_ZXID : context.tree.lastZxid(), request.error.code());
        end(request);
        if (unknown) {
            connection.drop(ClientListener.Drop.BAD_REQUEST);
        } else if (request.opcode == OpCode.CLOSE_SESSION) {
            connection.close();
        }
    }

    void notification(WatchEvent event, long zxid, ZnodePath path) {
        path.writeTo(begin(NOTIFICATION_XID, zxid, 0).writeInt(event.code).writeInt(STATE_CONNECTED));
        end();
        traffic.notified();
        context.traffic.notified();
    }
}
