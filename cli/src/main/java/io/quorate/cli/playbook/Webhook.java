package io.quorate.cli.playbook;

import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Console;
import io.quorate.cli.output.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Posts a run's outcome. The URL often holds a secret, so messages name its host alone. */
final class Webhook {
    private static final Duration TIMEOUT = Duration.ofSeconds(4);
    private static final int ATTEMPTS = 3;
    private static final long RETRY_MILLIS = 300;

    /** Chat services show the field named {@code text}. */
    public record Report(
            String playbook, String run, @Nullable String cluster, Event.Kind outcome, String text) {}

    private Webhook() {}

    /** The request that would be sent. Throws if there can be none. */
    static HttpRequest.Builder check(String url) {
        try {
            return HttpRequest.newBuilder(URI.create(url.strip()))
                    .timeout(TIMEOUT)
                    .header("Content-Type", "application/json");
        } catch (IllegalArgumentException e) {
            throw CliException.usage("--webhook takes an http:// or https:// URL");
        }
    }

    /** A webhook that cannot be told does not change the outcome. */
    static void tell(String url, Console console, Report report) {
        HttpClient client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(TIMEOUT)
                .build();
        HttpRequest post = check(url)
                .POST(HttpRequest.BodyPublishers.ofString(Json.write(report)))
                .build();
        String problem = "";
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            try {
                Thread.sleep(attempt * RETRY_MILLIS);
                HttpResponse<InputStream> response = client.send(post, HttpResponse.BodyHandlers.ofInputStream());
                response.body().close();
                if (response.statusCode() / 100 == 2) {
                    return;
                }
                problem = "it answered " + response.statusCode();
            } catch (IOException | InterruptedException e) {
                problem = e.getClass().getSimpleName();
            }
        }
        console.warn("the webhook at " + post.uri().getHost() + " was not told: " + problem);
    }
}
