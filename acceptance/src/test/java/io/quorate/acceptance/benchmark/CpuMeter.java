package io.quorate.acceptance.benchmark;

import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Node;
import io.quorate.cli.bench.Phase;
import java.util.List;

/** Adds up the user and system time of an ensemble's JVMs while a load is being measured. */
final class CpuMeter {
    private final List<ProcessHandle> jvms;
    private boolean running;
    private long nanos;

    CpuMeter(Ensemble ensemble) {
        jvms = ensemble.awake().stream().map(Node::jvm).toList();
    }

    void onPhase(Phase phase) {
        if (running != (phase == Phase.MEASURING)) {
            running = !running;
            long total = jvms.stream()
                    .mapToLong(
                            jvm -> jvm.info().totalCpuDuration().orElseThrow().toNanos())
                    .sum();
            nanos += running ? -total : total;
        }
    }

    double microsEach(long operations) {
        return nanos / 1e3 / operations;
    }
}
