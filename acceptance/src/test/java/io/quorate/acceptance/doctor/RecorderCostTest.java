package io.quorate.acceptance.doctor;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What share of a core the recorder's threads take while a node is driven as hard as {@code bench} can. Needs Linux. */
@Tag("benchmark")
class RecorderCostTest {
    /** The JVM delivers news of collections on the last of these. */
    private static final List<String> THREADS = List.of("recorder-watch", "recorder-save", "Notification Th");

    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    void takesUnderTwoPercentOfACore() throws IOException {
        Ensemble node = harness.ensemble(QUORATE).plainJvm().start();
        long pid = node.node(1).jvm().pid();
        node.cli().run("bench", "--yes", "--duration", "5s").assertExit(0);

        long before = recorderNanos(pid);
        long start = System.nanoTime();
        String figures = node.cli()
                .run("bench", "--yes", "--duration", "20s")
                .assertExit(0)
                .out();
        double share = (double) (recorderNanos(pid) - before) / (System.nanoTime() - start);

        System.out.printf("%sThe recorder took %.2f%% of a core.%n", figures, 100 * share);
        assertThat(share).isPositive().isLessThan(0.02);
    }

    private static long recorderNanos(long pid) throws IOException {
        long nanos = 0;
        try (Stream<Path> threads = Files.list(Path.of("/proc", Long.toString(pid), "task"))) {
            for (Path thread : threads.toList()) {
                try {
                    if (THREADS.contains(
                            Files.readString(thread.resolve("comm")).strip())) {
                        nanos += Long.parseLong(
                                Files.readString(thread.resolve("schedstat")).split(" ", 2)[0]);
                    }
                } catch (NoSuchFileException ended) {
                    // Compiler threads come and go; the recorder's do not.
                }
            }
        }
        return nanos;
    }
}
