package io.quorate.acceptance.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Node;
import io.quorate.cli.bench.BenchResult;
import io.quorate.cli.bench.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;

/** The reads and writes of the main rows, through the asynchronous calls of Apache's Java client. */
final class JavaClientLoad {
    private static final int KEYS = 1000;
    private static final byte[] VALUE = new byte[100];

    private final int connections;
    private final int inFlight;
    private final int writePercent;
    private final List<String> keys = new ArrayList<>();
    private final Recorder micros = new Recorder(3);
    private final AtomicInteger errors = new AtomicInteger();
    private volatile boolean stopped;

    JavaClientLoad(int connections, int inFlight, int writePercent) {
        this.connections = connections;
        this.inFlight = inFlight;
        this.writePercent = writePercent;
    }

    Stage.Measurement run(Stage stage) throws Exception {
        List<Node> nodes = stage.ensemble().nodes();
        List<ZooKeeper> clients = new ArrayList<>();
        try {
            for (int i = 0; i < connections; i++) {
                clients.add(Clients.connect(nodes.get(i % nodes.size()).address()));
            }
            createKeys(clients.get(0));
            for (ZooKeeper client : clients) {
                client.sync("/");
            }
            for (int i = 0; i < connections * inFlight; i++) {
                send(clients.get(i % connections));
            }
            return measure(stage);
        } finally {
            stopped = true;
            clients.forEach(Clients::abandon);
        }
    }

    private void createKeys(ZooKeeper client) throws Exception {
        String parent =
                Clients.create(client, "/java-" + UUID.randomUUID().toString().substring(0, 8), "");
        for (int i = 0; i < KEYS; i++) {
            keys.add(parent + "/" + i);
        }
        client.multi(keys.stream()
                .map(key -> Op.create(key, VALUE, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT))
                .toList());
    }

    private Stage.Measurement measure(Stage stage) throws InterruptedException {
        CpuMeter cpu = new CpuMeter(stage.ensemble());
        // Twice as long as other rows, since this client is far more code to compile.
        Thread.sleep(2 * stage.settings().settle().toMillis());
        cpu.onPhase(Phase.MEASURING);
        micros.reset();
        long start = System.nanoTime();
        Thread.sleep(stage.settings().duration().toMillis());
        Histogram measured = micros.getIntervalHistogram();
        double seconds = (System.nanoTime() - start) / 1e9;
        cpu.onPhase(Phase.CLEANING_UP);
        assertThat(errors.get()).as("failed requests").isZero();
        long operations = measured.getTotalCount();
        return new Stage.Measurement(
                operations / seconds, BenchResult.Latency.of(measured), cpu.microsEach(operations));
    }

    private void send(ZooKeeper client) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        String key = keys.get(random.nextInt(KEYS));
        long start = System.nanoTime();
        if (random.nextInt(100) < writePercent) {
            client.setData(key, VALUE, -1, (code, path, context, stat) -> answered(client, code, start), null);
        } else {
            client.getData(key, false, (code, path, context, data, stat) -> answered(client, code, start), null);
        }
    }

    private void answered(ZooKeeper client, int code, long startNanos) {
        if (code != 0) {
            errors.incrementAndGet();
        } else if (!stopped) {
            micros.recordValue((System.nanoTime() - startNanos) / 1000);
            send(client);
        }
    }
}
