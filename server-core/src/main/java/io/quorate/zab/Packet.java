package io.quorate.zab;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.host.Link;
import io.quorate.txn.Txn;
import io.quorate.txn.TxnBody;
import io.quorate.wire.BigEndian;
import io.quorate.wire.Identity;
import io.quorate.wire.MalformedException;
import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;
import io.quorate.wire.Zxid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A reusable view of one quorum packet in a link's input, and the ways to write one. */
final class Packet {
    private static final int HEADER_BYTES = 16;
    private static final int NULL = -1;

    private byte[] bytes = {};
    private int start;
    private int dataEnd;
    private int end;

    // Runs of requests come from one client, so their identities are decoded once.
    private byte[] lastAuth = {};
    private List<Identity> lastIdentities = List.of();

    /** Moves to the packet at {@code from}, and returns false if it has not all arrived. */
    boolean scan(byte[] input, int from, int to, int maxBytes) {
        bytes = input;
        start = from;
        dataEnd = skipField(from + HEADER_BYTES - Integer.BYTES, to, maxBytes);
        if (dataEnd < 0 || to - dataEnd < Integer.BYTES) {
            return false;
        }
        int identities = BigEndian.getInt(input, dataEnd);
        end = dataEnd + Integer.BYTES;
        for (long fields = 2L * identities; fields > 0 && end >= 0; fields--) {
            end = skipField(end, to, maxBytes - (end - dataEnd));
        }
        return end >= 0;
    }

    private int skipField(int at, int to, int maxBytes) {
        if (to - at < Integer.BYTES) {
            return -1;
        }
        int length = BigEndian.getInt(bytes, at);
        if (length < NULL || Math.max(length, 0) > maxBytes) {
            throw new MalformedException("a quorum packet with a field of " + length + " bytes");
        }
        int size = Integer.BYTES + Math.max(length, 0);
        return to - at < size ? -1 : at + size;
    }

    int end() {
        return end;
    }

    int type() {
        return BigEndian.getInt(bytes, start);
    }

    long zxid() {
        return BigEndian.getLong(bytes, start + Integer.BYTES);
    }

    WireReader data() {
        return new WireReader(bytes, start + HEADER_BYTES, dataEnd);
    }

    /** The data from its {@code skip}th byte on. */
    byte[] dataAfter(int skip) {
        int from = start + HEADER_BYTES + skip;
        if (from > dataEnd) {
            throw new MalformedException("a quorum packet of type " + type() + " is too short");
        }
        return Arrays.copyOfRange(bytes, from, dataEnd);
    }

    /** The transaction in a PROPOSAL or an INFORM of either kind, from the leader of {@code epoch}. */
    Txn txn(long epoch) {
        Txn txn = new Txn(dataAfter(type() == PacketType.INFORM_AND_ACTIVATE ? Long.BYTES : 0));
        if (txn.zxid() != zxid()) {
            throw new MalformedException(txn + " in a packet for " + Zxid.hex(zxid()));
        }
        if (Zxid.epoch(txn.zxid()) > epoch) {
            throw new MalformedException(txn + " is from beyond the leader's epoch");
        }
        // What could not be applied must not be logged, or it would stop every later start.
        TxnBody.decode(txn);
        return txn;
    }

    String text() {
        return new String(dataAfter(0), UTF_8);
    }

    List<Identity> identities() {
        if (!Arrays.equals(lastAuth, 0, lastAuth.length, bytes, dataEnd, end)) {
            WireReader in = new WireReader(bytes, dataEnd, end);
            List<Identity> identities = new ArrayList<>();
            for (int left = in.readLength(); left > 0; left--) {
                identities.add(in.readIdentity());
            }
            lastIdentities = List.copyOf(identities);
            lastAuth = Arrays.copyOfRange(bytes, dataEnd, end);
        }
        return lastIdentities;
    }

    MalformedException unexpected() {
        return new MalformedException("a quorum packet of type " + type() + " came out of turn");
    }

    /** Writes a packet with no data. */
    static void write(WireWriter out, int type, long zxid) {
        out.writeInt(type).writeLong(zxid).writeInt(NULL).writeInt(NULL);
    }

    static void write(WireWriter out, int type, long zxid, byte[] data) {
        out.writeInt(type).writeLong(zxid).writeBuffer(data).writeInt(NULL);
    }

    static void write(WireWriter out, int type, long zxid, WireWriter data) {
        write(out, type, zxid, data.toByteArray());
    }

    static void send(Link link, int type, Txn txn) {
        WireWriter out = link.out();
        byte[] data = txn.bytes();
        if (data.length < Link.LARGE_OUTPUT_BYTES) {
            write(out, type, txn.zxid(), data);
            link.flushIfLarge(out);
        } else {
            int at = out.writeInt(type)
                    .writeLong(txn.zxid())
                    .writeInt(data.length)
                    .size();
            out.writeInt(NULL);
            link.flushWith(at, data, 0, data.length);
        }
    }
}
