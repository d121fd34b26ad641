package io.quorate.cli.backup;

import io.quorate.agent.api.NodeClient;
import io.quorate.cli.Invocation;
import io.quorate.cli.backup.follow.Clock;
import io.quorate.cli.backup.follow.FollowMeters;
import io.quorate.cli.backup.follow.Follower;
import io.quorate.cli.backup.follow.Shipping;
import io.quorate.cli.backup.follow.Upstream;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.inspect.source.Source;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Console;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import io.quorate.cli.store.Heartbeat;
import io.quorate.cli.store.ObjectStore;
import io.quorate.cli.store.Packing;
import io.quorate.cli.store.Scratch;
import io.quorate.cli.store.StoreOptions;
import io.quorate.cli.store.catalog.Retention;
import io.quorate.membership.Endpoint;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code backup --follow}, and the assembly of its parts. */
final class FollowOptions {
    private static final Duration DEFAULT_KEEP = Duration.ofDays(7);
    private static final Duration LEAST_KEEP = Duration.ofSeconds(1);

    @Option(
            names = "--follow",
            description = "Ship a snapshot and then each committed transaction to DEST, until stopped.")
    private boolean follow;

    @Option(
            names = "--keep",
            paramLabel = "TIME",
            description = "With --follow, how far back DEST restores. By default as before, or 7d.")
    private @Nullable Duration keep;

    @Option(
            names = "--encrypt-to",
            paramLabel = "KEY|FILE",
            description =
                    "With --follow, encrypt to this public key of age, or to those in this file. It may be repeated.")
    private List<String> recipients = new ArrayList<>();

    @Option(
            names = "--metrics",
            paramLabel = "[HOST:]PORT",
            description = "With --follow, serve the lag at /metrics here.")
    private @Nullable String metrics;

    @Mixin
    private StoreOptions stores = new StoreOptions();

    record Stopped(String store, @Nullable String zxid) implements Result {
        @Override
        public void print(Page page) {
            page.line("Stopped. ", store, zxid == null ? " holds no backup yet." : " reaches " + zxid + ".");
        }
    }

    /** Whether to follow. If not, none of these options may be given. */
    boolean chosen(String destination) {
        if (!follow
                && (keep != null || !recipients.isEmpty() || metrics != null || StoreOptions.isBucket(destination))) {
            throw CliException.usage("--keep, --encrypt-to, --metrics and s3:// are for --follow");
        }
        stores.refuseUnused(List.of(destination));
        return follow;
    }

    /** From a node's files if there is a {@code source}, and otherwise from the cluster's agents. */
    Result run(Invocation invocation, String destination, @Nullable Source source, @Nullable Long node)
            throws IOException, InterruptedException {
        if (keep != null && keep.compareTo(LEAST_KEEP) < 0) {
            throw CliException.usage("--keep must be at least 1s");
        }
        InetSocketAddress listen = metrics == null ? null : address(metrics.strip());
        Packing packing = Packing.to(recipients);
        Console console = invocation.console();

        Upstream.Finder nodes = source == null
                ? new AgentUpstreams(invocation, node)
                : new FilesUpstream(source, witness(invocation, source));
        try (ObjectStore store = stores.open(destination, invocation.environment());
                Scratch scratch = Scratch.create();
                FollowMeters meters = new FollowMeters(Clock.SYSTEM)) {
            Follower.check(store, packing);
            Duration kept = keep == null ? keptBefore(store) : keep;
            String plan = store.name() + (packing.recipients().isEmpty() ? ", not encrypted," : ", encrypted,")
                    + " and keep " + Text.duration(kept) + ".";
            if (invocation.options().dryRun()) {
                return new Result.Message(
                        "Would ship from " + nodes.serving().get(0).standing().name() + " to " + plan);
            }
            if (listen != null) {
                serve(meters, listen);
            }
            console.remark("Will ship to " + plan);
            Shipping shipping = new Shipping(
                    store,
                    packing,
                    new Retention(kept.toMillis()),
                    nodes,
                    scratch.path(),
                    Clock.SYSTEM,
                    new SecureRandom(),
                    console::remark);
            Long zxid = new Follower(shipping, console, meters)
                    .run(ManagementFactory.getRuntimeMXBean().getName());
            return new Stopped(store.name(), zxid == null ? null : Zxid.hex(zxid));
        }
    }

    private static Duration keptBefore(ObjectStore store) throws IOException {
        Heartbeat last = Heartbeat.read(store);
        return last == null || last.keepMillis() < LEAST_KEEP.toMillis()
                ? DEFAULT_KEEP
                : Duration.ofMillis(last.keepMillis());
    }

    private static InetSocketAddress address(String typed) {
        Endpoint endpoint = Endpoint.parse(typed.contains(":") ? typed : Endpoint.ANY_HOST + ":" + typed);
        return new InetSocketAddress(endpoint.host(), endpoint.port());
    }

    private void serve(FollowMeters meters, InetSocketAddress listen) {
        try {
            meters.serve(listen);
        } catch (IOException e) {
            throw CliException.failed("cannot listen on " + metrics + ": " + e.getMessage());
        }
    }

    /** A current context may be some other cluster's, whose zxids would say nothing about these files. */
    private static FilesUpstream.Witness witness(Invocation invocation, Source source) throws IOException {
        if (invocation.options().namesCluster()) {
            Cluster cluster = Cluster.of(invocation);
            return FilesUpstream.anyOf(cluster.words(), cluster.target().servers());
        }
        Endpoint own = source.clientAddress();
        if (own == null) {
            throw CliException.usage(
                            "only a running server can tell which transactions in " + source.path() + " are committed")
                    .advise("Name the node's client port with -s.");
        }
        return FilesUpstream.anyOf(NodeClient.PLAIN, List.of(own));
    }
}
