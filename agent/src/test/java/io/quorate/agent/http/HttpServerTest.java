package io.quorate.agent.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.agent.api.TransferOrder;
import io.quorate.agent.http.Routes.Access;
import io.quorate.membership.Endpoint;
import io.quorate.net.Descriptors;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpServerTest {
    private static final String TOKEN = "Authorization: Bearer open-sesame\r\n";

    private final Routes routes = new Routes();
    private final AtomicInteger orders = new AtomicInteger();
    private Path tokenFile;
    private HttpServer server;
    private int port;

    @BeforeEach
    void listen(@TempDir Path folder) throws IOException {
        tokenFile = Files.writeString(folder.resolve("token"), "\ufeffopen-sesame\r\n");
        routes.get("/open", Access.OPEN, request -> Reply.json("welcome"));
        routes.get("/secret", Access.READ, request -> Reply.json("treasure"));
        routes.post(
                "/order",
                request -> Reply.json(request.body(TransferOrder.class).heir() + orders.incrementAndGet()));
        server = new HttpServer(new Tokens(tokenFile));
        port = server.listen(new Endpoint("127.0.0.1", 0), null, routes);
    }

    @AfterEach
    void close() {
        server.close();
    }

    @Test
    void nothingGuardedHappensWithoutTheToken() throws IOException {
        assertThat(get("/open", "")).startsWith("HTTP/1.1 200").contains("welcome");
        assertThat(get("/open", "Authorization: Bearer stale\r\n")).contains("welcome");
        assertThat(get("/secret", "")).startsWith("HTTP/1.1 401").doesNotContain("treasure");
        assertThat(get("/secret", "Authorization: Bearer open-sesam\r\n")).startsWith("HTTP/1.1 401");
        assertThat(post("", "{\"heir\": 1}")).startsWith("HTTP/1.1 401");
        assertThat(get("/order", TOKEN)).startsWith("HTTP/1.1 405");
        assertThat(orders).hasValue(0);
        assertThat(get("/secret", TOKEN)).endsWith("\"treasure\"");
        assertThat(post(TOKEN, "{\"heir\": 1}")).endsWith("2");
    }

    @Test
    void aNewTokenCountsAtOnceAndAnEmptyOneNever() throws IOException {
        Files.writeString(tokenFile, "another");
        assertThat(get("/secret", TOKEN)).startsWith("HTTP/1.1 401");
        assertThat(get("/secret", "Authorization: Bearer another\r\n")).startsWith("HTTP/1.1 200");
        Files.writeString(tokenFile, "\n");
        assertThat(get("/secret", "Authorization: Bearer \r\n")).doesNotContain("treasure");
    }

    @Test
    void theRightTokenIsRefusedInTheClearAndWithNoneConfigured() {
        assertThatThrownBy(() -> new Tokens(tokenFile).check("Bearer open-sesame", false))
                .hasMessageContaining("only taken over TLS or loopback");
        assertThatThrownBy(() -> new Tokens(null).check("Bearer open-sesame", true))
                .hasMessageContaining("agent.tokenFile");
    }

    @Test
    void badRequestsGetAnError() throws IOException {
        assertThat(get("/nowhere", "")).startsWith("HTTP/1.1 404");
        assertThat(get("/open?a=%zz", "")).startsWith("HTTP/1.1 400");
        assertThat(exchange("ruok\r\n\r\n")).startsWith("HTTP/1.1 400");
        for (String body : new String[] {"{", "null", "{\"heir\": \"x\"}", "{} {}", "{\"a\":" + "[".repeat(5000)}) {
            assertThat(post(TOKEN, body)).startsWith("HTTP/1.1 400");
        }
        String huge = "Content-Length: " + (HttpServer.MAX_BODY_BYTES + 1) + "\r\nConnection: close\r\n";
        assertThat(exchange("POST /order HTTP/1.1\r\n" + TOKEN + huge + "\r\n")).startsWith("HTTP/1.1 413");
        assertThat(orders).hasValue(0);
    }

    @Test
    void aStreamThatFailsHasNoLastChunk() throws IOException {
        routes.get(
                "/stream",
                Access.OPEN,
                request -> Reply.stream("text/plain", out -> {
                    out.write(new byte[1 << 20]);
                    if (request.query("fail") != null) {
                        throw new IOException("the source broke");
                    }
                }));
        assertThat(get("/stream", "")).hasSizeGreaterThan(1 << 20).endsWith("\r\n0\r\n\r\n");
        assertThat(get("/stream?fail", "")).startsWith("HTTP/1.1 200").doesNotEndWith("\r\n0\r\n\r\n");
    }

    @Test
    void aStreamStopsWhenItsCallerLeaves() throws Exception {
        CompletableFuture<Boolean> freed = new CompletableFuture<>();
        routes.get(
                "/endless",
                Access.OPEN,
                request -> Reply.stream("text/plain", out -> {
                    try {
                        while (!freed.isDone()) {
                            out.write(new byte[4096]);
                        }
                    } finally {
                        freed.complete(true);
                    }
                }));
        try (Socket socket = send("GET /endless HTTP/1.1\r\n\r\n")) {
            socket.getInputStream().skipNBytes(1000);
        }
        assertThat(freed.get(30, SECONDS)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Authorization: Bearer stale\r\n"})
    void stuckCallersWithoutTheTokenDoNotHoldUpTheOperator(String header) throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        routes.get("/stuck", Access.OPEN, request -> Reply.json(release.await(60, SECONDS)));
        for (int i = 0; i < 10; i++) {
            send("GET /stuck HTTP/1.1\r\n" + header + "\r\n").close();
        }
        assertThat(get("/secret", TOKEN)).contains("treasure");
        release.countDown();
    }

    @Test
    void anAddressIsLimitedInRateAndConnections() throws IOException {
        AtomicLong nanos = new AtomicLong();
        Callers callers = new Callers(nanos::get, Descriptors.UNLIMITED.agent());
        InetAddress one = InetAddress.getByAddress(new byte[] {127, 0, 0, 2});
        InetAddress other = InetAddress.getByAddress(new byte[] {127, 0, 0, 3});
        for (int i = 0; i < Callers.BURST_REQUESTS; i++) {
            assertThat(callers.request(one)).isTrue();
            assertThat(callers.connect(one)).isEqualTo(i < Callers.MAX_CONNECTIONS_PER_ADDRESS);
        }
        assertThat(callers.request(one)).isFalse();
        assertThat(callers.request(other) && callers.connect(other)).isTrue();
        callers.wrongToken(one);
        nanos.addAndGet(100_000_000);
        assertThat(callers.request(one)).isFalse();
        nanos.addAndGet(200_000_000);
        assertThat(callers.request(one)).isTrue();
        callers.disconnect(one);
        assertThat(callers.connect(one)).isTrue();
    }

    private String get(String path, String headers) throws IOException {
        return exchange("GET " + path + " HTTP/1.1\r\n" + headers + "\r\n");
    }

    private String post(String headers, String body) throws IOException {
        return exchange("POST /order HTTP/1.1\r\n" + headers + "Content-Length: " + body.length() + "\r\n\r\n" + body);
    }

    private String exchange(String request) throws IOException {
        try (Socket socket = send(request)) {
            return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
        }
    }

    private Socket send(String request) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(30_000);
        socket.getOutputStream().write(request.getBytes(ISO_8859_1));
        return socket;
    }
}
