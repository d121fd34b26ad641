package io.quorate.cli.bench;

import io.quorate.cli.context.Target;
import io.quorate.cli.output.CliException;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one benchmark under a znode of its own, which it removes afterwards. */
public final class Bench {
    static final String ROOT_PREFIX = "/bench-";

    private Bench() {}

    /** Tells {@code phases}, on this thread, of each phase as it begins. */
    public static BenchResult run(Target target, BenchPlan plan, Consumer<Phase> phases) throws InterruptedException {
        String root = target.chroot().replaceFirst("/$", "")
                + ROOT_PREFIX
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
        try (Fleet fleet = new Fleet(target)) {
            phases.accept(Phase.PREPARING);
            List<Session> sessions = fleet.open(plan.connections(), Fleet.SESSION_TIMEOUT_MILLIS);
            Znodes znodes = new Znodes(fleet, sessions, root, plan.valueBytes());
            znodes.createRoot();
            BenchResult result;
            try {
                result = plan.workload().isStream()
                        ? new Streams(fleet, sessions, znodes, plan).run(phases)
                        : new Rounds(fleet, sessions, znodes, plan).run(phases);
            } catch (CliException | InterruptedException e) {
                cleanUp(znodes, plan, phases, e.getMessage());
                throw e;
            }
            cleanUp(znodes, plan, phases, "the benchmark ran to its end");
            return result;
        }
    }

    private static void cleanUp(Znodes znodes, BenchPlan plan, Consumer<Phase> phases, @Nullable String outcome)
            throws InterruptedException {
        phases.accept(Phase.CLEANING_UP);
        try {
            if (!plan.keep()) {
                znodes.deleteAll();
            }
        } catch (CliException e) {
            throw CliException.failed((outcome == null ? "" : outcome + "; ") + "cleaning up failed: " + e.getMessage())
                    .advise("Remove what is left with: quorate delete --recursive " + znodes.root());
        }
    }
}
