package io.quorate.acceptance.follow;

import io.quorate.acceptance.harness.Child;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Patience;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** SeaweedFS on loopback, with one bucket and one key. It needs {@code weed}, from conda-forge's seaweedfs. */
final class Seaweed implements Destination {
    private static final String KEY = "quorate-test";
    private static final String SECRET = "quorate-test-secret";

    private final Harness harness;
    private final Path folder;
    private final List<String> command = new ArrayList<>(List.of(
            "weed",
            "server",
            "-dir=.",
            "-ip=127.0.0.1",
            "-ip.bind=127.0.0.1",
            "-master.telemetry=false",
            "-master.electionTimeout=1s",
            "-master.volumeSizeLimitMB=64",
            "-volume.max=40",
            "-volume.minFreeSpace=0",
            "-filer",
            "-filer.localSocket=filer.sock",
            "-s3",
            "-s3.ip.bind=127.0.0.1",
            "-s3.config=s3.json",
            "-s3.localSocket=s3.sock",
            "-s3.port.iceberg=0"));
    private final Map<String, Integer> ports = new HashMap<>();
    private Child server;

    Seaweed(Harness harness) throws IOException {
        // The commands that run in this JVM read this, where others read the environment.
        System.setProperty("aws.disableEc2Metadata", "true");
        this.harness = harness;
        folder = harness.folder();
        Files.writeString(folder.resolve("s3.json"), """
                {"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List"],
                                 "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
                """.formatted(KEY, SECRET));
        for (String part : List.of("master", "volume", "filer", "s3")) {
            ports.put(part, harness.freePort());
            command.add("-" + part + ".port=" + ports.get(part));
            command.add("-" + part + ".port.grpc=" + harness.freePort());
        }
        revive();
    }

    @Override
    public Path folder() {
        return folder;
    }

    @Override
    public String location() {
        return "s3://backups/zk/prod";
    }

    @Override
    public Map<String, String> environment() {
        return Map.of(
                "AWS_ENDPOINT_URL",
                "http://127.0.0.1:" + ports.get("s3"),
                "AWS_REGION",
                "us-east-1",
                "AWS_ACCESS_KEY_ID",
                KEY,
                "AWS_SECRET_ACCESS_KEY",
                SECRET,
                "AWS_EC2_METADATA_DISABLED",
                "true");
    }

    @Override
    public void kill() {
        server.close();
    }

    /** The filer makes the bucket's folder, and takes a file only once a volume can be written. */
    @Override
    public void revive() {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        folder.resolve("weed.log").toFile()));
        server = harness.own(new Child(builder));
        HttpClient http = HttpClient.newHttpClient();
        HttpRequest probe = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + ports.get("filer") + "/buckets/backups/probe"))
                .PUT(HttpRequest.BodyPublishers.ofString("probe"))
                .timeout(Duration.ofSeconds(10))
                .build();
        HttpRequest status = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + ports.get("s3") + "/status"))
                .build();
        Patience.await("SeaweedFS to serve")
                .pollInterval(Duration.ofMillis(500))
                .ignoreExceptionsInstanceOf(IOException.class)
                .until(() ->
                        http.send(probe, HttpResponse.BodyHandlers.discarding()).statusCode() == 201
                                && http.send(status, HttpResponse.BodyHandlers.discarding())
                                                .statusCode()
                                        == 200);
    }
}
