package io.quorate.acceptance.crash;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.EnsembleBuilder;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Writer;
import io.quorate.cli.context.Durations;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Early take-over must bring no flapping of its own. {@code -Dsteady.duration} sets the length of each test, and {@code
 * -Dsteady.hogs} how many busy processes compete with the nodes.
 */
@Tag("soak")
class SteadyLeaderTest {
    private static final Duration LENGTH = Durations.parse(System.getProperty("steady.duration", "30m"));
    private static final int HOGS = Integer.getInteger("steady.hogs", 8);
    private static final Duration PURGE_EVERY = Duration.ofSeconds(5);
    private static final int KEPT_SNAPSHOTS = 3;

    @RegisterExtension
    final Harness harness = new Harness();

    @Test
    @Tag("hogs")
    void atSaturationBesideCpuHogs() throws Exception {
        Ensemble ensemble = usual().start();
        long firstEpoch = epoch(ensemble);
        for (int i = 0; i < HOGS; i++) {
            harness.own(new Child(new ProcessBuilder("sh", "-c", "while :; do :; done")));
        }

        Cli.Running bench = ensemble.cli()
                .jvm("-XX:TieredStopAtLevel=4")
                .start("bench", "write", "--json", "--warmup", "0", "--duration", LENGTH.toMillis() + "ms");
        purgeMeanwhile(ensemble);

        JsonNode result = bench.await().json();
        System.out.println("steady | saturation beside " + HOGS + " hogs | " + result);
        assertSteady(ensemble, firstEpoch, result.required("connectionsDropped").asLong());
        assertThat(result.required("operations").asLong()).isPositive();
    }

    @Test
    void overSlowLinksWithJitter() throws Exception {
        Ensemble ensemble = usual().faultyNetwork().build();
        ensemble.network().delay(Duration.ofMillis(100), Duration.ofMillis(50));
        long firstEpoch = epoch(ensemble.start());

        List<Writer> writers = ensemble.nodes().stream()
                .map(node -> ensemble.writer(List.of(node), Duration.ofSeconds(4)))
                .toList();
        purgeMeanwhile(ensemble);

        for (Writer writer : writers) {
            System.out.printf(
                    "steady | slow links | %d writes, longest stall %d ms, %d sessions expired%n",
                    writer.acknowledged(), writer.longestStall().toMillis(), writer.expiries());
        }
        assertSteady(
                ensemble,
                firstEpoch,
                writers.stream().mapToLong(Writer::disconnections).sum());
        writers.forEach(writer -> writer.assertNothingLost(ensemble));
    }

    private EnsembleBuilder usual() {
        return harness.ensemble(3, QUORATE)
                .takingOver()
                .plainJvm()
                .jvm("-Xmx1g")
                .config("tickTime", 2000)
                .config("initLimit", 10)
                .config("syncLimit", 5);
    }

    private static long epoch(Ensemble ensemble) {
        return Zxid.epoch(Patience.await("the leader's zxid")
                .until(() -> ensemble.leader().zxid(), zxid -> zxid >= 0));
    }

    private static void assertSteady(Ensemble ensemble, long firstEpoch, long dropped) throws IOException {
        long moves = epoch(ensemble) - firstEpoch;
        System.out.printf(
                "steady | in %d s the leader moved %d times, and %d connections dropped%n",
                LENGTH.toSeconds(), moves, dropped);
        for (Node node : ensemble.nodes()) {
            String metrics = IOUtils.toString(URI.create("http://127.0.0.1:" + node.adminPort() + "/metrics"), UTF_8);
            List<String> lines = metrics.lines()
                    .filter(line -> line.startsWith("quorate_take_over"))
                    .toList();
            System.out.println("steady | " + node + " | " + lines);
        }
        assertThat(moves).as("moves of the leader").isLessThanOrEqualTo(1);
    }

    /** Autopurge runs hourly at most, and a saturated node fills a disk sooner. */
    private static void purgeMeanwhile(Ensemble ensemble) throws IOException, InterruptedException {
        for (long start = System.nanoTime(); System.nanoTime() - start < LENGTH.toNanos(); ) {
            Thread.sleep(PURGE_EVERY.toMillis());
            for (Node node : ensemble.nodes()) {
                assertThat(node.isRunning()).as("%s is running", node).isTrue();
                purge(node.dataDir().resolve("version-2"));
            }
        }
    }

    private static void purge(Path folder) throws IOException {
        NavigableMap<Long, Path> snapshots = byZxid(folder, "snapshot");
        if (snapshots.size() > KEPT_SNAPSHOTS) {
            long oldestKept = List.copyOf(snapshots.descendingKeySet()).get(KEPT_SNAPSHOTS - 1);
            NavigableMap<Long, Path> logs = byZxid(folder, "log").headMap(oldestKept, true);
            // The last of these logs reaches beyond the oldest snapshot that stays.
            logs.pollLastEntry();
            for (Path old : Stream.concat(snapshots.headMap(oldestKept).values().stream(), logs.values().stream())
                    .toList()) {
                Files.deleteIfExists(old);
            }
        }
    }

    private static NavigableMap<Long, Path> byZxid(Path folder, String kind) throws IOException {
        NavigableMap<Long, Path> found = new TreeMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            files.filter(file -> file.getFileName().toString().matches(kind + "\\.[0-9a-f]+"))
                    .forEach(file -> found.put(
                            Long.parseLong(file.getFileName().toString().substring(kind.length() + 1), 16), file));
        }
        return found;
    }
}
