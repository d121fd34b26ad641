package io.quorate.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads fields from a slice of an array. Running past the slice throws {@link MalformedException}. */
public final class WireReader {
    private final byte[] bytes;
    private final int limit;
    private int position;

    public WireReader(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public WireReader(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.position = from;
        this.limit = to;
    }

    public byte[] array() {
        return bytes;
    }

    /** The offset in {@link #array} of the next field. */
    public int position() {
        return position;
    }

    public int remaining() {
        return limit - position;
    }

    /** Steps over {@code length} bytes and returns the offset at which they start. */
    public int skip(int length) {
        if (length < 0 || length > limit - position) {
            throw new MalformedException("a field of " + length + " bytes where " + remaining() + " remain");
        }
        int start = position;
        position += length;
        return start;
    }

    public boolean readBool() {
        return bytes[skip(1)] != 0;
    }

    public int readInt() {
        return BigEndian.getInt(bytes, skip(Integer.BYTES));
    }

    public long readLong() {
        return BigEndian.getLong(bytes, skip(Long.BYTES));
    }

    /** The length of a buffer or the count of a vector: -1 for null, and never more than the bytes that remain. */
    public int readLength() {
        int length = readInt();
        if (length < -1 || length > limit - position) {
            throw new MalformedException("a length of " + length + " where " + remaining() + " bytes remain");
        }
        return length;
    }

    public byte @Nullable [] readBuffer() {
        int length = readLength();
        if (length < 0) {
            return null;
        }
        int start = skip(length);
        return Arrays.copyOfRange(bytes, start, start + length);
    }

    public @Nullable String readString() {
        int length = readLength();
        return length < 0 ? null : new String(bytes, skip(length), length, UTF_8);
    }

    /** Reads a string for which null means the same as empty. */
    public String readStringOrEmpty() {
        String text = readString();
        return text == null ? "" : text;
    }

    public Identity readIdentity() {
        return new Identity(readStringOrEmpty(), readStringOrEmpty());
    }

    /** Reads a vector of ACL entries; a null vector reads as empty. */
    public List<Acl> readAcls() {
        List<Acl> acls = new ArrayList<>(1);
        for (int left = readLength(); left > 0; left--) {
            acls.add(new Acl(readInt(), readIdentity()));
        }
        return acls;
    }
}
