package io.quorate.sim;

/**
 * What a simulated cluster is made of.
 *
 * @param spares nodes that start outside the membership, as joiners do
 * @param tailTxns how much of its log a starting node leaves unapplied
 */
record Shape(
        int voters,
        int observers,
        int spares,
        boolean reconfig,
        boolean observerMasters,
        int windowBytes,
        long lastCounter,
        int tailTxns,
        int snapCount) {
    static final int TICK_MILLIS = 400;
    static final int INIT_LIMIT = 10;
    static final int SYNC_LIMIT = 4;

    static Shape of(int voters) {
        return new Shape(voters, 0, 0, false, false, 64 << 10, 1 << 30, 64, 200);
    }

    int nodes() {
        return voters + observers + spares;
    }
}
