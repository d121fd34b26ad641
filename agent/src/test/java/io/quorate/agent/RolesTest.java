package io.quorate.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.agent.api.NodeClient;
import io.quorate.agent.http.Routes.Access;
import io.quorate.config.ConfigLoader;
import io.quorate.membership.Endpoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds every route that a node has against the role that its manual gives it. */
class RolesTest {
    private static final Pattern ROUTE = Pattern.compile("`((GET|POST) /(v1/[a-z/-]+|metrics))");

    private static final Map<Access, Access> BELOW =
            Map.of(Access.READ, Access.OPEN, Access.BACKUP, Access.READ, Access.ADMIN, Access.BACKUP);

    @TempDir
    Path folder;

    private Agent agent;
    private Endpoint address;

    @BeforeEach
    void start() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        List<String> lines;
        try (ServerSocket http = new ServerSocket(0, 1, loopback);
                ServerSocket client = new ServerSocket(0, 1, loopback)) {
            address = new Endpoint("127.0.0.1", http.getLocalPort());
            StringBuilder tokens = new StringBuilder("[tokens]\n");
            for (Access role : List.of(Access.READ, Access.BACKUP, Access.ADMIN)) {
                tokens.append(role + " " + role + " " + secret(role) + "\n");
            }
            lines = List.of(
                    "dataDir=" + Files.createDirectory(folder.resolve("data")),
                    "clientPortAddress=127.0.0.1\nadmin.serverAddress=127.0.0.1",
                    "clientPort=" + client.getLocalPort(),
                    "agent.port=" + address.port(),
                    "agent.tokenFile=" + Files.writeString(folder.resolve("token"), tokens));
        }
        agent = Agent.start(ConfigLoader.load(Files.write(folder.resolve("zoo.cfg"), lines), Map.of()));
    }

    @AfterEach
    void stop() {
        agent.server().abort();
        agent.close();
    }

    @Test
    void eachRouteHasTheRoleThatTheManualGivesIt() throws IOException {
        Map<String, Access> documented = new TreeMap<>();
        for (String line : Files.readAllLines(Path.of("../docs/agent-api.md"))) {
            String[] cells = line.split("\\|", -1);
            if (line.matches("\\| `(GET|POST) .*")) {
                Access role = cells[2].isBlank()
                        ? Access.OPEN
                        : Access.valueOf(cells[2].strip().toUpperCase(Locale.ROOT));
                ROUTE.matcher(cells[1]).results().forEach(route -> documented.put(route.group(1), role));
            }
        }
        Map<String, Access> actual = new TreeMap<>(agent.access());
        actual.keySet().removeIf(route -> route.contains(" /commands"));
        assertThat(actual).as("routes, against docs/agent-api.md").isEqualTo(documented);
        assertThat(agent.access())
                .containsEntry("GET /v1/data/image", Access.BACKUP)
                .containsEntry("GET /commands/dump", Access.READ)
                .containsEntry("GET /commands/stat_reset", Access.ADMIN)
                .containsEntry("GET /commands/environment", Access.ADMIN)
                .containsEntry("GET /commands/system_properties", Access.ADMIN);
    }

    @Test
    void eachRouteTurnsAwayTheRoleBelowItsOwn() throws IOException {
        for (Map.Entry<String, Access> route : agent.access().entrySet()) {
            if (route.getValue() != Access.OPEN) {
                Access below = BELOW.get(route.getValue());
                assertThat(status(route.getKey(), below))
                        .as(route.getKey())
                        .isEqualTo(below == Access.OPEN ? 401 : 403);
            }
        }
        assertThat(status("GET /v1/config", Access.READ)).isEqualTo(200);
        assertThat(status("GET /v1/config", Access.BACKUP)).isEqualTo(200);
        assertThat(status("GET /v1/data/snapshots", Access.BACKUP)).isEqualTo(200);
        assertThat(status("POST /v1/certificate/key", Access.ADMIN)).isEqualTo(200);
    }

    private int status(String route, Access role) throws IOException {
        NodeClient.Reply reply = NodeClient.PLAIN.send(
                address,
                route.split(" ", -1)[1],
                role == Access.OPEN ? null : secret(role),
                route.startsWith("POST") ? new byte[] {'{', '}'} : null,
                Duration.ofSeconds(60));
        reply.body().close();
        return reply.status();
    }

    private static String secret(Access role) {
        return "0123456789abcdef-" + role;
    }
}
