package io.quorate.agent.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.quorate.agent.api.TransferOrder;
import io.quorate.agent.http.HttpFailure;
import io.quorate.agent.http.HttpServer;
import io.quorate.agent.http.Reply;
import io.quorate.agent.http.Routes;
import io.quorate.agent.http.Tokens;
import io.quorate.config.AuditConfig;
import io.quorate.membership.Endpoint;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditLogTest {
    private static final InetAddress CALLER = InetAddress.getLoopbackAddress();
    private static final String TOKEN = "0123456789abcdef";

    private final List<String> lines = new CopyOnWriteArrayList<>();

    @Test
    void ordersAreRecordedHoweverTheyEndAndWithoutSecrets(@TempDir Path folder) throws Exception {
        Routes routes = new Routes(new OrderAudit(lines::add, lines::add, System::nanoTime));
        routes.post("/v1/leader/transfer", request -> {
            long heir = request.body(TransferOrder.class).heir();
            if (heir >= 400) {
                throw new HttpFailure((int) heir, "no");
            }
            request.markUndoneIf(heir == 3);
            return Reply.json("done");
        });
        try (HttpServer server = new HttpServer(new Tokens(Files.writeString(folder.resolve("token"), TOKEN)))) {
            int port = server.listen(new Endpoint("127.0.0.1", 0), null, routes);
            for (int heir : List.of(2, 3, 409, 400)) {
                post(port, TOKEN, "{\"heir\": " + heir + ", \"password\": \"hunter2\"}");
            }
            post(port, "a-token-of-another-cluster", "{\"heir\": 2}");
        }
        String order = "ip=127.0.0.1\toperation=leaderTransfer\t";
        String invoked = "user=token:default\t" + order + "result=invoked";
        assertThat(lines)
                .map(line -> line.substring(line.indexOf("user=")))
                .containsExactly(
                        invoked,
                        "user=token:default\t" + order + "order={\"heir\":2}\tstatus=200\tresult=success",
                        invoked,
                        "user=token:default\t" + order + "order={\"heir\":3}\tstatus=200\tresult=failure",
                        invoked,
                        "user=token:default\t" + order + "order={\"heir\":409}\tstatus=409\tresult=failure",
                        invoked,
                        "user=token:default\t" + order + "status=400\tresult=failure",
                        "user=anonymous\t" + order + "status=401\tresult=failure");
    }

    @Test
    void strangersCannotFloodTheLog() {
        AtomicLong nanos = new AtomicLong();
        OrderAudit orders = new OrderAudit(lines::add, lines::add, nanos::get);
        for (int i = 0; i < 500; i++) {
            orders.turnedAway(null, CALLER, "/v1/restart", 401);
        }
        assertThat(lines).hasSize(OrderAudit.STRANGERS_PER_MINUTE);
        nanos.set(MINUTES.toNanos(1));
        orders.turnedAway(null, CALLER, "/v1/restart", 401);
        assertThat(lines).last().asString().contains("\tunrecorded=400\t");
    }

    @Test
    void aStuckDestinationCostsCountedLinesOfClientsButNoOrder() {
        CompletableFuture<Void> stuck = new CompletableFuture<>();
        CompletableFuture<Void> release = new CompletableFuture<>();
        try (AuditLog audit = new AuditLog(new AuditConfig(true, null, 0, 0), bytes -> {
            stuck.complete(null);
            release.join();
            lines.addAll(new String(bytes, UTF_8).lines().toList());
        })) {
            audit.started();
            stuck.join();
            for (int i = 0; i < 1000; i++) {
                audit.record("x".repeat(10_000));
            }
            audit.orders().begun("default", CALLER, "/v1/restart");
            release.complete(null);
            await().atMost(1, MINUTES).until(() -> lines.stream().anyMatch(line -> line.contains("operation=restart")));
        }
        List<String> written = new ArrayList<>(lines);
        long kept = written.stream().filter(line -> line.startsWith("x")).count();
        assertThat(kept).isLessThan(1000);
        assertThat(written.get(written.size() - 2)).contains("operation=auditLinesDropped\tlines=" + (1000 - kept));
    }

    private static void post(int port, String token, String json) throws Exception {
        HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/v1/leader/transfer"))
                                .header("Authorization", "Bearer " + token)
                                .POST(HttpRequest.BodyPublishers.ofString(json))
                                .build(),
                        HttpResponse.BodyHandlers.discarding());
    }
}
