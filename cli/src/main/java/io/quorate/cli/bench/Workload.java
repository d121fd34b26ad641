package io.quorate.cli.bench;

/** What a benchmark does. */
public enum Workload {
    /** setData on {@code count} znodes. */
    WRITE(1000),
    /** getData on {@code count} znodes. */
    READ(1000),
    /** Both, interleaved on every connection. */
    MIXED(1000),
    /** Each connection creates a znode and deletes it again. */
    CREATE_DELETE(1),
    /** Sequential creates under one parent. */
    SEQUENTIAL(1),
    /** Multis of {@code count} setData each. */
    MULTI(10),
    /** getChildren on a parent of {@code count}. */
    CHILDREN(100),
    /** In rounds: one write fires the watches of {@code count} sessions. */
    WATCHES(50),
    /** In rounds: {@code count} sessions open. */
    CONNECT(50),
    /** In rounds: {@code count} sessions, each with an ephemeral, vanish and expire. */
    EXPIRE(50),
    /** In rounds: a session with {@code count} ephemerals closes. */
    EPHEMERALS(10_000),
    /** Creates {@code count} znodes, once. */
    FILL(100_000);

    private final int defaultCount;

    Workload(int defaultCount) {
        this.defaultCount = defaultCount;
    }

    int defaultCount() {
        return defaultCount;
    }

    boolean heeds(String option) {
        return switch (option) {
            case "--writes" -> this == MIXED;
            case "--count" -> this != CREATE_DELETE && this != SEQUENTIAL;
            case "--in-flight" -> isStream() || this == FILL;
            case "--warmup", "--duration" -> this != FILL;
            default -> true;
        };
    }

    /** Whether it is an even stream of requests, which can be paced. */
    boolean isStream() {
        return compareTo(CHILDREN) <= 0;
    }
}
