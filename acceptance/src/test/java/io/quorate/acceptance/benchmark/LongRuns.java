package io.quorate.acceptance.benchmark;

import io.quorate.acceptance.benchmark.Figure.Table;
import io.quorate.acceptance.benchmark.Stage.Measurement;
import io.quorate.acceptance.harness.Node;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** The rows that take too long to be run unasked. */
final class LongRuns {
    private static final int CHURN_SAMPLES = 6;

    private LongRuns() {}

    static Scene tenMillion() {
        return new Scene(
                stage -> stage.use(stage.plan(1).jvm("-Xmx10g").build()),
                List.of(new Row("long", "ten-million", stage -> {
                    costsAt(stage, "1 million znodes: ", stage.settings().scaled(1_000_000));
                    costsAt(stage, "10 million znodes: ", stage.settings().scaled(10_000_000));
                })));
    }

    /** Each figure is for one znode or one request, so that linear cost shows as equal lines. */
    private static void costsAt(Stage stage, String prefix, int znodes) throws InterruptedException {
        Node node = stage.ensemble().node(1).kill().wipe().start().awaitServing();
        Measurement fill = stage.measure("fill --keep --count " + znodes);
        stage.record(Table.SCALE, prefix + "creating them", "ops/s", 0, fill.perSecond());
        stage.record(
                Table.SCALE,
                prefix + "slowest of those creates",
                "ms",
                0,
                fill.latencyMillis().max());
        stage.record(Table.SCALE, prefix + "CPU to create one", "µs", 0, fill.cpuMicros());
        stage.record(
                Table.SCALE, prefix + "live heap for one", "B", 0, Footprint.liveHeapMib(node) * (1 << 20) / znodes);
        stage.record(
                Table.SCALE,
                prefix + "pipelined writes",
                "ops/s",
                0,
                stage.measure("write").perSecond());
        stage.record(
                Table.SCALE, prefix + "restart, for one", "µs", 0, Footprint.startMillis(node.kill()) * 1e3 / znodes);
    }

    static Scene churn() {
        return new Scene(
                stage -> stage.use(stage.plan(3).start()), List.of(new Row("long", "churn", LongRuns::runChurn)));
    }

    /** Znodes, sessions, watches and ephemerals come and go, and the tree ends each stretch as it began. */
    private static void runChurn(Stage stage) throws InterruptedException, IOException {
        Duration stretch = stage.settings().churn().dividedBy(CHURN_SAMPLES);
        String brief = " --warmup 0 --duration " + Stage.text(stretch.dividedBy(30));
        for (int sample = 1; sample <= CHURN_SAMPLES; sample++) {
            stage.measure("create-delete --rate 10000 --warmup 0 --duration "
                    + Stage.text(stretch.multipliedBy(9).dividedBy(10)));
            stage.measure("connect --count 500" + brief);
            stage.measure("watches --count 500" + brief);
            stage.measure("ephemerals --count 2000" + brief);
            double resident = 0;
            double heap = 0;
            for (Node node : stage.ensemble().nodes()) {
                resident = Math.max(resident, Footprint.residentMib(node));
                heap = Math.max(heap, Footprint.liveHeapMib(node));
            }
            String when = "Churn, after " + sample + " of " + CHURN_SAMPLES + " stretches: largest ";
            stage.record(Table.SCALE, when + "live heap", "MiB", 0, heap);
            stage.record(Table.SCALE, when + "resident", "MiB", 0, resident);
        }
    }
}
