package io.quorate.cli.setup;

import io.netty.util.NetUtil;
import io.quorate.agent.ApacheStart;
import io.quorate.agent.api.ApacheView;
import io.quorate.agent.api.ApacheView.NameChecks;
import io.quorate.agent.api.ApacheView.Peer;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.output.Text;
import io.quorate.config.Settings;
import io.quorate.membership.Endpoint;
import io.quorate.security.CertificateNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Whether Apache ZooKeeper 3.9.6 would start from the nodes' files as they are on disk, and let the other members in.
 *
 * @param obstacles each with what to do about it
 * @param lost what would work otherwise than it does now
 * @param unchecked what the nodes do not tell
 */
public record WayBack(List<String> obstacles, List<String> lost, List<String> unchecked) {
    static final String FIPS_RULE = "Apache takes a peer's certificate only if it names the address that the peer calls"
            + " from, or with fips-mode=false the name which that address leads back to";

    private static final String LEAVE_FIPS = "Add fips-mode=false to zoo.cfg";

    /** Asks the nodes that run Quorate. */
    public static WayBack of(Cluster cluster, ClusterView view) throws IOException, InterruptedException {
        Map<Long, ApacheView> told = new TreeMap<>();
        List<String> unchecked = new ArrayList<>();
        for (NodeReport node : view.nodes()) {
            if (node.implementation() == NodeReport.Implementation.APACHE) {
                continue;
            }
            AgentClient agent = cluster.agent(node);
            if (agent == null) {
                unchecked.add("it was not checked whether Apache would start on node " + node.id()
                        + ", as no agent answers there. On its host: quorate config check --for-apache ZOO_CFG");
                continue;
            }
            ApacheView answer = agent.getIfKnown(ApacheView.PATH, ApacheView.class);
            if (answer == null) {
                Settings settings =
                        Settings.told("node " + node.id(), cluster.node(node).settings());
                ApacheStart start = new ApacheStart(settings, view.membership(), null);
                answer = new ApacheView(start.obstacles(), start.lost(), List.of(), null, List.of());
                unchecked.add("node " + node.id() + " runs an older release, so only its running settings were checked"
                        + (start.nameChecks() == null ? "" : ", and no certificates. " + FIPS_RULE));
            }
            told.put(node.id(), answer);
        }
        WayBack way = judge(told);
        way.unchecked.addAll(unchecked);
        return way;
    }

    static WayBack judge(Map<Long, ApacheView> nodes) {
        WayBack way = new WayBack(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        nodes.forEach((id, node) -> {
            node.obstacles().forEach(obstacle -> way.obstacles.add("node " + id + ": " + obstacle));
            node.lost().forEach(loss -> way.lost.add("node " + id + ": " + loss));
            NameChecks checks = node.checks();
            if (checks != null) {
                way.checkPeers(id, checks, node.peers(), nodes);
            }
        });
        return way;
    }

    private void checkPeers(long id, NameChecks checks, List<Peer> peers, Map<Long, ApacheView> nodes) {
        List<Long> unseen = new ArrayList<>();
        Map<String, List<Long>> refused = new TreeMap<>();
        for (Peer peer : peers) {
            ApacheView theirs = nodes.get(peer.id());
            CertificateNames names = new CertificateNames(theirs == null ? List.of() : theirs.certificateHosts(), true);
            if (names.hosts().isEmpty() || peer.address() == null) {
                unseen.add(peer.id());
            } else if (!takesWhenDialled(checks, peer, names) || !takesAsCaller(checks, peer, names)) {
                // A host with several addresses may call from one that its name does not lead to.
                if (takesWhenDialled(checks, peer, names) && namesAnAddress(names)) {
                    unseen.add(peer.id());
                } else {
                    refused.computeIfAbsent(remedy(checks, peer, names), unused -> new ArrayList<>())
                            .add(peer.id());
                }
            }
        }
        refused.forEach((remedy, ids) ->
                obstacles.add("node " + id + ": Apache would refuse the certificate of " + Text.nodes(ids) + remedy));
        if (!unseen.isEmpty()) {
            unchecked.add("it was not checked whether Apache on node " + id + " would take the certificate of "
                    + Text.nodes(unseen) + ". " + FIPS_RULE);
        }
    }

    private static boolean takesWhenDialled(NameChecks checks, Peer peer, CertificateNames names) {
        String address = Objects.requireNonNull(peer.address());
        return names.cover(peer.host())
                || (!checks.fips()
                        && (names.cover(address) || (isAddress(peer.host()) && byReverseName(checks, peer, names))));
    }

    private static boolean takesAsCaller(NameChecks checks, Peer peer, CertificateNames names) {
        return !checks.ofCallers()
                || names.cover(Objects.requireNonNull(peer.address()))
                || (!checks.fips() && byReverseName(checks, peer, names));
    }

    private static boolean byReverseName(NameChecks checks, Peer peer, CertificateNames names) {
        return checks.reverseLookup() && names.cover(Objects.requireNonNull(peer.reverseName()));
    }

    private static boolean namesAnAddress(CertificateNames names) {
        return names.hosts().stream().anyMatch(host -> isAddress(host) && !new Endpoint(host, 0).loopback());
    }

    private static boolean isAddress(String host) {
        return NetUtil.createByteArrayFromIpAddressString(host) != null;
    }

    private static String remedy(NameChecks checks, Peer peer, CertificateNames names) {
        NameChecks lenient = new NameChecks(false, checks.ofCallers(), checks.reverseLookup());
        if (!takesWhenDialled(lenient, peer, names)) {
            return ", which is for " + names + ". Issue one for " + peer.host();
        }
        if (takesAsCaller(lenient, peer, names)) {
            return " in its FIPS mode, which is the default. " + LEAVE_FIPS;
        }
        return ", which is for " + names + " and not for " + peer.address() + ". Add that address to it. Or give the"
                + " address a reverse record for " + peer.host() + ", with fips-mode=false and"
                + " ssl.quorum.allowReverseDnsLookup=true";
    }
}
