package io.quorate.txn;

import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A field that stays in the array where it arrived. ZooKeeper tells null data from empty data, and so does this. */
public final class Slice {
    public static final Slice NULL = new Slice(new byte[0], 0, 0);
    public static final Slice EMPTY = new Slice(new byte[0], 0, 0);

    private final byte[] bytes;
    private final int offset;
    private final int length;

    public Slice(byte[] bytes, int offset, int length) {
        this.bytes = bytes;
        this.offset = offset;
        this.length = length;
    }

    public static Slice of(byte[] bytes) {
        return new Slice(bytes, 0, bytes.length);
    }

    /** Reads a buffer field. */
    public static Slice read(WireReader in) {
        int length = in.readLength();
        return length < 0 ? NULL : new Slice(in.array(), in.skip(length), length);
    }

    /** Reads a vector of ACL entries, and leaves it encoded, count included. */
    public static Slice readAcls(WireReader in) {
        int start = in.position();
        for (int left = in.readLength(); left > 0; left--) {
            in.readInt();
            in.skip(Math.max(0, in.readLength()));
            in.skip(Math.max(0, in.readLength()));
        }
        return new Slice(in.array(), start, in.position() - start);
    }

    public byte[] array() {
        return bytes;
    }

    public int offset() {
        return offset;
    }

    /** 0 for null. */
    public int length() {
        return length;
    }

    public boolean isNull() {
        return this == NULL;
    }

    public boolean holds(byte[] other) {
        return Arrays.equals(bytes, offset, offset + length, other, 0, other.length);
    }

    public boolean sameAs(Slice other) {
        return isNull() == other.isNull()
                && Arrays.equals(
                        bytes, offset, offset + length, other.bytes, other.offset, other.offset + other.length);
    }

    public byte @Nullable [] toByteArray() {
        return isNull() ? null : Arrays.copyOfRange(bytes, offset, offset + length);
    }

    public WireReader reader() {
        return new WireReader(bytes, offset, offset + length);
    }

    /** Writes a buffer field. */
    public void writeTo(WireWriter out) {
        out.writeInt(isNull() ? -1 : length).writeRaw(bytes, offset, length);
    }
}
