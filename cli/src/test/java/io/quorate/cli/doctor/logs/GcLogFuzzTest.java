package io.quorate.cli.doctor.logs;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** Whatever a GC log holds, its reader throws nothing. */
@Tag("fuzz")
class GcLogFuzzTest {
    private static final List<String> GC_PIECES = List.of(
            "[2030-01-02T03:04:05.678+0100]",
            "2030-01-02T03:04:05.678-0800: ",
            "[1.234s]",
            "[999999999.000s]",
            "12.345: ",
            "[77ms]",
            "Using G1",
            "GC(1) Pause Full (System.gc())",
            " 9M->2M(64M)",
            " 12.345ms",
            "[Full GC (Ergonomics) ",
            "[GC ",
            ", 0.5 secs]",
            "Allocation Stall (main)",
            "CommandLine flags: -XX:MaxHeapSize=1",
            "   [Eden: ",
            "\n");

    @FuzzTest(maxDuration = "60s")
    void gcLogs(FuzzedDataProvider data) {
        StringBuilder text = new StringBuilder();
        while (data.remainingBytes() > 0) {
            text.append(data.consumeBoolean() ? data.pickValue(GC_PIECES) : data.consumeString(16));
        }
        GcLog log = new GcLog();
        text.toString().lines().forEach(log::read);

        assertThat(log.finish()).allMatch(run -> run.pauses().stream().allMatch(pause -> pause.durationMillis() >= 0));
    }
}
