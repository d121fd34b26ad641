package io.quorate.acceptance.benchmark;

import io.quorate.acceptance.benchmark.Figure.Table;
import io.quorate.acceptance.follow.Destination;
import io.quorate.acceptance.follow.Following;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.FutureTask;

/** What {@code backup --follow} costs a cluster's writes. The backup shares the machine, and writes to a directory. */
final class FollowCost {
    private static final int RATE = 50_000;

    private FollowCost() {}

    static Scene scene() {
        return new Scene(stage -> {}, List.of(new Row("backup", "follow", FollowCost::measure)));
    }

    /** Runs with and without take turns, so that a drift in the machine's speed falls on both. */
    private static void measure(Stage stage) throws Exception {
        if (stage.server() != Contender.QUORATE) {
            return;
        }
        stage.use(stage.plan(3).start());
        stage.warmUp();
        int rate = stage.settings().scaled(RATE);
        String load = "write --rate " + rate;
        List<Stage.Measurement> alone = new ArrayList<>();
        List<Stage.Measurement> followed = new ArrayList<>();
        double worstLag = 0;
        for (int repeat = 0; repeat < stage.settings().repeats(); repeat++) {
            alone.add(stage.measure(load));
            Following backup = new Following(
                    stage.harness(),
                    stage.ensemble(),
                    Destination.Directory.in(stage.harness().folder()));
            backup.withOptimisingCompiler().start().awaitCaughtUp();
            // The new process compiles its code during this one.
            stage.measure(load);
            FutureTask<Stage.Measurement> run = new FutureTask<>(() -> stage.measure(load));
            new Thread(run, "load").start();
            for (; !run.isDone(); Thread.sleep(100)) {
                worstLag = Math.max(worstLag, backup.metric("lag_seconds"));
            }
            followed.add(run.get());
            backup.awaitCaughtUp().kill();
        }
        String label = String.format(Locale.ROOT, "%,d writes/s offered", rate);
        double without = record(stage, label + ", no backup", alone);
        double with = record(stage, label + ", backup --follow", followed);
        stage.record(
                Table.THROUGHPUT,
                label + ": with backup --follow against without",
                "% as fast",
                0,
                100 * with / without);
        stage.record(Table.EVENTS, label + ": the backup's worst lag", "ms", 0, 1000 * worstLag);
    }

    private static double record(Stage stage, String label, List<Stage.Measurement> runs) {
        Stage.Measurement median = runs.stream()
                .sorted(Comparator.comparingDouble(Stage.Measurement::perSecond))
                .toList()
                .get(runs.size() / 2);
        stage.recordLoad(label, 0, 0, median);
        return median.perSecond();
    }
}
