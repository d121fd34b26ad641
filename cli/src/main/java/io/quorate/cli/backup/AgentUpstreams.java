package io.quorate.cli.backup;

import io.quorate.agent.api.Deadline;
import io.quorate.agent.api.FeedApi;
import io.quorate.agent.api.NodeView;
import io.quorate.cli.Invocation;
import io.quorate.cli.backup.follow.Clock;
import io.quorate.cli.backup.follow.Upstream;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.cluster.TreeFindings;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Console;
import io.quorate.cli.output.Progress;
import io.quorate.storage.history.Cursor;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The nodes of a running cluster, through their agents. Each of its three callers' threads looks at the cluster by itself. */
final class AgentUpstreams implements Upstream.Finder {
    private static final Duration LEAST_SILENCE = Duration.ofSeconds(2);
    private static final Duration MOST_SILENCE = Duration.ofSeconds(60);
    private static final Duration FEEDLESS_MAX_AGE = Duration.ofSeconds(10);
    private static final Duration MEMBERS_MAX_AGE = Duration.ofSeconds(5);

    /** A command that never ends draws no bar. */
    private static final Progress UNSEEN = new Console(
                    InputStream.nullInputStream(),
                    OutputStream.nullOutputStream(),
                    OutputStream.nullOutputStream(),
                    false,
                    false)
            .progress("", 0);

    private final Invocation invocation;
    private final Cluster forFeeds;
    private final Cluster forImages;
    private final Cluster forClients;
    private final @Nullable Long onlyNode;

    private final Map<Long, Long> journalPositions = new HashMap<>();

    /** The nodes that have no feed, each until it is worth asking again, as it may have been upgraded. */
    private final Map<Long, Deadline> feedless = new HashMap<>();

    private List<NodeReport> journals = List.of();
    private Deadline journalsExpire = Deadline.after(Duration.ZERO);

    /** A frozen node should cost little time, but one with a very long log needs more to find its place in it. */
    private Duration silence = LEAST_SILENCE;

    AgentUpstreams(Invocation invocation, @Nullable Long onlyNode) throws IOException {
        this.invocation = invocation;
        this.onlyNode = onlyNode;

        forFeeds = Cluster.of(invocation);
        forImages = Cluster.of(invocation);
        forClients = Cluster.of(invocation);
    }

    @Override
    public List<Upstream> serving() throws IOException, InterruptedException {
        ClusterView view = forFeeds.observe();
        List<NodeReport> serving = ReplicaComparison.serving(view).stream()
                .filter(node -> onlyNode == null || node.id() == onlyNode)
                .toList();
        if (serving.isEmpty()) {
            forFeeds.waitLongerFor(view);
            throw new IOException(
                    onlyNode == null
                            ? "no node of " + invocation.target().displayName() + " is serving"
                            : "node " + onlyNode + " is not serving");
        }
        feedless.values().removeIf(Deadline::passed);
        List<Upstream> nodes = new ArrayList<>();
        for (NodeReport node : serving) {
            AgentClient agent = forFeeds.agent(node);
            if (agent != null && !feedless.containsKey(node.id())) {
                agent.requireToken();
                nodes.add(new Agent(node.id(), agent, standing(node)));
            }
        }
        if (nodes.isEmpty() && !feedless.isEmpty()) {
            throw CliException.usage("no serving node can feed a backup, which Quorate 0.1.0 cannot")
                    .advise("Upgrade one, or on a node's own machine: quorate backup --follow DEST --from ZOO_CFG");
        }
        if (nodes.isEmpty()) {
            throw CliException.usage("no serving node has an agent to follow")
                    .advise("On an Apache node's own machine: quorate backup --follow DEST --from ZOO_CFG");
        }
        return nodes;
    }

    private static Upstream.Standing standing(NodeReport node) {
        NodeView view = Objects.requireNonNull(node.view());
        long zxid = Objects.requireNonNull(node.zxid());
        return new Upstream.Standing(
                "node " + node.id(),
                view.cluster(),
                Math.max(view.currentEpoch(), Zxid.epoch(zxid)),
                zxid,
                view.standalone());
    }

    /** A node that cannot be asked is passed over. It keeps its journal, which is read from the same place next time. */
    @Override
    public void copyClients(boolean all, OutputStream out) throws IOException, InterruptedException {
        if (all) {
            journalPositions.clear();
        }
        if (journalsExpire.passed()) {
            journals = forClients.observe().nodes().stream()
                    .filter(NodeReport::hasAgent)
                    .toList();
            journalsExpire = Deadline.after(MEMBERS_MAX_AGE);
        }
        for (NodeReport node : journals) {
            Long next =
                    AgentOrigin.copyClients(forClients.agent(node), journalPositions.getOrDefault(node.id(), 0L), out);
            if (next != null) {
                journalPositions.put(node.id(), next);
            }
        }
    }

    private final class Agent implements Upstream {
        private final long id;
        private final AgentClient agent;
        private final Standing standing;

        Agent(long id, AgentClient agent, Standing standing) {
            this.id = id;
            this.agent = agent;
            this.standing = standing;
        }

        @Override
        public Standing standing() {
            return standing;
        }

        @Override
        public Feed feed(Cursor cursor) throws IOException {
            long asked = Clock.SYSTEM.tick();
            InputStream stream = agent.streamIfKnown(FeedApi.path(cursor, standing.cluster()), silence);
            if (stream == null) {
                feedless.put(id, Deadline.after(FEEDLESS_MAX_AGE));
                throw new IOException(standing.name() + " runs a release that cannot feed a backup");
            }
            return new AgentFeed(standing.name(), stream, Clock.SYSTEM, asked, () -> {
                silence = silence.compareTo(MOST_SILENCE) < 0 ? silence.multipliedBy(2) : silence;
            });
        }

        @Override
        public Image saveImage(Path folder) throws IOException, InterruptedException {
            synchronized (forImages) {
                if (onlyNode == null
                        && TreeFindings.of(forImages.observe()).undecided().contains(id)) {
                    throw new IOException(
                            "the replicas differ, and no majority says which is right. See: quorate consistency");
                }
            }
            AgentOrigin origin = new AgentOrigin(id, agent, UNSEEN);
            return new Image(origin.saveImage(folder), origin.settings().keys());
        }
    }
}
