package io.quorate.cli.bench;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Progress;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code quorate bench}. */
@CommandLine.Command(
        name = "bench",
        sortOptions = false,
        description = {
            "Loads any ZooKeeper-protocol cluster, and reports throughput and latency.",
            "Connections are spread over the addresses in --server. Other clients of the cluster will feel the load."
        },
        footer = {
            "Workloads, and what --count means (default):",
            "  write, read, mixed  setData, getData or both, over COUNT znodes (1000)",
            "  create-delete       creates and deletes in turn",
            "  sequential          sequential creates under one parent",
            "  multi               multis of COUNT setData (10)",
            "  children            getChildren on COUNT children (100)",
            "  watches             one write fires the watches of COUNT sessions (50)",
            "  connect, expire     COUNT sessions open; or vanish and expire (50)",
            "  ephemerals          a session with COUNT ephemerals closes (10000)",
            "  fill                creates COUNT znodes once (100000)",
            "%nExamples:",
            "  quorate -s zk1:2181,zk2:2181,zk3:2181 bench write --size 1024",
            "  quorate bench mixed --writes 30 --rate 20000 --duration 1m"
        })
public final class BenchCommand implements Command.Changing {
    /** Their paths all go into one transaction; this many stay well below Apache's default limit of 1 MB. */
    private static final int SAFE_EPHEMERALS = 20_000;

    @Parameters(
            arity = "0..1",
            paramLabel = "WORKLOAD",
            completionCandidates = Names.class,
            description = "One of those below (default write).")
    String workload = "write";

    @Option(names = "--connections", paramLabel = "N", description = "Sessions to use (default 30).")
    int connections = 30;

    @Option(names = "--in-flight", paramLabel = "N", description = "Unanswered requests on each (default 32).")
    int inFlight = 32;

    @Option(names = "--size", paramLabel = "BYTES", description = "Of each value (default 100).")
    int size = 100;

    @Option(names = "--writes", paramLabel = "PERCENT", description = "The share of writes in mixed (default 10).")
    int writes = 10;

    @Option(names = "--count", paramLabel = "N", description = "The size of the workload: see below.")
    @Nullable
    Integer count;

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "Send N requests a second, and time each from when it was due.")
    int rate;

    @Option(names = "--warmup", paramLabel = "TIME", description = "Load that is not measured (default 3s).")
    Duration warmup = Duration.ofSeconds(3);

    @Option(names = "--duration", paramLabel = "TIME", description = "Load that is measured (default 10s).")
    Duration duration = Duration.ofSeconds(10);

    @Option(names = "--keep", description = "Leave the znodes behind.")
    boolean keep;

    @CommandLine.Spec
    private CommandSpec spec = CommandSpec.create();

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return all().iterator();
        }

        static List<String> all() {
            return Arrays.stream(Workload.values()).map(Text::word).toList();
        }
    }

    private void refuseIdleOptions(Workload chosen) {
        for (OptionSpec option : spec.commandLine().getParseResult().matchedOptions()) {
            if (!chosen.heeds(option.longestName())) {
                throw CliException.usage(option.longestName() + " has no effect on the workload " + Text.word(chosen));
            }
        }
    }

    /** What the options ask for. */
    public BenchPlan plan() {
        Workload chosen = Arrays.stream(Workload.values())
                .filter(candidate -> Text.word(candidate).equalsIgnoreCase(workload))
                .findFirst()
                .orElseThrow(() -> CliException.usage("there is no workload named '" + workload + "'")
                        .advise("Choose from: " + Text.list(Names.all())));
        int howMany = count == null ? chosen.defaultCount() : count;
        return new BenchPlan(chosen, connections, inFlight, size, writes, howMany, rate, warmup, duration, keep);
    }

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException {
        BenchPlan plan = plan();
        refuseIdleOptions(plan.workload());
        if (invocation.options().dryRun()) {
            return plan;
        }
        if (plan.workload() == Workload.EPHEMERALS && plan.count() > SAFE_EPHEMERALS) {
            invocation
                    .console()
                    .warn("closing a session with " + Text.number(plan.count()) + " ephemerals can write a transaction"
                            + " larger than jute.maxbuffer, which Apache ZooKeeper cannot replicate or read back");
            invocation.confirm(plan, "Is every server able to take that?");
        }
        try (Progress progress = invocation.console().progress("connecting", 0)) {
            return Bench.run(invocation.target(), plan, phase -> progress.label(Text.word(phase)));
        }
    }
}
