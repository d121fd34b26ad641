package io.quorate.wire;

/** Arithmetic on transaction ids: an epoch in the high half of a long and a counter in the low half. */
public final class Zxid {
    public static final long MAX_COUNTER = 0xffff_ffffL;

    private Zxid() {}

    public static long of(long epoch, long counter) {
        return epoch << 32 | counter;
    }

    public static long epoch(long zxid) {
        return zxid >> 32;
    }

    public static long counter(long zxid) {
        return zxid & MAX_COUNTER;
    }

    /** Whether {@code next} can come straight after {@code previous} in a history without holes. */
    public static boolean follows(long previous, long next) {
        return next == previous + 1 || (epoch(next) > epoch(previous) && counter(next) == 1);
    }

    /** The public spelling of zxids and session ids. */
    public static String hex(long id) {
        return "0x" + Long.toHexString(id);
    }
}
