package io.quorate.acceptance.ecosystem;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Unchecked;
import io.quorate.acceptance.ops.Supervisor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Real programs through a roll and a frozen leader, on both servers. Each run prints what the program saw. */
@Tag("ecosystem")
class ApplicationsTest {
    /** Longer than Apache's syncLimit, and than the time after which either program gives up on a silent node. */
    private static final Duration FREEZE = Duration.ofSeconds(25);

    @RegisterExtension
    final Harness harness = new Harness();

    private final List<Integer> acknowledged = new ArrayList<>();
    private int attempts;

    private record Seen(int writes, int failed, long longestStallMillis, long disconnections, boolean failedOver) {}

    static Stream<Implementation> servers() {
        return Stream.of(QUORATE, APACHE);
    }

    @ParameterizedTest
    @MethodSource("servers")
    void solrCloud(Implementation server) throws Exception {
        Ensemble ensemble = start(server);
        putThrough(ensemble, new SolrCloud(harness, ensemble));
    }

    @ParameterizedTest
    @MethodSource("servers")
    void patroni(Implementation server) throws Exception {
        Ensemble ensemble = start(server);
        putThrough(ensemble, new Patroni(harness, ensemble));
    }

    /** The timing is that of Apache's sample zoo.cfg. */
    private Ensemble start(Implementation server) {
        return harness.ensemble(3, server)
                .takingOver()
                .config("tickTime", 2000)
                .config("initLimit", 10)
                .config("syncLimit", 5)
                .start();
    }

    private void putThrough(Ensemble ensemble, Application application) throws Exception {
        application.awaitHealthy();
        List<Long> sessions = ownersOfEphemerals(ensemble);
        String run = application.getClass().getSimpleName() + " on "
                + ensemble.node(1).implementation();

        Seen roll = writeDuring(application, () -> roll(ensemble));
        System.out.printf("%s, roll: %s%n", run, roll);
        if (ensemble.node(1).implementation().isQuorate()) {
            assertThat(roll.failedOver()).as("a failover in a roll").isFalse();
            assertThat(ownersOfEphemerals(ensemble)).isNotEmpty().isEqualTo(sessions);
        }

        Seen frozen = writeDuring(application, () -> {
            Node leader = ensemble.leader();
            long clients = leader.ask("cons")
                    .lines()
                    .filter(line -> line.contains("sid="))
                    .count();
            leader.pause();
            Thread.sleep(FREEZE.toMillis());
            leader.resume();
            ensemble.awaitServing();
            System.out.printf("%s: the frozen leader had %d of its sessions%n", run, clients);
        });
        boolean kept = ownersOfEphemerals(ensemble).equals(sessions);
        System.out.printf("%s, frozen leader: %s, sessions kept: %s%n", run, frozen, kept);
        System.out.printf("%s: %s%n", run, application.remark());

        Patience.await("every acknowledged record")
                .untilAsserted(() -> assertThat(application.records()).containsAll(acknowledged));
    }

    private void roll(Ensemble ensemble) {
        List<String> command = new ArrayList<>(List.of("restart", "--rolling", "--yes"));
        if (!ensemble.node(1).implementation().isQuorate()) {
            Supervisor supervisor = Supervisor.of(harness, ensemble, node -> {
                node.stop();
                node.start();
            });
            command.addAll(List.of("--exec", supervisor.command()));
        }
        ensemble.cli().run(command.toArray(String[]::new)).assertExit(0);
    }

    /** Writes until the fault is over, the program is healthy again, and a last write has succeeded. */
    private Seen writeDuring(Application application, Unchecked.Step fault) throws Exception {
        String leadership = application.leadership();
        long disconnections = application.disconnections();
        int attemptsBefore = attempts;
        int acknowledgedBefore = acknowledged.size();
        CompletableFuture<?> over = CompletableFuture.runAsync(() -> {
            Unchecked.run(fault);
            application.awaitHealthy();
        });
        long lastSuccess = System.nanoTime();
        long longestStall = 0;
        for (boolean last = false; !last; Thread.sleep(100)) {
            boolean wasOver = over.isDone();
            if (wasOver) {
                over.get();
            }
            if (application.write(++attempts)) {
                acknowledged.add(attempts);
                longestStall = Math.max(longestStall, System.nanoTime() - lastSuccess);
                lastSuccess = System.nanoTime();
                last = wasOver;
            }
            assertThat(Duration.ofNanos(System.nanoTime() - lastSuccess)).isLessThan(Patience.LIMIT);
        }
        int writes = attempts - attemptsBefore;
        return new Seen(
                writes,
                writes - (acknowledged.size() - acknowledgedBefore),
                longestStall / 1_000_000,
                application.disconnections() - disconnections,
                !application.leadership().equals(leadership));
    }

    private static List<Long> ownersOfEphemerals(Ensemble ensemble) throws Exception {
        List<Long> owners = new ArrayList<>();
        try (ZooKeeper reader = ensemble.client()) {
            for (String path : ZKUtil.listSubTreeBFS(reader, "/")) {
                Stat stat = reader.exists(path, false);
                if (stat != null && stat.getEphemeralOwner() != 0 && !path.startsWith("/zookeeper")) {
                    owners.add(stat.getEphemeralOwner());
                }
            }
        }
        return owners.stream().distinct().sorted().toList();
    }
}
