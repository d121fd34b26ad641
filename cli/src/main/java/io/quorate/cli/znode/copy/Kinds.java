package io.quorate.cli.znode.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.agent.api.GraftApi;
import io.quorate.cli.Failures;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import io.quorate.cli.znode.ZnodePaths;
import io.quorate.cli.znode.subtree.Znode;
import io.quorate.txn.NodeKind;
import io.quorate.wire.BigEndian;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * Tells the containers and TTL nodes of a live subtree from its persistent znodes. A Quorate node says so with each ACL. If the
 * session is on another server, some agent may know, and what nobody can tell is counted.
 */
final class Kinds {
    private static final Duration SILENCE = Duration.ofSeconds(30);

    private final Invocation invocation;
    private final String top;

    /** The stored owners of the containers and TTL nodes that an agent has named. */
    private final Map<String, Long> listed = new HashMap<>();

    /** The list covers the znodes that were created up to this zxid. */
    private long listedZxid = -1;

    private boolean agentsAsked;
    private long unknown;

    Kinds(Invocation invocation, String top) {
        this.invocation = invocation;
        this.top = top;
    }

    CopiedZnode complete(Znode znode) throws InterruptedException {
        Stat stat = znode.stat();
        long owner = znode.ephemeral() ? 0 : storedOwner(znode);
        NodeKind kind = znode.ephemeral() ? NodeKind.EPHEMERAL : NodeKind.ofOwner(owner);
        return new CopiedZnode(
                znode.path(),
                znode.data(),
                znode.acl(),
                kind,
                kind == NodeKind.TTL ? NodeKind.ttlMillis(owner) : 0,
                CopiedZnode.counterOf(stat.getCversion(), stat.getNumChildren()));
    }

    /** The end of a sentence, on the znodes since the last call whose kind nobody could tell. Empty if there were none. */
    String takeDoubts() {
        long count = unknown;
        unknown = 0;
        return count == 0
                ? ""
                : "; " + Text.count(count, "znode") + " taken for persistent, since this server does not tell which"
                        + " are containers or have a TTL";
    }

    private long storedOwner(Znode znode) throws InterruptedException {
        Long told = znode.storedOwner();
        if (told != null) {
            return told;
        }
        if (!agentsAsked) {
            agentsAsked = true;
            askAgents();
        }
        if (znode.stat().getCzxid() > listedZxid) {
            unknown++;
            return 0;
        }
        return listed.getOrDefault(znode.path(), 0L);
    }

    private void askAgents() throws InterruptedException {
        try {
            if (invocation.target().token() == null) {
                return;
            }
            Cluster cluster = Cluster.of(invocation);
            List<NodeReport> furthestFirst = cluster.observe().nodes().stream()
                    .filter(node -> node.serving() && node.zxid() != null)
                    .sorted(Comparator.comparingLong(node -> -Objects.requireNonNull(node.zxid())))
                    .toList();
            for (NodeReport node : furthestFirst) {
                if (load(cluster.agent(node))) {
                    listedZxid = Objects.requireNonNull(node.zxid());
                    return;
                }
            }
        } catch (IOException | CliException e) {
            invocation.console().warn(Failures.explain(e).getMessage());
        }
    }

    private boolean load(@Nullable AgentClient agent) throws IOException {
        InputStream list = agent == null ? null : agent.streamIfKnown(GraftApi.KINDS, SILENCE);
        if (list == null) {
            return false;
        }
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(list))) {
            String chroot = invocation.target().chroot();
            String realTop = chroot.isEmpty() ? top : ZnodePaths.move(top, ZnodePaths.ROOT, chroot);
            byte[] length = new byte[Integer.BYTES];
            while (in.readNBytes(length, 0, length.length) == length.length) {
                String path = new String(in.readNBytes(Math.max(0, BigEndian.getInt(length, 0))), UTF_8);
                long ttlMillis = in.readLong();
                if (ZnodePaths.within(realTop, path)) {
                    NodeKind kind = ttlMillis == 0 ? NodeKind.CONTAINER : NodeKind.TTL;
                    listed.put(ZnodePaths.move(path, realTop, top), kind.owner(0, ttlMillis));
                }
            }
        }
        return true;
    }
}
