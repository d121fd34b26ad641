package io.quorate.acceptance.ecosystem;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Patience;
import io.quorate.acceptance.harness.Unchecked;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;

/** One process of an application, which answers in JSON on a loopback port. */
final class Service {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final ObjectMapper JSON = new ObjectMapper();

    private final int port;
    private final Path log;
    private final Child child;

    Service(Harness harness, int port, ProcessBuilder process) {
        this.port = port;
        log = harness.folder().resolve("service.log");
        child = harness.own(new Child(process.redirectErrorStream(true).redirectOutput(log.toFile())));
    }

    JsonNode get(String path) throws IOException, InterruptedException {
        return send(request(path));
    }

    void post(String path, String json) throws IOException, InterruptedException {
        send(request(path).header("Content-Type", "application/json").POST(HttpRequest.BodyPublishers.ofString(json)));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(Patience.LIMIT);
    }

    private static JsonNode send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException(response + ": " + response.body());
        }
        return JSON.readTree(response.body());
    }

    long logged(String text) {
        return log().lines().filter(line -> line.contains(text)).count();
    }

    void assertAlive() {
        assertThat(child.process().isAlive()).as(this::log).isTrue();
    }

    /** Sends SIGTERM and waits for the end. */
    void stop() {
        child.process().destroy();
        child.awaitExit();
    }

    String log() {
        return Unchecked.get(() -> Files.readString(log));
    }
}
