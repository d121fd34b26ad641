package io.quorate.cli.znode.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.agent.api.GraftApi;
import io.quorate.cli.Failures;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.output.CliException;
import io.quorate.cli.znode.ZnodePaths;
import io.quorate.cli.znode.subtree.Znode;
import io.quorate.txn.NodeKind;
import io.quorate.wire.BigEndian;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.zookeeper.data.Stat;

/** The containers and TTL nodes of a live subtree. A client takes them for persistent, so only an agent can name them. */
final class Kinds {
    private static final Duration SILENCE = Duration.ofSeconds(30);

    /** A container has 0. */
    private final Map<String, Long> ttls = new HashMap<>();

    private Kinds() {}

    /** Knows none unless there is a token, and the leader is Quorate's. */
    static Kinds below(Invocation invocation, String top) throws IOException, InterruptedException {
        Kinds kinds = new Kinds();
        try {
            AgentClient agent = LeaderAgent.of(Cluster.of(invocation));
            if (agent != null) {
                kinds.load(agent, invocation.target().chroot(), top);
            }
        } catch (IOException | CliException e) {
            invocation
                    .console()
                    .warn(Failures.explain(e).getMessage() + "; containers and TTL nodes are taken for persistent");
        }
        return kinds;
    }

    private void load(AgentClient agent, String chroot, String top) throws IOException {
        String realTop = chroot.isEmpty() ? top : ZnodePaths.move(top, ZnodePaths.ROOT, chroot);
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(agent.stream(GraftApi.KINDS, SILENCE)))) {
            byte[] length = new byte[Integer.BYTES];
            while (in.readNBytes(length, 0, length.length) == length.length) {
                String path = new String(in.readNBytes(Math.max(0, BigEndian.getInt(length, 0))), UTF_8);
                long ttlMillis = in.readLong();
                if (ZnodePaths.within(realTop, path)) {
                    ttls.put(ZnodePaths.move(path, realTop, top), ttlMillis);
                }
            }
        }
    }

    CopiedZnode complete(Znode znode) {
        Long ttlMillis = znode.ephemeral() ? null : ttls.get(znode.path());
        NodeKind visible = znode.ephemeral() ? NodeKind.EPHEMERAL : NodeKind.PERSISTENT;
        Stat stat = znode.stat();
        return new CopiedZnode(
                znode.path(),
                znode.data(),
                znode.acl(),
                ttlMillis == null ? visible : ttlMillis == 0 ? NodeKind.CONTAINER : NodeKind.TTL,
                ttlMillis == null ? 0 : ttlMillis,
                CopiedZnode.counterOf(stat.getCversion(), stat.getNumChildren()));
    }
}
