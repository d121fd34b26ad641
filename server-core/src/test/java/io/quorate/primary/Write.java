package io.quorate.primary;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.txn.Slice;
import io.quorate.wire.Acl;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;
import java.util.List;

/** A write as a client encodes it. */
public record Write(int opcode, Slice body) {
    public static final int PERSISTENT = 0;
    public static final int EPHEMERAL = 1;
    public static final int SEQUENTIAL = 2;
    public static final int CONTAINER = 4;
    public static final int TTL = 5;

    public static Write of(int opcode, WireWriter body) {
        return new Write(opcode, Slice.of(body.toByteArray()));
    }

    public static Write createNode(String path) {
        return createNode(path, "", PERSISTENT);
    }

    public static Write createNode(String path, String data, int flags) {
        return createNode(path, data, Acl.OPEN, flags);
    }

    public static Write createNode(String path, String data, List<Acl> acl, int flags) {
        return of(flags == CONTAINER ? OpCode.CREATE_CONTAINER : OpCode.CREATE2, createBody(path, data, acl, flags));
    }

    public static Write createTtl(String path, int flags, long ttlMillis) {
        return of(OpCode.CREATE_TTL, createBody(path, "", Acl.OPEN, flags).writeLong(ttlMillis));
    }

    private static WireWriter createBody(String path, String data, List<Acl> acl, int flags) {
        return new WireWriter()
                .writeString(path)
                .writeString(data)
                .writeAcls(acl)
                .writeInt(flags);
    }

    public static Write delete(String path, int version) {
        return of(OpCode.DELETE, new WireWriter().writeString(path).writeInt(version));
    }

    public static Write setData(String path, String data, int version) {
        byte[] bytes = data == null ? null : data.getBytes(UTF_8);
        return of(
                OpCode.SET_DATA,
                new WireWriter().writeString(path).writeBuffer(bytes).writeInt(version));
    }

    public static Write setAcl(String path, List<Acl> acl, int version) {
        return of(
                OpCode.SET_ACL,
                new WireWriter().writeString(path).writeAcls(acl).writeInt(version));
    }

    public static Write check(String path, int version) {
        return of(OpCode.CHECK, new WireWriter().writeString(path).writeInt(version));
    }

    public static Write multi(Write... steps) {
        WireWriter body = new WireWriter();
        for (Write step : steps) {
            body.writeInt(step.opcode).writeBool(false).writeInt(-1).writeRaw(step.body.toByteArray());
        }
        return of(OpCode.MULTI, body.writeInt(-1).writeBool(true).writeInt(-1));
    }

    public static Write openSession(int timeoutMillis) {
        return of(OpCode.CREATE_SESSION, new WireWriter().writeInt(timeoutMillis));
    }

    public static Write closeSession() {
        return of(OpCode.CLOSE_SESSION, new WireWriter());
    }
}
