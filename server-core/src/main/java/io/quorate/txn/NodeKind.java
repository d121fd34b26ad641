package io.quorate.txn;

/** What ends a znode's life, and how the stored ephemeralOwner field says so. */
public enum NodeKind {
    PERSISTENT,
    EPHEMERAL,
    CONTAINER,
    TTL;

    public static final long MAX_TTL_MILLIS = (1L << 40) - 1;

    private static final long CONTAINER_OWNER = Long.MIN_VALUE;
    private static final long TTL_MARK = 0xffL << 56;

    /** The stored owner of a new node of this kind. */
    public long owner(long session, long ttlMillis) {
        return switch (this) {
            case PERSISTENT -> 0;
            case EPHEMERAL -> session;
            case CONTAINER -> CONTAINER_OWNER;
            case TTL -> TTL_MARK | ttlMillis;
        };
    }

    /** The kind that a stored owner implies. A session of server 255 can pass for {@link #TTL}. */
    public static NodeKind ofOwner(long owner) {
        if (owner == 0) {
            return PERSISTENT;
        }
        if (owner == CONTAINER_OWNER) {
            return CONTAINER;
        }
        return (owner & ~MAX_TTL_MILLIS) == TTL_MARK ? TTL : EPHEMERAL;
    }

    public static long ttlMillis(long owner) {
        return owner & MAX_TTL_MILLIS;
    }
}
