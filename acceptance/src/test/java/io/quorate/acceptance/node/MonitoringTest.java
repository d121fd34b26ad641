package io.quorate.acceptance.node;

import static io.quorate.acceptance.harness.Implementation.APACHE;
import static io.quorate.acceptance.harness.Implementation.QUORATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What monitors read, from a Quorate follower beside an Apache follower of the same Quorate leader. */
class MonitoringTest {
    private static final String SECRET = "hunter2hunter2";

    @RegisterExtension
    static final Harness harness = new Harness();

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static Ensemble ensemble;
    private static Node apache;
    private static Node follower;
    private static Node leader;
    private static int metricsPort;
    private static long session;

    @BeforeAll
    static void start() throws Exception {
        ensemble = harness.ensemble(APACHE, QUORATE, QUORATE)
                .adminServer()
                .config("ssl.keyStore.password", SECRET)
                .build();
        apache = ensemble.node(1);
        follower = ensemble.node(2);
        metricsPort = ensemble.freePort();
        leader = ensemble.node(3)
                .config("4lw.commands.whitelist", "mntr, conf, ruok")
                .config(
                        "metricsProvider.className",
                        "org.apache.zookeeper.metrics.prometheus.PrometheusMetricsProvider")
                .config("metricsProvider.httpHost", "127.0.0.1")
                .config("metricsProvider.httpPort", metricsPort);
        ensemble.startLedBy(leader);
        for (Node node : List.of(apache, follower)) {
            ZooKeeper client = node.client();
            client.create("/owned-" + node.id(), new byte[1], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);
            for (int i = 0; i < 70; i++) {
                client.setData("/owned-" + node.id(), new byte[1], -1);
            }
            client.getData("/owned-1", event -> {}, null);
            session = client.getSessionId();
        }
        ensemble.awaitSameZxid();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"srvr", "stat", "ruok", "isro", "conf", "cons", "dirs", "wchs", "wchc", "wchp", "hash", "abcd"})
    void aWordHasTheShapeThatApacheGivesIt(String word) {
        // A socket that asked an earlier word may still be listed for a moment.
        Patience.await("the same shape")
                .untilAsserted(() -> assertThat(shape(follower.ask(word))).isEqualTo(shape(apache.ask(word))));
    }

    private static String shape(String reply) {
        return reply.replaceAll("version: .*, built on .*", "version")
                        .replaceAll("Dir=/.*/version-2", "Dir")
                        .replaceAll("lop=[A-Z]+", "lop")
                        .replaceAll("0x[0-9a-f]+|-?[0-9]+(\\.[0-9]+)?", "N")
                        .replaceAll("(?m)^ /N.*sent=N\\)\n", " short\n")
                        .lines()
                        .map(line -> line.startsWith(" ") ? " " + line.replaceAll(".*(sid.*)|.*", "$1") : line)
                        .filter(line -> !line.equals(" "))
                        .toList()
                + (reply.endsWith("\n") ? " and a newline" : "");
    }

    @Test
    void theFiguresOfTheTreeAreApaches() {
        Map<String, String> theirs = apache.mntr();
        for (String key : List.of(
                "znode_count",
                "ephemerals_count",
                "approximate_data_size",
                "watch_count",
                "global_sessions",
                "quorum_size",
                "server_state",
                "peer_state",
                "digest_mismatches_count")) {
            assertThat(follower.mntr()).containsEntry("zk_" + key, theirs.get("zk_" + key));
        }
        assertThat(theirs.keySet()).containsAll(follower.mntr().keySet());
        assertThat(follower.ask("hash")).isNotEmpty().isEqualTo(apache.ask("hash"));
    }

    @Test
    void telegrafDatadogAndSolrCanParseIt() {
        for (Node node : List.of(leader, follower)) {
            assertThat(node.ask("mntr\n").lines())
                    .allMatch(line -> line.matches("zk_[\\w.-]+\t[\\w.-].*"))
                    .first()
                    .asString()
                    .startsWith("zk_version\t3.9.6-");
            assertThat(node.ask("conf").lines()).allMatch(line -> line.matches("[^=]+=.+|membership: "));
        }
        assertThat(leader.mntr())
                .containsEntry("zk_server_state", "leader")
                .containsEntry("zk_followers", "2")
                .containsEntry("zk_synced_followers", "2");
    }

    @Test
    void theWhitelistHolds() {
        assertThat(leader.ask("cons")).isEqualTo("cons is not executed because it is not in the whitelist.\n");
        assertThat(leader.ask("srvr")).contains("Mode: leader");
        assertThat(leader.ask("qrte")).startsWith("{\"id\":3,");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ruok",
                "srvr",
                "stat",
                "cons",
                "conf",
                "dirs",
                "isro",
                "lead",
                "lsnp",
                "hash",
                "obsr",
                "wchs",
                "wchc",
                "wchp",
                "voting_view",
                "zabstate",
                "nonsense"
            })
    void anAdminCommandHasApachesFields(String command) throws Exception {
        Set<String> theirs = fields("", json(apache, command));
        theirs.removeIf(field -> field.matches(".*(provider_null|non_mtls|ssl_|quorum_address/|election_address/).*"));
        assertThat(fields("", json(follower, command))).containsAll(theirs);
    }

    private static JsonNode json(Node node, String command) throws Exception {
        String token = node.implementation().isQuorate() ? ensemble.token() : null;
        return new ObjectMapper()
                .readTree(get(node.adminPort(), "/commands/" + command, token).body());
    }

    private static Set<String> fields(String path, JsonNode json) {
        Set<String> fields = new TreeSet<>();
        if (json.isValueNode()) {
            fields.add(path + ": " + json.getNodeType());
        }
        if (json.isArray()) {
            json.forEach(item -> fields.addAll(fields(path + "/[]", item)));
        }
        json.properties()
                .forEach(field -> fields.addAll(
                        fields(path + "/" + field.getKey().replaceAll("^[0-9]+$", "N"), field.getValue())));
        return fields;
    }

    @Test
    void nothingOpenShowsASessionIdOrASecret() throws Exception {
        StringBuilder open = new StringBuilder();
        for (String word : List.of("cons", "stat", "dump", "wchc", "wchp", "envi", "conf", "mntr", "qrte")) {
            open.append(follower.ask(word));
        }
        for (String link : get(follower.adminPort(), "/commands", null).body().split("\"", -1)) {
            open.append(
                    link.startsWith("/") ? get(follower.adminPort(), link, null).body() : "");
        }
        for (String path : List.of("/metrics", "/v1/node", "/v1/config")) {
            open.append(get(follower.adminPort(), path, null).body());
        }
        assertThat(open + follower.log())
                .contains("sid=0x2", "/owned-2")
                .doesNotContain(Long.toHexString(session), Long.toString(session), SECRET, ensemble.token());
        assertThat(json(follower, "cons").toString()).contains(Long.toString(session));
        assertThat(json(follower, "sysp").toString())
                .contains("ssl.keyStore.password")
                .doesNotContain(SECRET);
    }

    @Test
    void thePrometheusProvidersPortServesMetricsAlone() throws Exception {
        assertThat(get(metricsPort, "/metrics", null).body())
                .contains("\nznode_count 7.0\n", "quorate_fsync_seconds_count");
        assertThat(get(metricsPort, "/v1/node", null).statusCode()).isEqualTo(404);
    }

    @Test
    void configCheckReadsBothKindsOfNode() {
        JsonNode report =
                ensemble.cli().run("config", "check", "--json").assertExit(0).json();
        assertThat(report.get("checked")).hasSize(3);
        assertThat(report.toString())
                .contains("node 2: autopurge.purgeInterval")
                .doesNotContain("differs");
    }

    private static HttpResponse<String> get(int port, String path, String token) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
