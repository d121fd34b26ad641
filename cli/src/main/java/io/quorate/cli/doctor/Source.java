package io.quorate.cli.doctor;

import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.doctor.evidence.Evidence;
import io.quorate.cli.doctor.live.LiveEvidence;
import io.quorate.cli.doctor.logs.LogFolders;
import io.quorate.cli.doctor.report.Bundle;
import io.quorate.cli.output.CliException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where evidence comes from. */
public final class Source {
    private static final Duration LIVE_PERIOD = Duration.ofHours(1);

    @Option(
            names = "--from",
            paramLabel = "DIR",
            description = "Read a bundle, or a folder with a folder of logs for each node.")
    private @Nullable Path from;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "Look this far back. Default: 1h live, everything in files.")
    private @Nullable Duration since;

    /** On a live cluster only a {@code thorough} look probes the ports, and makes do without the members. */
    public Evidence gather(Invocation invocation, boolean thorough) throws IOException, InterruptedException {
        if (from == null) {
            Cluster cluster = Cluster.of(invocation);
            ClusterView view = thorough ? cluster.observe() : cluster.observeMembers();
            if (view.nodes().isEmpty() && view.outsiders().stream().anyMatch(NodeReport::serving)) {
                throw CliException.failed(
                                "the cluster serves, but does not say who its members are, as Apache 3.4 cannot")
                        .advise("Copy each node's logs and zoo.cfg into a folder of its own, and use --from.");
            }
            return LiveEvidence.gather(cluster, view, since == null ? LIVE_PERIOD : since, thorough);
        }
        if (!Files.exists(from)) {
            throw CliException.usage("--from: " + from + " does not exist");
        }
        Evidence bundled = Bundle.read(from);
        Evidence evidence = bundled != null ? bundled : LogFolders.read(from);
        return since == null ? evidence : evidence.since(evidence.endMillis() - since.toMillis());
    }

    public boolean live() {
        return from == null;
    }
}
