package io.quorate.cli.setup;

import io.quorate.agent.api.ConfigValues.Entry;
import io.quorate.agent.api.ConfigView;
import io.quorate.agent.api.NodeView;
import io.quorate.agent.api.SecretsView;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.output.CliException;
import io.quorate.cli.setup.Inheritance.Donor;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the running cluster tells of itself, for a node that is to join it.
 *
 * @param lines the members, each at an address that others can dial
 * @param unchecked in words, what members did not tell
 */
record LiveMembers(Cluster cluster, ClusterView view, List<Member> lines, List<Donor> donors, List<String> unchecked) {

    static LiveMembers ask(Cluster cluster) throws IOException, InterruptedException {
        ClusterView view = cluster.observeMembers();
        refuseUnjoinable(view);
        LiveMembers live = new LiveMembers(cluster, view, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Member member : view.membership().members().values()) {
            String host = view.host(member.id());
            Member line = new Member(
                    member.id(),
                    member.quorum().stream().map(port -> port.on(host)).toList(),
                    member.election().stream().map(port -> port.on(host)).toList(),
                    member.observer(),
                    member.client());
            live.lines.add(line);
            live.read(line, view.node(member.id()));
        }
        if (live.donors.isEmpty()) {
            throw CliException.refused("no member has an agent, and Apache does not tell its security settings, so a"
                            + " new node could be laxer than its peers. Nothing was changed.")
                    .advise("Move one member to Quorate first: quorate migrate --help");
        }
        return live;
    }

    private static void refuseUnjoinable(ClusterView view) {
        if (view.standalone() || view.membership().hierarchy() != null) {
            throw CliException.usage(
                    view.standalone()
                            ? "a standalone server cannot take members"
                            : "the cluster has groups or weights, and a new node would be in none of them");
        }
        if (view.leader() == null || view.leaders().size() > 1 || view.pending() != null) {
            throw CliException.refused("the members are not certain, as the cluster has no single leader or is"
                            + " changing them. Nothing was changed.")
                    .advise("See: quorate status");
        }
    }

    private void read(Member line, NodeReport node) throws IOException, InterruptedException {
        ConfigView config = node.hasAgent() ? cluster.node(node).config() : null;
        if (config == null) {
            unchecked.add("the settings of node " + node.id() + " were not compared, as it "
                    + (node.reachable() ? "has no agent" : "does not answer"));
            return;
        }
        Path configDir = Path.of(config.file()).toAbsolutePath().resolveSibling("");
        donors.add(new Donor(line, configDir, NodeValues.of(cluster, node)));
    }

    /** Holds a new node's certificates against these ports of each donor. */
    void checkTrust(TrustCheck check, Set<String> ports) throws IOException, InterruptedException {
        for (Donor donor : donors) {
            SecretsView loaded = Objects.requireNonNull(cluster.agent(view.node(donor.id())))
                    .getIfKnown(SecretsView.PATH, SecretsView.class);
            if (loaded == null) {
                unchecked.add("the authorities and secrets of node " + donor.id()
                        + " were not compared, as its release is older");
            } else {
                loaded.ports().stream()
                        .filter(port -> ports.contains(port.name()))
                        .forEach(port -> check.against(donor.id(), port));
            }
        }
    }

    /** The ids of the members, and of the nodes that learn from them without being members. */
    Set<Long> ids() {
        Set<Long> ids = new HashSet<>(view.membership().members().keySet());
        views().flatMap(own -> own.learners().stream()).forEach(learner -> ids.add(learner.id()));
        return ids;
    }

    /** Every port that a member is known to hold, by the host of its server line. */
    Set<Endpoint> ports() {
        Set<Endpoint> ports = new HashSet<>();
        for (Member line : lines) {
            ports.addAll(line.quorum());
            ports.addAll(line.election());
        }
        views().flatMap(own -> own.members().stream())
                .forEach(peer -> Stream.of(peer.client(), peer.secureClient(), peer.agent())
                        .filter(Objects::nonNull)
                        .forEach(port -> ports.add(
                                new Endpoint(peer.host(), Endpoint.parse(port).port()))));
        return ports;
    }

    /** What each donor that has one gives as the fingerprint of this key's secret. */
    List<String> fingerprints(String key) {
        return donors.stream()
                .map(donor -> donor.values().values().get(key))
                .filter(Objects::nonNull)
                .map(Entry::fingerprint)
                .filter(Objects::nonNull)
                .toList();
    }

    private Stream<NodeView> views() {
        return view.nodes().stream().map(NodeReport::view).filter(Objects::nonNull);
    }
}
