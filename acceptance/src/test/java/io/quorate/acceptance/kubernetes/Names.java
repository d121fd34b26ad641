package io.quorate.acceptance.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.quorate.acceptance.harness.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Stands in for the cluster's DNS. It gives the names in the real EndpointSlices to each pod's hosts file, a little late. */
final class Names {
    static final Duration USUAL_LAG = Duration.ofMillis(500);

    /** The file is mounted, so it is overwritten in place. With one size, no reader finds it cut short. */
    private static final int FILE_BYTES = 4096;

    /** A ready endpoint. The host name is empty unless the service is its pod's subdomain. */
    record Endpoint(String namespace, String service, String host, String address) {
        String line() {
            String name = host + "." + service;
            return "%s %2$s.%3$s.svc.cluster.local %2$s.%3$s.svc %2$s\n".formatted(address, name, namespace);
        }
    }

    private record Sighting(long nanos, List<Endpoint> endpoints) {}

    private record Reader(String namespace, String ownLine) {}

    private final Deque<Sighting> unpublished = new ArrayDeque<>();
    private final Map<Path, Reader> readers = new HashMap<>();
    private List<Endpoint> latest = List.of();
    private List<Endpoint> published = List.of();
    private Duration lag = USUAL_LAG;

    synchronized void lag(Duration time) {
        lag = time;
    }

    /** The addresses to which a service sends its callers. */
    synchronized List<String> behind(String namespace, String service) {
        return latest.stream()
                .filter(each -> each.namespace.equals(namespace) && each.service.equals(service))
                .map(Endpoint::address)
                .toList();
    }

    synchronized void update(List<JsonNode> slices) {
        latest = new ArrayList<>();
        for (JsonNode slice : slices) {
            for (JsonNode endpoint : slice.path("endpoints")) {
                if (endpoint.at("/conditions/ready").asBoolean()) {
                    latest.add(new Endpoint(
                            slice.at("/metadata/namespace").asText(),
                            slice.at("/metadata/labels")
                                    .path("kubernetes.io/service-name")
                                    .asText(),
                            endpoint.path("hostname").asText(),
                            endpoint.at("/addresses/0").asText()));
                }
            }
        }
        unpublished.add(new Sighting(System.nanoTime(), latest));
        List<Endpoint> before = published;
        while (!unpublished.isEmpty() && System.nanoTime() - unpublished.peek().nanos >= lag.toNanos()) {
            published = unpublished.remove().endpoints;
        }
        if (!published.equals(before)) {
            readers.keySet().forEach(this::write);
        }
    }

    /** The kubelet itself gives a pod its own name. */
    synchronized void serve(Path file, String namespace, String ownLine) {
        readers.put(file, new Reader(namespace, ownLine));
        write(file);
    }

    synchronized void forget(Path file) {
        readers.remove(file);
    }

    private void write(Path file) {
        Reader reader = readers.get(file);
        StringBuilder text = new StringBuilder("127.0.0.1 localhost\n" + reader.ownLine + "\n");
        published.stream()
                .filter(each -> each.namespace.equals(reader.namespace) && !each.host.isEmpty())
                .forEach(each -> text.append(each.line()));
        text.append("\n".repeat(FILE_BYTES - text.length()));
        Unchecked.get(() -> Files.write(
                file, text.toString().getBytes(UTF_8), StandardOpenOption.CREATE, StandardOpenOption.WRITE));
    }
}
