package io.quorate.tree;

import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The id of an {@code ip} ACL entry. The JDK's parser is no use here, since it looks up whatever is not a literal. */
public final class IpRange {
    private static final Pattern DECIMAL = Pattern.compile("[0-9]{1,3}");
    private static final Pattern HEX_GROUP = Pattern.compile("[0-9a-fA-F]{1,4}");
    private static final int V6_BYTES = 16;
    private static final int MAX_TEXT_LENGTH = 64;

    private final byte[] address;
    private final int bits;

    private IpRange(byte[] address, int bits) {
        this.address = address;
        this.bits = bits;
    }

    /** Parses {@code address} or {@code address/bits}; null if it is neither. */
    public static @Nullable IpRange parse(String text) {
        String[] parts = text.split("/", 2);
        byte[] address = parseAddress(parts[0]);
        if (address == null) {
            return null;
        }
        int all = address.length * Byte.SIZE;
        int bits = parts.length == 1 ? all : decimal(parts[1], all);
        return bits < 0 ? null : new IpRange(address, bits);
    }

    boolean contains(String peer) {
        int zone = peer.indexOf('%');
        byte[] other = parseAddress(zone < 0 ? peer : peer.substring(0, zone));
        if (other == null || other.length != address.length) {
            return false;
        }
        int index = Arrays.mismatch(address, other);
        if (index < 0) {
            return true;
        }
        int equalBitsInByte = Integer.numberOfLeadingZeros((address[index] ^ other[index]) << 24);
        return index * Byte.SIZE + equalBitsInByte >= bits;
    }

    private static byte @Nullable [] parseAddress(String text) {
        if (text.length() > MAX_TEXT_LENGTH) {
            return null;
        }
        return text.indexOf(':') >= 0 ? parseV6(text) : parseV4(text);
    }

    private static byte @Nullable [] parseV4(String text) {
        String[] parts = text.split("\\.", -1);
        byte[] address = new byte[4];
        if (parts.length != address.length) {
            return null;
        }
        for (int index = 0; index < parts.length; index++) {
            int value = decimal(parts[index], 255);
            if (value < 0) {
                return null;
            }
            address[index] = (byte) value;
        }
        return address;
    }

    private static byte @Nullable [] parseV6(String text) {
        String[] halves = text.split("::", -1);
        byte[] head = hexGroups(halves[0]);
        if (halves.length == 1) {
            return head != null && head.length == V6_BYTES ? head : null;
        }
        byte[] tail = hexGroups(halves[1]);
        if (halves.length > 2 || head == null || tail == null || head.length + tail.length >= V6_BYTES) {
            return null;
        }
        byte[] address = Arrays.copyOf(head, V6_BYTES);
        System.arraycopy(tail, 0, address, V6_BYTES - tail.length, tail.length);
        return address;
    }

    private static byte @Nullable [] hexGroups(String text) {
        String[] groups = text.isEmpty() ? new String[0] : text.split(":", -1);
        byte[] bytes = new byte[groups.length * 2];
        for (int index = 0; index < groups.length; index++) {
            if (!HEX_GROUP.matcher(groups[index]).matches()) {
                return null;
            }
            int value = Integer.parseInt(groups[index], 16);
            bytes[2 * index] = (byte) (value >> 8);
            bytes[2 * index + 1] = (byte) value;
        }
        return bytes;
    }

    private static int decimal(String text, int max) {
        int value = DECIMAL.matcher(text).matches() ? Integer.parseInt(text) : -1;
        return value <= max ? value : -1;
    }
}
