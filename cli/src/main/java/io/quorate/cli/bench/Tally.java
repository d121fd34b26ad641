package io.quorate.cli.bench;

import io.quorate.cli.output.Text;
import io.quorate.wire.ErrorCode;
import java.util.Map;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;

/** The counts of one measurement. */
final class Tally {
    private final Histogram micros = new Histogram(3);
    private final Map<String, Long> errors = new TreeMap<>();
    private long operations;
    private long longestStallNanos;
    private long dropped;
    private long unsent;

    static String errorName(int code) {
        ErrorCode known = ErrorCode.of(code);
        if (known != null) {
            return Text.word(known);
        }
        return code == Session.CONNECTION_LOSS ? "connection-loss" : "error " + code;
    }

    void succeeded(long count, long latencyNanos) {
        operations += count;
        micros.recordValue(latencyNanos / 1000);
    }

    /** Requests that never left still waited that long, and leaving them out would flatter the percentiles. */
    void neverSent(long count, long waitedNanos) {
        unsent += count;
        micros.recordValueWithCount(waitedNanos / 1000, count);
    }

    void failed(String error, long times) {
        errors.merge(error, times, Long::sum);
    }

    void stalled(long nanos) {
        longestStallNanos = Math.max(longestStallNanos, nanos);
    }

    void dropped() {
        dropped++;
    }

    BenchResult result(Workload workload, String root, long nanos) {
        double seconds = Math.max(1, nanos) / 1e9;
        return new BenchResult(
                workload,
                root,
                seconds,
                operations,
                operations / seconds,
                BenchResult.Latency.of(micros),
                longestStallNanos / 1e6,
                dropped,
                unsent,
                new TreeMap<>(errors));
    }
}
