package io.quorate.cli.backup.follow;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.Closeable;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The figures of a run, in Prometheus's text format. */
public final class FollowMeters implements Closeable {
    private record Parts(Shipper shipper, Keeper keeper) {}

    private final Clock clock;
    private final long startTick;
    private final AtomicLong failures = new AtomicLong();
    private final ExecutorService callers = Executors.newFixedThreadPool(4);
    private volatile @Nullable Parts parts;
    private @Nullable HttpServer server;

    public FollowMeters(Clock clock) {
        this.clock = clock;
        startTick = clock.tick();
    }

    /** Serves {@code /metrics}, which holds no secret, until this is closed. */
    public void serve(InetSocketAddress address) throws IOException {
        HttpServer http = HttpServer.create(address, 0);
        http.createContext("/metrics", this::answer);
        http.setExecutor(callers);
        http.start();
        server = http;
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = text().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
            exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    void watch(Shipper shipper, Keeper keeper) {
        parts = new Parts(shipper, keeper);
    }

    void countFailure() {
        failures.incrementAndGet();
    }

    boolean hasCaughtUp() {
        Parts watched = parts;
        Shipper.Lead lead = watched == null ? null : watched.shipper.lead();
        return lead != null && lead.completeTick() != Long.MIN_VALUE;
    }

    private String text() {
        Parts watched = parts;
        Shipper.Lead lead = watched == null ? null : watched.shipper.lead();
        boolean caughtUp = lead != null && lead.completeTick() != Long.MIN_VALUE;
        StringBuilder text = new StringBuilder();
        long since = lead != null && caughtUp ? lead.completeTick() : startTick;
        add(
                text,
                "lag_seconds",
                "Time since the store was last known to hold all that was committed",
                (clock.tick() - since) / 1e3);
        add(
                text,
                "caught_up",
                "1 once this process has caught up; until then the lag counts from its start",
                caughtUp ? 1 : 0);
        add(text, "failures_total", "Steps that failed and were tried again", failures.get());
        if (watched != null && lead != null) {
            add(
                    text,
                    "shipped_bytes_total",
                    "Bytes of transactions that were stored, before compression",
                    lead.logBytes());
            add(
                    text,
                    "base_timestamp_seconds",
                    "When the newest base was taken",
                    watched.keeper.newestBase(lead).millis() / 1000);
            add(
                    text,
                    "history",
                    "Number of the history, which rises after a gap or a restore",
                    lead.history().number());
        }
        return text.toString();
    }

    private static void add(StringBuilder text, String name, String help, Number value) {
        String type = name.endsWith("_total") ? "counter" : "gauge";
        text.append("# HELP quorate_backup_%1$s %2$s\n# TYPE quorate_backup_%1$s %3$s\nquorate_backup_%1$s %4$s\n"
                .formatted(name, help, type, value));
    }

    @Override
    public void close() {
        if (server != null) {
            server.stop(0);
        }
        callers.shutdownNow();
    }
}
