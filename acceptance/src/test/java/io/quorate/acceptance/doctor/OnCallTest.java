package io.quorate.acceptance.doctor;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Clients;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The on-call commands against two Quorate nodes and one of Apache's. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OnCallTest {
    @RegisterExtension
    static final Harness harness = new Harness();

    private static Ensemble ensemble;
    private static ZooKeeper client;

    @BeforeAll
    static void start() throws Exception {
        ensemble = harness.ensemble(QUORATE, QUORATE, APACHE)
                .config("maxClientCnxns", 500)
                .config("ssl.keyStore.password", "hunter2")
                .start();
        client = ensemble.node(1).client();
        Clients.create(client, "/private-name", "private-data");
        client.exists("/private-name", true);
    }

    @Test
    @Order(1)
    void probesEveryPortAndDisturbsNobody() {
        long epoch = ensemble.leader().zxid() >> 32;

        JsonNode links = ensemble.cli()
                .run("probe", "--json", "--timeout", "5s")
                .assertExit(0)
                .json()
                .get("links");

        assertThat(links)
                .hasSize(2 * 2 * 3)
                .allMatch(link -> link.get("result").asText().equals("ok")
                        || link.get("expected").asBoolean());
        assertThat(links.findValues("vote"))
                .filteredOn(JsonNode::isObject)
                .hasSize(4)
                .allMatch(
                        vote -> vote.get("leader").asInt() == ensemble.leader().id());
        assertThat(ensemble.leader().zxid() >> 32).isEqualTo(epoch);
    }

    @Test
    @Order(2)
    void showsDisksClientsAndRoles() {
        Cli cli = ensemble.cli();
        JsonNode disk =
                cli.run("diag", "fsync", "--test", "--json").json().get("nodes").get(0);
        assertThat(disk.at("/syncs/count").asLong()).isPositive();
        assertThat(disk.at("/test/count").asLong()).isPositive();
        assertThat(disk.get("sharedDevice").asBoolean()).isTrue();

        JsonNode watcher = cli.run("diag", "clients", "--sort", "watches", "--interval", "100ms", "--json")
                .assertExit(0)
                .json()
                .at("/clients/0");
        assertThat(Stream.of("node", "watches", "maxConnections")
                        .map(field -> watcher.get(field).asInt()))
                .containsExactly(1, 1, 500);

        assertThat(cli.run("top", "--interval", "100ms").assertExit(0).out())
                .containsPattern("\\d +leading")
                .contains("node 1 started");
    }

    @Test
    @Order(3)
    void everyMetricThatTheAlertsAndTheDashboardUseExists() throws IOException {
        StringBuilder scraped = new StringBuilder();
        for (Node node : List.of(ensemble.node(1), ensemble.node(2))) {
            try (InputStream in = URI.create("http://127.0.0.1:" + node.adminPort() + "/metrics")
                    .toURL()
                    .openStream()) {
                scraped.append(new String(in.readAllBytes(), UTF_8));
            }
        }
        // Only a leader has learners, and Apache's node may be the one that leads.
        Pattern metric = Pattern.compile(
                ensemble.leader().id() == 3
                        ? "\\b(?!quorate_learner|synced_followers)[a-z]+_[a-z_]+\\b(?!\\()"
                        : "\\b[a-z]+_[a-z_]+\\b(?!\\()");
        List<String> used = Stream.concat(
                        MonitoringFiles.alertQueries().stream(), MonitoringFiles.dashboardQueries().stream())
                .flatMap(query -> metric.matcher(query).results().map(MatchResult::group))
                // A backup serves these itself.
                .filter(name -> !name.startsWith("quorate_backup_"))
                .distinct()
                .toList();

        assertThat(scraped.toString().lines().map(line -> line.split("[ {]", 2)[0]))
                .containsAll(used);
        assertThat(used).hasSizeGreaterThan(20);
    }

    @Test
    @Order(4)
    void aCrashIsRememberedAndTravelsInABundleWithoutSecrets() throws IOException {
        Node node = ensemble.node(2);
        Patience.await("a saved recording")
                .until(() -> Files.exists(node.dataDir().resolve("flight-recorder")));
        node.kill().start().awaitServing();
        ensemble.awaitServing();
        Path bundle = harness.folder().resolve("incident.tar.gz");

        ensemble.cli().run("bundle", "-o", bundle.toString()).assertExit(0);

        assertThat(harness.cli()
                        .run("doctor", "--from", bundle.toString())
                        .assertExit(1)
                        .out())
                .contains("CRITICAL node-crashed on node 2", "the past of node 3");
        try (InputStream in = new GZIPInputStream(Files.newInputStream(bundle))) {
            assertThat(new String(in.readAllBytes(), UTF_8))
                    .contains("<!DOCTYPE html>")
                    .doesNotContain(
                            "private-",
                            "hunter2",
                            ensemble.token(),
                            Long.toHexString(client.getSessionId()),
                            Long.toString(client.getSessionId()));
        }
    }
}
