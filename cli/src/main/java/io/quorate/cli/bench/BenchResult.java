package io.quorate.cli.bench;

import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Style;
import io.quorate.cli.output.Text;
import java.util.Locale;
import java.util.Map;
import org.HdrHistogram.Histogram;

/**
 * What was measured.
 *
 * @param root the znode that the benchmark worked under
 * @param operations those that succeeded; in a round, each watch, session or ephemeral is one
 * @param latencyMillis of a request, or of a whole round
 * @param longestStallMillis the longest that any connection waited with no successful reply
 * @param unsent requests that were due under {@code --rate} but found no room before the end
 * @param errors how often each error was the answer
 */
public record BenchResult(
        Workload workload,
        String root,
        double seconds,
        long operations,
        double perSecond,
        Latency latencyMillis,
        double longestStallMillis,
        long connectionsDropped,
        long unsent,
        Map<String, Long> errors)
        implements Result {

    /** Percentiles, in milliseconds. */
    public record Latency(double p50, double p90, double p99, double p999, double max) {
        /** From a histogram of microseconds. */
        public static Latency of(Histogram micros) {
            return new Latency(
                    micros.getValueAtPercentile(50) / 1e3,
                    micros.getValueAtPercentile(90) / 1e3,
                    micros.getValueAtPercentile(99) / 1e3,
                    micros.getValueAtPercentile(99.9) / 1e3,
                    micros.getMaxValue() / 1e3);
        }
    }

    @Override
    public ExitCode exitCode() {
        return errors.isEmpty() && operations > 0 ? ExitCode.OK : ExitCode.FAILED;
    }

    @Override
    public void print(Page page) {
        page.line(
                workload,
                ": ",
                Style.BOLD.of(Text.number(Math.round(perSecond)) + " operations/s"),
                String.format(Locale.ROOT, " (%,d in %.2f s, under %s)", operations, seconds, root));
        Latency l = latencyMillis;
        page.table("", "p50", "p90", "p99", "p99.9", "max")
                .row(
                        workload.isStream() || workload == Workload.FILL ? "latency" : "a round",
                        millis(l.p50()),
                        millis(l.p90()),
                        millis(l.p99()),
                        millis(l.p999()),
                        millis(l.max()))
                .end();
        if (workload.isStream()) {
            page.line("Longest stall ", millis(longestStallMillis), "; connections dropped: ", connectionsDropped);
        }
        if (unsent > 0) {
            page.line(Style.WARN.of("The cluster fell behind --rate by " + Text.count(unsent, "request") + "."));
        }
        errors.forEach((error, times) -> page.line(Style.BAD.of(error + ": " + Text.count(times, "request"))));
    }

    private static String millis(double millis) {
        return String.format(Locale.ROOT, millis < 10 ? "%.2f ms" : "%,.0f ms", millis);
    }
}
