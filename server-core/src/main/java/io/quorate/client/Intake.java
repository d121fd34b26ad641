package io.quorate.client;

import io.quorate.client.Connection.Wait;
import io.quorate.client.Request.Kind;
import io.quorate.wire.BigEndian;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.MalformedException;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireReader;
import java.util.Arrays;

/** Sorts the requests of an established connection: answered at once, queued, or sent to the leader. */
final class Intake {
    private static final int HEADER_BYTES = 8;
    private static final byte[] NO_BODY = {};

    private final Context context;
    private final Connection connection;

    Intake(Context context, Connection connection) {
        this.context = context;
        this.connection = connection;
    }

    /** Takes one frame. If it returns false, the connection waits for something, and will offer the frame again. */
    boolean offer(byte[] bytes, int frame, int to) {
        if (to - frame < HEADER_BYTES) {
            throw new MalformedException("a request has no room for its header");
        }
        int xid = BigEndian.getInt(bytes, frame);
        int opcode = BigEndian.getInt(bytes, frame + Integer.BYTES);
        int from = frame + HEADER_BYTES;
        if (opcode == OpCode.AUTH || opcode == OpCode.SASL || !connection.credentials.sufficient()) {
            if (!connection.mayAnswer()) {
                connection.await(Wait.LEADER);
                return false;
            }
            connection.credentials.answer(xid, opcode, new WireReader(bytes, from, to));
            return true;
        }
        return switch (opcode) {
            case OpCode.GET_DATA,
                    OpCode.EXISTS,
                    OpCode.GET_CHILDREN,
                    OpCode.GET_CHILDREN2,
                    OpCode.GET_ACL,
                    OpCode.PING,
                    OpCode.MULTI_READ,
                    OpCode.GET_EPHEMERALS,
                    OpCode.GET_ALL_CHILDREN_NUMBER,
                    OpCode.WHO_AM_I,
                    OpCode.SET_WATCHES,
                    OpCode.SET_WATCHES2,
                    OpCode.ADD_WATCH,
                    OpCode.CHECK_WATCHES,
                    OpCode.REMOVE_WATCHES -> read(xid, opcode, bytes, from, to);
            case OpCode.CREATE,
                    OpCode.CREATE2,
                    OpCode.CREATE_CONTAINER,
                    OpCode.CREATE_TTL,
                    OpCode.DELETE,
                    OpCode.SET_DATA,
                    OpCode.SET_ACL,
                    OpCode.MULTI,
                    OpCode.RECONFIG,
                    OpCode.SYNC -> write(xid, opcode, bytes, from, to);
            case OpCode.CLOSE_SESSION -> closeSession(xid);
            default -> {
                connection.ignoreInput();
                yield reject(xid, opcode, ErrorCode.UNIMPLEMENTED);
            }
        };
    }

    private boolean read(int xid, int opcode, byte[] bytes, int from, int to) {
        boolean immediate = connection.pipeline.isEmpty() && connection.mayAnswer();
        int weightBytes = 0;
        if (!immediate || context.bufferBudget.tight()) {
            weightBytes = to - from + connection.reads.expectedReplyBytes(opcode, bytes, from, to);
            if (!connection.hasReservation() && !context.bufferBudget.admits(connection, weightBytes)) {
                return false;
            }
        }
        if (immediate) {
            connection.reads.answerNow(xid, opcode, bytes, from, to);
        } else {
            Request request = request(Kind.READ, xid, opcode, Arrays.copyOfRange(bytes, from, to));
            request.weightBytes = weightBytes;
            connection.pipeline.add(request);
        }
        return true;
    }

    private boolean write(int xid, int opcode, byte[] bytes, int from, int to) {
        if (connection.readOnly) {
            return reject(xid, opcode, ErrorCode.NOT_READ_ONLY);
        }
        WriteShape shape = WriteShape.of(opcode, new WireReader(bytes, from, to));
        if (shape == WriteShape.MALFORMED) {
            return reject(xid, opcode, ErrorCode.MARSHALLING_ERROR);
        }
        boolean upgrades = connection.local && shape == WriteShape.EPHEMERAL;
        if (upgrades && !context.settings.localSessionUpgrades()) {
            return reject(xid, opcode, ErrorCode.EPHEMERAL_ON_LOCAL_SESSION);
        }
        if (!context.writeBudget.admits(connection, to - from)) {
            return false;
        }
        if (upgrades) {
            connection.local = false;
            context.localSessions.remove(connection.session);
            connection.pipeline.add(connection.admission.createSession());
        }
        Kind kind = opcode == OpCode.SYNC ? Kind.SYNC : Kind.WRITE;
        connection.pipeline.add(request(kind, xid, opcode, Arrays.copyOfRange(bytes, from, to)));
        return true;
    }

    private boolean closeSession(int xid) {
        connection.ignoreInput();
        if (connection.local) {
            connection.local = false;
            context.localSessions.remove(connection.session);
            return reject(xid, OpCode.CLOSE_SESSION, ErrorCode.OK);
        }
        connection.pipeline.add(request(Kind.WRITE, xid, OpCode.CLOSE_SESSION, NO_BODY));
        return true;
    }

    private boolean reject(int xid, int opcode, ErrorCode error) {
        Request request = request(Kind.REJECTED, xid, opcode, NO_BODY);
        request.error = error;
        connection.pipeline.add(request);
        connection.pipeline.advance();
        return true;
    }

    private Request request(Kind kind, int xid, int opcode, byte[] body) {
        return new Request(kind, xid, opcode, body, connection.credentials.identities(), context.loop.nowMillis());
    }
}
