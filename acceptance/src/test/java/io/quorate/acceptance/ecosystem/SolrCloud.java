package io.quorate.acceptance.ecosystem;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Folders;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Two Solr nodes, and a collection that has a replica on each. */
final class SolrCloud implements Application {
    private static final Path FILES =
            Folders.repository().resolve("acceptance/src/test/resources/io/quorate/acceptance/ecosystem/solr");

    private final List<Service> nodes = new ArrayList<>();

    SolrCloud(Harness harness, Ensemble ensemble) throws Exception {
        Path jars = harness.folder();
        // Solr's libraries clash with the project's, so a build of their own resolves them.
        Path pom = Files.copy(FILES.resolve("libraries.xml"), jars.resolve("pom.xml"));
        Child.output(new ProcessBuilder("mvn", "-B", "-q", "-f", pom.toString()));
        for (int index = 0; index < 2; index++) {
            nodes.add(start(harness, ensemble, jars));
            Patience.await("Solr")
                    .ignoreExceptionsInstanceOf(IOException.class)
                    .failFast(nodes.get(index)::assertAlive)
                    .until(() -> cluster().get("live_nodes").size() == nodes.size());
        }
        nodes.get(0).get("/solr/admin/collections?action=CREATE&name=records&numShards=1&replicationFactor=2");
    }

    private static Service start(Harness harness, Ensemble ensemble, Path jars) throws IOException {
        Path home = harness.folder();
        Folders.copy(FILES, home);
        int port = ensemble.freePort();
        List<String> options = new ArrayList<>(Implementation.LIGHT_JVM);
        options.addAll(List.of(
                "-Djetty.port=" + port,
                "-Dsolr.solr.home=" + home,
                "-Dsolr.install.dir=" + home,
                "-Dsolr.default.confdir=" + home.resolve("conf"),
                "-Dsolr.log.dir=" + home,
                "-Dsolr.http1=true",
                "-Dlog4j2.level=warn",
                "-DzkHost=" + ensemble.connectString()));
        String jetty = home.resolve("jetty.xml").toString();
        return new Service(
                harness,
                port,
                Implementation.java(options, jars + "/lib/*", "org.eclipse.jetty.xml.XmlConfiguration", jetty));
    }

    private JsonNode cluster() throws Exception {
        return nodes.get(0).get("/solr/admin/collections?action=CLUSTERSTATUS").get("cluster");
    }

    private JsonNode statusPage() throws Exception {
        return nodes.get(0).get("/solr/admin/zookeeper/status").get("zkStatus");
    }

    @Override
    public void awaitHealthy() {
        Patience.await("a green collection and status page")
                .ignoreExceptionsInstanceOf(IOException.class)
                .untilAsserted(() -> {
                    assertThat(cluster().at("/collections/records/health").asText())
                            .isEqualTo("GREEN");
                    JsonNode page = statusPage();
                    assertThat(page.path("errors")).isEmpty();
                    assertThat(page.get("status").asText()).isEqualTo("green");
                    assertThat(page.findValuesAsText("zk_server_state"))
                            .containsExactlyInAnyOrder("leader", "follower", "follower");
                    // The columns of the page in Solr's admin interface.
                    assertThat(page.get("details"))
                            .allSatisfy(node -> assertThat(node.fieldNames())
                                    .toIterable()
                                    .contains("clientPort", "zk_version", "zk_approximate_data_size", "zk_znode_count")
                                    .contains("zk_num_alive_connections", "zk_ephemerals_count", "zk_watch_count")
                                    .contains("dataDir", "tickTime", "serverId", "electionPort", "quorumPort"));
                });
    }

    @Override
    public boolean write(int record) throws InterruptedException {
        try {
            nodes.get(record % 2).post("/solr/records/update", "[{\"id\": \"" + record + "\"}]");
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    @Override
    public Set<Integer> records() throws Exception {
        nodes.get(0).post("/solr/records/update?commit=true", "[]");
        return nodes.get(0).get("/solr/records/select?q=*:*&rows=100000").findValuesAsText("id").stream()
                .map(Integer::valueOf)
                .collect(Collectors.toSet());
    }

    @Override
    public String leadership() throws Exception {
        return cluster().findParents("leader").get(0).get("node_name").asText();
    }

    @Override
    public long disconnections() {
        return nodes.stream()
                .mapToLong(node -> node.logged("zkClient has disconnected"))
                .sum();
    }

    @Override
    public String remark() throws Exception {
        JsonNode page = statusPage();
        return "its ZooKeeper status page is " + page.get("status").asText() + ", and shows "
                + page.findValuesAsText("zk_version").get(0);
    }
}
