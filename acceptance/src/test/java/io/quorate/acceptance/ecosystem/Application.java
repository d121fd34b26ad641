package io.quorate.acceptance.ecosystem;

import java.util.Set;

/** A real program, in several processes, that keeps its coordination in an ensemble. */
interface Application {
    /** Waits until the program itself says that all is well. */
    void awaitHealthy();

    /** Stores one numbered record, and returns whether the program acknowledged it. */
    boolean write(int record) throws Exception;

    Set<Integer> records() throws Exception;

    /** Who leads the program. It changes at a failover. */
    String leadership() throws Exception;

    /** How often its processes have logged that they lost their connection to the ensemble. */
    long disconnections();

    /** What else the program shows of the ensemble at this moment. */
    String remark() throws Exception;
}
