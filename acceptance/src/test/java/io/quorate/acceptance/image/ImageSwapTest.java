package io.quorate.acceptance.image;

import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Writer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A manifest for the official image, in which only the image's name changes. */
@Tag("tools")
class ImageSwapTest {
    private static final String COMMAND = """
            name=$(hostname -s)
            ZOO_MY_ID=$((${name##*-} + 1)) exec /docker-entrypoint.sh zkServer.sh start-foreground
            """;

    @RegisterExtension
    final Harness harness = new Harness();

    /** Lends its ports and its checks. Its own processes never start. */
    private final Ensemble ensemble = harness.ensemble(3, QUORATE).build();

    private final Map<Node, List<Path>> volumes = new HashMap<>();
    private final Map<Node, RunningContainer> pods = new HashMap<>();

    @Test
    void podsMoveFromApacheAndBackOnTheirVolumesUnderWrites() {
        for (Node node : ensemble.nodes()) {
            volumes.put(node, List.of(harness.folder(), harness.folder()));
            start(node, Image.apache());
        }
        awaitServing();
        Writer writer = ensemble.writer().awaitWrites(50);

        roll(Image.built(), writer);
        assertThat(ensemble.nodes()).allMatch(node -> node.ask("srvr").contains("quorate"));
        for (RunningContainer pod : pods.values()) {
            assertThat(pod.output("echo mntr | nc localhost $PORT"))
                    .containsAnyOf("zk_peer_state\tfollowing - broadcast", "zk_synced_followers\t2");
        }
        roll(Image.apache(), writer);
        assertThat(ensemble.nodes()).noneMatch(node -> node.ask("srvr").contains("quorate"));

        writer.stop();
        ensemble.nodes()
                .forEach(node ->
                        assertThat(writer.lostOn(node)).as("lost on %s", node).isEmpty());
        assertThat(writer.expiries()).isZero();
    }

    /** From the highest ordinal down, as a StatefulSet does. */
    private void roll(Image image, Writer writer) {
        for (int id = 3; id >= 1; id--) {
            Node node = ensemble.node(id);
            assertThat(pods.get(node).stop()).isIn(0, 143);
            start(node, image);
            awaitServing();
            writer.awaitWrites(50);
        }
    }

    private void start(Node node, Image image) {
        String servers = ensemble.nodes().stream()
                .map(one -> "server." + one.id() + "=" + one.spec("participant"))
                .collect(joining(" "));
        Container container = image.container(harness.folder())
                .hostname("zk-" + (node.id() - 1))
                .mount(volumes.get(node).get(0), "/data")
                .mount(volumes.get(node).get(1), "/datalog")
                .env("ZOO_SERVERS", servers)
                .env("ZOO_SYNC_LIMIT", "10")
                .env("ZOO_INIT_LIMIT", "30")
                .env("ZOO_4LW_COMMANDS_WHITELIST", "srvr,ruok,mntr")
                .env("ZOO_ADMINSERVER_ENABLED", "false")
                .env("JVMFLAGS", "-Xmx256m -Xms256m -Djute.maxbuffer=4000000")
                .env("PORT", Integer.toString(node.clientPort()))
                .command(List.of("bash", "-c", COMMAND));
        pods.put(node, RunningContainer.start(harness, container, node.clientPort()));
    }

    private void awaitServing() {
        Patience.await("all pods serving").until(() -> ensemble.nodes().stream().allMatch(Node::isServing));
    }
}
