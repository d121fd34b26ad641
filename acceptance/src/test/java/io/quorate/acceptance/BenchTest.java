package io.quorate.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Unchecked;
import io.quorate.cli.Parser;
import io.quorate.cli.bench.Bench;
import io.quorate.cli.bench.BenchCommand;
import io.quorate.cli.bench.BenchPlan;
import io.quorate.cli.bench.BenchResult;
import io.quorate.cli.bench.Phase;
import io.quorate.cli.context.Setting;
import io.quorate.cli.context.Target;
import io.quorate.cli.output.CliException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code quorate bench}, against Apache, so that the client is not merely shown to agree with our own server. */
class BenchTest {
    @RegisterExtension
    static final Harness harness = new Harness();

    private static Ensemble ensemble;
    private static Node node;
    private static ZooKeeper client;

    @BeforeAll
    static void start() {
        ensemble = harness.ensemble(Implementation.APACHE)
                .config("maxSessionTimeout", 10_000)
                .start();
        node = ensemble.node(1);
        client = node.client();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "write --size 200000 --count 5 --in-flight 2",
                "read",
                "mixed",
                "create-delete",
                "sequential",
                "multi",
                "children",
                "watches",
                "connect",
                "ephemerals --count 100",
                "fill --count 2500"
            })
    void workloadSucceedsAndLeavesNothing(String arguments) throws Exception {
        BenchResult result = bench(arguments + " --duration 100ms", phase -> {});

        assertThat(result.errors()).isEmpty();
        assertThat(result.operations()).isPositive();
        assertThat(client.exists(result.root(), false)).isNull();
    }

    @Test
    void countsWhatTheServerDid() throws Exception {
        BenchResult result = bench("sequential --keep --duration 300ms --connections 1 --in-flight 1", phase -> {});

        // A few may be answered in the instant between the empty warm-up and the measurement.
        assertThat((long) client.exists(result.root(), false).getNumChildren())
                .isBetween(result.operations(), result.operations() + 100);
    }

    @Test
    void fixedRateChargesAStallToEveryRequestThatItDelays() throws Exception {
        BenchResult result = bench("read --rate 1000 --connections 1 --in-flight 1 --duration 1s", phase -> {
            if (phase == Phase.MEASURING) {
                node.pause();
                var unused = CompletableFuture.runAsync(() -> {
                    Unchecked.run(() -> Thread.sleep(900));
                    node.resume();
                });
            }
        });

        // Timed from sending, a single request would be slow.
        assertThat(result.latencyMillis().p50()).isGreaterThan(200);
        assertThat(result.operations() + result.unsent()).isGreaterThan(900);
    }

    @Test
    void cleansUpWhenInterrupted() {
        AtomicBoolean cleaned = new AtomicBoolean();
        int before = Unchecked.get(() -> client.getAllChildrenNumber("/"));

        assertThatThrownBy(() -> bench("write --duration 1h", phase -> {
                    cleaned.set(phase == Phase.CLEANING_UP);
                    if (phase == Phase.MEASURING) {
                        Thread.currentThread().interrupt();
                    }
                }))
                .isInstanceOf(InterruptedException.class);

        assertThat(cleaned).isTrue();
        assertThat(Unchecked.get(() -> client.getAllChildrenNumber("/"))).isEqualTo(before);
    }

    @Test
    void explainsAValueThatTheServerRefuses() {
        assertThatThrownBy(() -> bench("write --size 2000000 --connections 2 --in-flight 1", phase -> {}))
                .isInstanceOfSatisfying(
                        CliException.class,
                        failure -> assertThat(failure.advice()).contains("jute.maxbuffer"));
    }

    @Test
    void printsJson() {
        JsonNode result = ensemble.cli()
                .run("bench", "mixed", "--warmup", "0", "--duration", "200ms", "--json")
                .assertExit(0)
                .json();

        assertThat(result.get("workload").asText()).isEqualTo("mixed");
        assertThat(result.get("perSecond").asDouble()).isPositive();
        assertThat(result.at("/latencyMillis/p99").asDouble()).isPositive();
    }

    @Test
    void namesTheAddressThatDoesNotAnswer() {
        String dead = "127.0.0.1:" + ensemble.freePort();
        Target target = new Target(null, Map.of(Setting.SERVER, dead, Setting.CONNECT_TIMEOUT, "3s"));

        assertThatThrownBy(() -> Bench.run(target, plan("read"), phase -> {}))
                .isInstanceOf(CliException.class)
                .hasMessageContainingAll(dead, "refused");
    }

    @ParameterizedTest
    @CsvSource({
        "writes, no workload named",
        "read --connections 0, --connections must be",
        "mixed --writes 101, --writes must be",
        "fill --rate 5, --rate does not apply",
        "write --size 16000000, in flight"
    })
    void refusesWrongOptions(String arguments, String complaint) {
        assertThatThrownBy(() -> plan(arguments))
                .isInstanceOf(CliException.class)
                .hasMessageContaining(complaint);
    }

    private static BenchPlan plan(String arguments) {
        List<String> words = List.of(("bench --warmup 0 " + arguments).split(" "));
        return ((BenchCommand) Parser.parse(words).command()).plan();
    }

    private static BenchResult bench(String arguments, Consumer<Phase> phases) throws InterruptedException {
        return Bench.run(new Target(null, Map.of(Setting.SERVER, node.address())), plan(arguments), phases);
    }
}
