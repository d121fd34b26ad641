package io.quorate.cli.cluster;

import io.quorate.agent.api.probe.Probe;
import io.quorate.agent.api.probe.ProbeLink;
import io.quorate.agent.api.probe.ProbeLink.Outcome;
import io.quorate.agent.api.probe.ProbeLink.Port;
import io.quorate.agent.api.probe.ProbeReport;
import io.quorate.agent.api.probe.ProbeTarget;
import io.quorate.cli.output.Text;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Probes from every agent to every other member, or from this host if no node has an agent.
 *
 * @param listening the address to which each agent says that its peer ports are bound; empty for all addresses
 */
public record Matrix(List<ProbeLink> links, List<String> unseen, Map<Long, String> listening) {
    public static final Matrix NONE = new Matrix(List.of(), List.of(), Map.of());

    /** An agent bounds its own round; this is for one that is overloaded, or has other rounds to finish first. */
    private static final Duration OVERHEAD = Duration.ofSeconds(15);

    public static Matrix measure(Cluster cluster, ClusterView view, ProbeReport.Order order)
            throws InterruptedException {
        List<String> unseen = new ArrayList<>();
        if (view.standalone() || view.nodes().isEmpty()) {
            return NONE;
        }
        Duration patience = OVERHEAD.plusMillis(order.timeoutMillis());
        String path = ProbeReport.PATH + order.query();
        Map<Long, Asked<ProbeReport>> rows = new TreeMap<>();
        for (NodeReport node : view.nodes()) {
            if (node.hasAgent()) {
                rows.put(
                        node.id(),
                        new Asked<>(
                                "probes from node " + node.id(),
                                patience,
                                () -> Objects.requireNonNull(cluster.agent(node))
                                        .get(path, ProbeReport.class, patience)));
            }
        }
        List<ProbeLink> links = new ArrayList<>();
        Map<Long, String> listening = new HashMap<>();
        for (Map.Entry<Long, Asked<ProbeReport>> row : rows.entrySet()) {
            ProbeReport report = row.getValue().await(unseen);
            if (report != null) {
                links.addAll(report.links());
                listening.put(row.getKey(), report.listening());
            }
        }
        if (listening.isEmpty()) {
            Probe probe = new Probe(null, protocol -> Probe.PLAIN, cluster.words(), order);
            List<ProbeLink> own = new Asked<>(
                            "probes from this host",
                            patience,
                            () -> probe.run(
                                    targets(view), view.membership().members().lastKey()))
                    .await(unseen);
            links.addAll(own == null ? List.of() : pastTls(own, view, order, unseen));
        }
        List<Long> agentless = view.nodes().stream()
                .filter(node -> node.reachable() && !node.hasAgent())
                .map(NodeReport::id)
                .toList();
        if (!agentless.isEmpty()) {
            unseen.add(
                    "what " + Text.nodes(agentless) + " can reach: without an agent, run `quorate probe` on each host");
        }
        return new Matrix(
                links.stream().map(link -> withBinding(link, listening)).toList(), unseen, listening);
    }

    /** This host has no member's certificate, so at a peer port with TLS the start of a handshake is all it can see. */
    private static List<ProbeLink> pastTls(
            List<ProbeLink> links, ClusterView view, ProbeReport.Order order, List<String> unseen) {
        // Beside peers that talk plaintext, TLS may be the very thing that keeps a node out.
        boolean plaintext = links.stream().anyMatch(link -> link.vote() != null);
        List<ProbeLink> judged = new ArrayList<>();
        Set<Long> secured = new TreeSet<>();
        for (ProbeLink link : links) {
            boolean rebuffed = link.port() != Port.CLIENT
                    && link.vote() == null
                    && (link.result() == Outcome.WRONG_PEER || link.result() == Outcome.TLS_FAILED)
                    && (!plaintext || view.node(link.to()).serving());
            long startNanos = System.nanoTime();
            if (rebuffed
                    && TlsGlimpse.at(Endpoint.parse(link.address()), Duration.ofMillis(2 * order.timeoutMillis()))
                            .speaksTls()) {
                double millis = (double)
                        Duration.ofNanos(System.nanoTime() - startNanos).toMillis();
                judged.add(new ProbeLink(
                        null,
                        link.to(),
                        link.port(),
                        Outcome.OK,
                        millis,
                        0,
                        0,
                        link.address(),
                        false,
                        "it speaks TLS",
                        null));
                secured.add(link.to());
            } else {
                judged.add(link);
            }
        }
        if (!secured.isEmpty()) {
            unseen.add("who answers at the peer ports of " + Text.nodes(secured)
                    + ", and how it votes: they speak TLS, and this host has no member's certificate");
        }
        return judged;
    }

    private static ProbeLink withBinding(ProbeLink link, Map<Long, String> listening) {
        String bound = listening.getOrDefault(link.to(), "");
        return (link.result() == Outcome.REFUSED || link.result() == Outcome.WRONG_PEER)
                        && link.port() != Port.CLIENT
                        && !bound.isEmpty()
                ? link.explained(link.expected(), link.detail() + "; node " + link.to() + " listens on " + bound)
                : link;
    }

    private static List<ProbeTarget> targets(ClusterView view) {
        List<ProbeTarget> targets = new ArrayList<>();
        for (Member member : view.membership().members().values()) {
            NodeReport node = view.node(member.id());
            String host = view.host(member.id());
            Member reachable = new Member(
                    member.id(), at(host, member.quorum()), at(host, member.election()), member.observer(), null);
            targets.add(new ProbeTarget(reachable, node.clientAddress(), node.view() != null));
        }
        return targets;
    }

    /** A node often lists itself as 0.0.0.0. */
    private static List<Endpoint> at(String host, List<Endpoint> listed) {
        return listed.stream().map(each -> each.on(host)).toList();
    }
}
