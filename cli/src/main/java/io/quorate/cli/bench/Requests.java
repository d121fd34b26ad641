package io.quorate.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.wire.Acl;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;

/** Encodes requests. Paths come as bytes, so that a hot loop can encode them once. */
final class Requests {
    static final int PERSISTENT = 0;
    static final int EPHEMERAL = 1;
    static final int SEQUENTIAL = 2;

    private static final int ANY_VERSION = -1;
    private static final byte[] OPEN_ACL = new WireWriter().writeAcls(Acl.OPEN).toByteArray();

    private Requests() {}

    static byte[] path(String path) {
        return path.getBytes(UTF_8);
    }

    static void create(WireWriter out, byte[] path, byte[] value, int flags) {
        out.writeInt(OpCode.CREATE).writeBuffer(path).writeBuffer(value);
        out.writeRaw(OPEN_ACL).writeInt(flags);
    }

    static void delete(WireWriter out, byte[] path) {
        out.writeInt(OpCode.DELETE).writeBuffer(path).writeInt(ANY_VERSION);
    }

    static void setData(WireWriter out, byte[] path, byte[] value) {
        setDataBody(out.writeInt(OpCode.SET_DATA), path, value);
    }

    /** For exists, getData and getChildren. */
    static void read(WireWriter out, int opCode, byte[] path, boolean watch) {
        out.writeInt(opCode).writeBuffer(path).writeBool(watch);
    }

    static void sync(WireWriter out, byte[] path) {
        out.writeInt(OpCode.SYNC).writeBuffer(path);
    }

    /** Follows the opcode of a multi, or another of its entries. */
    static void multiSetData(WireWriter out, byte[] path, byte[] value) {
        setDataBody(out.writeInt(OpCode.SET_DATA).writeBool(false).writeInt(-1), path, value);
    }

    static void endMulti(WireWriter out) {
        out.writeInt(-1).writeBool(true).writeInt(-1);
    }

    private static void setDataBody(WireWriter out, byte[] path, byte[] value) {
        out.writeBuffer(path).writeBuffer(value).writeInt(ANY_VERSION);
    }
}
