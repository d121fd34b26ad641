package io.quorate.cli.ops;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.quorate.agent.api.Deadline;
import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Admissions;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.guards.AdmissionSurvey;
import io.quorate.cli.output.Console;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Style;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "status",
        description = "Shows every node's own view, and the verdict. Exits 1 unless the cluster is healthy.",
        footer = {"Examples:", "  quorate -s zk1:2181 status", "  quorate status --watch --interval 1s"})
final class StatusCommand implements Command {
    private static final long MIN_INTERVAL_MILLIS = 100;

    /** Trying whom an Apache node admits leaves errors in its log, so a watcher does it sparingly. */
    private static final Duration TRIAL_LASTS = Duration.ofMinutes(1);

    @Option(
            names = {"-w", "--watch"},
            description = "Keep looking until Ctrl-C.")
    private boolean watch;

    @Option(names = "--interval", paramLabel = "TIME", description = "Between looks (default 2s).")
    private Duration interval = Duration.ofSeconds(2);

    private @Nullable Admissions tried;
    private @Nullable Admissions toldAtTrial;
    private Deadline trialExpires = Deadline.after(Duration.ZERO);

    @Override
    public Effect effect() {
        return watch ? Effect.WATCHES : Effect.READS;
    }

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException {
        Cluster cluster = Cluster.of(invocation);
        if (!watch) {
            return look(cluster);
        }
        try {
            while (true) {
                show(invocation, look(cluster));
                Deadline.after(Duration.ofMillis(Math.max(MIN_INTERVAL_MILLIS, interval.toMillis())))
                        .await();
            }
        } catch (InterruptedException ctrlC) {
            return Result.NONE;
        }
    }

    private Status look(Cluster cluster) throws InterruptedException {
        ClusterView view = cluster.probeCommit(cluster.observeByAnyDoor());
        Admissions told = Admissions.of(view);
        if (tried == null || !told.equals(toldAtTrial) || trialExpires.passed()) {
            tried = AdmissionSurvey.of(cluster, view);
            toldAtTrial = told;
            trialExpires = Deadline.after(TRIAL_LASTS);
        }
        return Status.of(view, tried);
    }

    private static void show(Invocation invocation, Status status) {
        Console console = invocation.console();
        if (!invocation.options().json()) {
            if (console.terminal()) {
                console.write("\033[H\033[2J".getBytes(US_ASCII));
            }
            String time = LocalTime.now(ZoneId.systemDefault()).format(DateTimeFormatter.ofPattern("HH:mm:ss"));
            invocation.emit(page -> page.line(Style.DIM.of(time)));
        }
        invocation.emit(status);
        console.flush();
    }
}
