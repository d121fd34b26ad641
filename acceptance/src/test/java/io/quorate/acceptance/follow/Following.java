package io.quorate.acceptance.follow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Cli;
import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Patience;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** {@code backup --follow} as a process, with a token of the role {@code backup}. */
public final class Following {
    private final Cli cli;
    private final List<String> arguments = new ArrayList<>();
    private final int metricsPort;
    private Cli.Running running;

    public Following(Harness harness, Ensemble ensemble, Destination store, String... options) throws IOException {
        String token = "backup-token-0123456789abcdef0123456789abcdef";
        if (!Files.readString(ensemble.tokenFile()).contains(token)) {
            Files.writeString(
                    ensemble.tokenFile(),
                    "[tokens]\nadmin admin " + ensemble.token() + "\nbackup backup " + token + "\n");
        }
        Path tokenFile = Files.writeString(harness.folder().resolve("token"), token);
        metricsPort = harness.freePort();
        cli = harness.cli().jvm("-Djava.io.tmpdir=" + harness.folder());
        store.environment().forEach(cli::env);
        arguments.addAll(List.of("backup", "--follow", store.location(), "--metrics", "127.0.0.1:" + metricsPort));
        arguments.addAll(List.of(options));
        if (!arguments.contains("--from")) {
            arguments.addAll(List.of("-s", ensemble.connectString(), "--token-file", tokenFile.toString()));
        }
    }

    public Following withOptimisingCompiler() {
        cli.jvm("-XX:TieredStopAtLevel=4");
        return this;
    }

    public Following start() {
        running = cli.start(arguments.toArray(String[]::new));
        return this;
    }

    Cli.Running process() {
        return running;
    }

    public void kill() {
        running.child().close();
    }

    /** Waits until the lag says that the store has all that was committed before this call. */
    public Following awaitCaughtUp() {
        long since = System.nanoTime();
        Patience.await("the backup to catch up")
                .failFast(() -> assertThat(running.child().process().isAlive())
                        .as(running.err())
                        .isTrue())
                .ignoreExceptionsInstanceOf(IOException.class)
                .untilAsserted(() -> {
                    double waited = (System.nanoTime() - since) / 1e9;
                    assertThat(metric("caught_up")).as(running.err()).isOne();
                    assertThat(metric("lag_seconds")).as(running.err()).isLessThan(waited);
                });
        return this;
    }

    /** Takes its token from the nodes. */
    void withdrawToken(Ensemble ensemble) throws IOException {
        Files.writeString(ensemble.tokenFile(), ensemble.token());
    }

    public double metric(String name) throws IOException {
        try (InputStream in = URI.create("http://127.0.0.1:" + metricsPort + "/metrics")
                .toURL()
                .openStream()) {
            String prefix = "quorate_backup_" + name + " ";
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith(prefix))
                    .mapToDouble(line -> Double.parseDouble(line.substring(prefix.length())))
                    .findFirst()
                    .orElseThrow();
        }
    }
}
