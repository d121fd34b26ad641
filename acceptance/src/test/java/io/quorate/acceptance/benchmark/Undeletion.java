package io.quorate.acceptance.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.benchmark.Figure.Table;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.ProcFs;
import io.quorate.acceptance.harness.Writer;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A million 100-byte znodes are deleted from three voters, and brought back from their logs while a client writes. */
final class Undeletion {
    private static final int SIZE = 1_000_000;
    private static final int FAN_OUT = 1000;
    private static final String HEAP = "-Xmx384m";
    private static final String LABEL = "A million znodes are undeleted";

    private Undeletion() {}

    /** Only this Quorate has an agent that can take part. */
    static Scene scene() {
        return new Scene(stage -> {}, List.of(new Row("wide", "undelete", stage -> {
            if (stage.server() == Contender.QUORATE) {
                measure(stage);
            }
        })));
    }

    private static void measure(Stage stage) throws Exception {
        int size = stage.settings().scaled(SIZE);
        stage.use(stage.plan(3).start());
        Cli cli = stage.ensemble().cli().plainJvm().jvm(HEAP);
        generate(cli.home().resolve("big.jsonl"), size);
        cli.run("import", "--yes", "big.jsonl").assertExit(0);
        cli.run("delete", "--recursive", "--yes", "/big").assertExit(0);
        Writer bystander = stage.ensemble().writer().awaitWrites(100);

        long start = System.nanoTime();
        Cli.Running undelete = cli.start("undelete", "/big", "--yes");
        long peakBytes = peakResidentBytes(undelete.child().process());
        double millis = (System.nanoTime() - start) / 1e6;
        undelete.await().assertExit(0);
        Duration stall = bystander.longestStall();

        bystander.assertNothingLost(stage.ensemble());
        assertThat(cli.run("find", "/big", "--count").assertExit(0).out()).isEqualTo(size + "\n");
        stage.record(Table.EVENTS, LABEL, "ms", 0, millis);
        stage.record(Table.EVENTS, LABEL + ": a client's longest wait", "ms", 0, (double) stall.toMillis());
        stage.record(Table.FOOTPRINT, LABEL + ": the command's peak, with " + HEAP, "MiB", 0, peakBytes / 1048576.0);
    }

    /** Waits for the launcher to end, and samples it and the JVM that it may have started. */
    private static long peakResidentBytes(Process launcher) throws InterruptedException {
        long peak = 0;
        while (!launcher.waitFor(20, TimeUnit.MILLISECONDS)) {
            for (ProcessHandle process : Stream.concat(Stream.of(launcher.toHandle()), launcher.descendants())
                    .toList()) {
                try {
                    peak = Math.max(peak, ProcFs.residentBytes(process.pid()));
                } catch (IOException ended) {
                    // The samples before this one stand.
                }
            }
        }
        return peak;
    }

    private static void generate(Path file, int size) throws IOException {
        String data = Base64.getEncoder().encodeToString(new byte[100]);
        try (BufferedWriter out = Files.newBufferedWriter(file)) {
            for (int i = -1; i < size - 1; i++) {
                String path = i < 0 ? "" : "/d" + i / FAN_OUT + (i % FAN_OUT == 0 ? "" : "/node-" + i % FAN_OUT);
                out.write("{\"path\":\"/big" + path + "\",\"data\":\"" + data + "\"}\n");
            }
        }
    }
}
