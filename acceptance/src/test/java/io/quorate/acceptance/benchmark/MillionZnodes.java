package io.quorate.acceptance.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.benchmark.Figure.Table;
import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Folders;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The rows on a tree of a million 100-byte znodes. Apache writes its files once, and every server starts on a copy. */
final class MillionZnodes {
    private static final int SIZE = 1_000_000;

    /** About four seconds of the load. Both servers obey this limit, where Quorate stretches snapCount for a large tree. */
    private static final int LOG_KIB_BETWEEN_SNAPSHOTS = 4096;

    private static final int WRITES_A_SECOND = 5000;

    private final Harness keeper;
    private Path files;

    MillionZnodes(Harness keeper) {
        this.keeper = keeper;
    }

    Scene oneServer() {
        return new Scene(
                stage -> stage.use(stage.plan(1).build()), List.of(new Row("footprint", "million", this::startUp)));
    }

    Scene threeVoters() {
        return new Scene(
                stage -> {
                    Ensemble ensemble = stage.plan(3)
                            .config("snapSizeLimitInKb", LOG_KIB_BETWEEN_SNAPSHOTS)
                            .build();
                    for (Node node : ensemble.nodes()) {
                        install(stage.settings(), node);
                    }
                    stage.use(ensemble.start());
                },
                List.of(
                        new Row("wide", "snapshot", MillionZnodes::writeDuringSnapshots),
                        new Row("wide", "snap", MillionZnodes::snap)));
    }

    private void install(Settings settings, Node node) throws Exception {
        if (files == null) {
            files = writeFiles(settings);
        }
        Folders.copy(files, node.wipe().dataDir().resolve("version-2"));
        // A real node's files are on disk already, and writing the copy out is no part of its start.
        Child.output(new ProcessBuilder("sync", "--file-system", node.dataDir().toString()));
    }

    private Path writeFiles(Settings settings) throws Exception {
        try (Harness harness = new Harness()) {
            Stage stage = new Stage(harness, Contender.TUNED, settings, new Report(settings));
            // An ensemble of one leaves epoch files, and snapshots the whole tree each time that it takes the lead.
            stage.use(stage.plan(1)
                    .config("standaloneEnabled", false)
                    .config("snapCount", 10 * SIZE)
                    .start());
            stage.measure("fill --keep --count " + settings.scaled(SIZE));
            Node node = stage.ensemble().node(1).kill().start().awaitServing().kill();
            Path kept = keeper.folder();
            Folders.copy(node.dataDir().resolve("version-2"), kept);
            return kept;
        }
    }

    private void startUp(Stage stage) throws Exception {
        Node node = stage.ensemble().node(1);
        List<Double> millis = new ArrayList<>();
        List<Double> resident = new ArrayList<>();
        for (int i = 0; i < stage.settings().repeats(); i++) {
            install(stage.settings(), node.kill());
            millis.add(Footprint.startMillis(node));
            resident.add(Footprint.residentMib(node));
        }
        assertHoldsTree(stage, node);
        stage.record(Table.FOOTPRINT, "A million znodes: start to serving", "ms", 3, Stage.median(millis));
        stage.record(Table.FOOTPRINT, "A million znodes: resident after start", "MiB", 2, Stage.median(resident));
        stage.record(Table.FOOTPRINT, "A million znodes: live heap", "MiB", 2, Footprint.liveHeapMib(node));
    }

    private static void writeDuringSnapshots(Stage stage) throws Exception {
        String load = "write --rate " + WRITES_A_SECOND;
        stage.measure(
                load + " --duration " + Stage.text(stage.settings().warmup().dividedBy(3)));
        Node leader = stage.ensemble().leader();
        long before = snapshots(leader);
        double p99 = stage.measure(load + " --warmup 0 --duration 10s")
                .latencyMillis()
                .p99();
        assertThat(snapshots(leader)).as("snapshots on the leader").isGreaterThan(before);
        stage.record(Table.LATENCY, "5,000 writes/s while a million znodes are snapshotted", "ms", 2, p99);
    }

    private static long snapshots(Node node) throws IOException {
        try (Stream<Path> files = Files.list(node.dataDir().resolve("version-2"))) {
            return files.filter(file -> file.getFileName().toString().startsWith("snapshot."))
                    .count();
        }
    }

    private static void snap(Stage stage) {
        Node follower = stage.ensemble().followers().get(0);
        List<Double> millis = new ArrayList<>();
        for (int i = 0; i < stage.settings().repeats(); i++) {
            millis.add(Footprint.startMillis(follower.kill().wipe()));
            assertHoldsTree(stage, follower);
        }
        stage.record(Table.EVENTS, "A wiped node starts and takes a million znodes", "ms", 2, Stage.median(millis));
    }

    private static void assertHoldsTree(Stage stage, Node node) {
        assertThat(Long.parseLong(node.mntr().get("zk_znode_count")))
                .isGreaterThan(stage.settings().scaled(SIZE));
    }
}
