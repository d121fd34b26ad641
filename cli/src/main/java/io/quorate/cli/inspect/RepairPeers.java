package io.quorate.cli.inspect;

import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.context.Setting;
import io.quorate.cli.context.Target;
import io.quorate.config.ConfigException;
import io.quorate.config.ConfigLoader;
import io.quorate.config.NodeConfig;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.storage.history.Examination;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The evidence that a member may be emptied: the other voters of its own cluster serve as a quorum. */
final class RepairPeers {
    private RepairPeers() {}

    /** The cluster that was named, or the members in the node's zoo.cfg. The current context may be any other. */
    static @Nullable Cluster find(Invocation invocation, Path given) throws IOException {
        if (invocation.options().namesCluster()) {
            return Cluster.of(invocation);
        }
        Target target = new Target(null, invocation.options().settings());
        List<String> peers = Files.isRegularFile(given) ? peersIn(given, target.tls()) : List.of();
        return peers.isEmpty()
                ? null
                : new Cluster(target.with(Map.of(Setting.SERVER, String.join(",", peers))), invocation.home());
    }

    private static List<String> peersIn(Path zooCfg, boolean tls) {
        NodeConfig config;
        try {
            config = ConfigLoader.load(zooCfg, Map.of());
        } catch (ConfigException noServerStartsOnIt) {
            return List.of();
        }
        List<String> peers = new ArrayList<>();
        for (Member member : config.members().active().members().values()) {
            Endpoint listed = tls ? null : member.client();
            Endpoint own = tls ? config.secureClient() : config.client();
            if (member.id() != config.id() && listed != null) {
                peers.add(listed.on(member.host()).toString());
            } else if (member.id() != config.id() && own != null) {
                peers.add(new Endpoint(member.host(), own.port()).toString());
            }
        }
        return peers;
    }

    /** Why this cluster cannot be relied on to fill the stopped node that has these files; null if it can. */
    static @Nullable String objection(ClusterView view, Examination found) {
        NodeReport leader = view.leader();
        if (leader == null || view.standalone() || !view.membership().isQuorum(view.inSync())) {
            return "no quorum of the other voters was seen to serve";
        }
        UUID own = found.lineage().lineage().cluster();
        String theirs = leader.view() == null ? null : leader.view().cluster();
        if (own != null && theirs != null && !own.toString().equals(theirs)) {
            return "the voters that serve are cluster " + theirs + ", and these files are of cluster " + own;
        }
        long zxid = leader.zxid() == null ? 0 : leader.zxid();
        long epoch = leader.view() == null ? Zxid.epoch(zxid) : leader.view().currentEpoch();
        // The last zxids of a stopped node may never have been committed, but a snapshot's were.
        long committed = found.base() == null ? 0 : found.base().file().zxid();
        boolean behind = epoch < found.epochs().current() || (zxid < committed && Zxid.counter(committed) != 0);
        return behind ? "the voters that serve are behind this node, so they may have lost what it holds" : null;
    }
}
