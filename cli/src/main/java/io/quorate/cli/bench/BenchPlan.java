package io.quorate.cli.bench;

import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import java.time.Duration;

/**
 * One benchmark.
 *
 * @param inFlight the most requests that a connection has unanswered
 * @param count a size whose meaning depends on the workload
 * @param rate requests a second over all connections; 0 for as many as are answered
 * @param keep whether the znodes stay afterwards
 */
public record BenchPlan(
        Workload workload,
        int connections,
        int inFlight,
        int valueBytes,
        int writePercent,
        int count,
        int rate,
        Duration warmup,
        Duration duration,
        boolean keep)
        implements Result {
    private static final long MAX_BYTES_IN_FLIGHT = 1L << 30;

    public BenchPlan {
        require("--connections", connections, 1, 100_000);
        require("--in-flight", inFlight, 1, 10_000);
        require("--size", valueBytes, 0, 16 << 20);
        require("--writes", writePercent, 0, 100);
        require("--count", count, 1, workload == Workload.MULTI ? 10_000 : 100_000_000);
        require("--rate", rate, 0, 100_000_000);
        if (duration.isZero()) {
            throw CliException.usage("--duration must be above zero");
        }
        if (rate > 0 && !workload.isStream()) {
            throw CliException.usage("--rate does not apply to " + Text.word(workload));
        }
        double requestBytes = (100.0 + valueBytes) * (workload == Workload.MULTI ? count : 1);
        if (requestBytes * connections * inFlight > MAX_BYTES_IN_FLIGHT) {
            throw CliException.usage("that would keep more than " + Text.bytes(MAX_BYTES_IN_FLIGHT) + " in flight")
                    .advise("Lower --connections, --in-flight or --size.");
        }
    }

    private static void require(String option, int value, int least, int most) {
        if (value < least || value > most) {
            throw CliException.usage(option + " must be from " + least + " to " + Text.number(most) + ", not " + value);
        }
    }

    @Override
    public void print(Page page) {
        page.table()
                .row("Workload", workload)
                .row("Connections", connections + ", with " + inFlight + " in flight each")
                .row("Values", Text.bytes(valueBytes))
                .row("Count", Text.number(count))
                .row("Rate", rate == 0 ? "unlimited" : Text.number(rate) + "/s")
                .row("Time", Text.duration(warmup) + " of warm-up, then " + Text.duration(duration))
                .row("Znodes", "under a new " + Bench.ROOT_PREFIX + "*, " + (keep ? "kept" : "deleted afterwards"))
                .end();
    }
}
