package io.quorate.cli.cert;

import io.quorate.agent.api.NodeView;
import io.quorate.agent.api.SecretsView;
import io.quorate.agent.api.SecretsView.Port;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.cluster.Background;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.cluster.TlsGlimpse;
import io.quorate.cli.output.CliException;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what every node presents and trusts: from its agent, or else from handshakes with its ports. */
final class SecretsSurvey {
    private final Cluster cluster;
    private final ClusterView view;
    private final Map<Long, NodeSecrets> found = new TreeMap<>();
    private @Nullable CliException firstRefusal;

    private SecretsSurvey(Cluster cluster, ClusterView view) {
        this.cluster = cluster;
        this.view = view;
    }

    /** Fails as the first agent did if none would answer, as for want of the token. */
    static SecretsSurvey of(Cluster cluster) throws InterruptedException {
        SecretsSurvey survey = new SecretsSurvey(cluster, cluster.observeMembers());
        survey.askAgents();
        Set<String> secured = new TreeSet<>();
        survey.found.values().forEach(node -> node.ports().forEach(port -> secured.add(port.name())));
        if (survey.firstRefusal != null && survey.nodes().stream().allMatch(node -> node.secrets() == null)) {
            throw survey.firstRefusal;
        }
        for (NodeReport node : survey.view.nodes()) {
            survey.found.computeIfAbsent(node.id(), id -> survey.glimpse(node, secured));
            survey.addLearners(node);
        }
        return survey;
    }

    List<NodeSecrets> nodes() {
        return List.copyOf(found.values());
    }

    /** Of a node that has no {@link NodeSecrets#remark}. */
    AgentClient agent(long id) throws IOException {
        return Objects.requireNonNull(cluster.agent(view.node(id)));
    }

    private void askAgents() throws InterruptedException {
        Map<Long, Future<Optional<SecretsView>>> asked = new TreeMap<>();
        for (NodeReport node : view.nodes()) {
            if (!node.reachable()) {
                found.put(node.id(), unseen(node.id(), "it does not answer: " + node.problem()));
            } else if (node.hasAgent()) {
                asked.put(
                        node.id(),
                        Background.start(() ->
                                Optional.ofNullable(agent(node.id()).getIfKnown(SecretsView.PATH, SecretsView.class))));
            }
        }
        for (var question : asked.entrySet()) {
            long id = question.getKey();
            try {
                Background.await(question.getValue(), AgentClient.TIMEOUT.multipliedBy(2))
                        .ifPresent(secrets -> found.put(id, new NodeSecrets(id, secrets, null)));
            } catch (CliException e) {
                firstRefusal = firstRefusal == null ? e : firstRefusal;
                found.put(id, unseen(id, e.getMessage()));
            } catch (IOException e) {
                found.put(id, unseen(id, String.valueOf(e.getMessage())));
            }
        }
    }

    /** A learner that is no member has certificates too, and would be cut off unnoticed. */
    private void addLearners(NodeReport node) {
        for (NodeView.Learner learner :
                node.view() == null ? List.<NodeView.Learner>of() : node.view().learners()) {
            if (view.find(learner.id()) == null) {
                found.put(
                        learner.id(),
                        new NodeSecrets(
                                learner.id(), null, "it follows the cluster and is no member: add it or stop it"));
            }
        }
    }

    /** Only ports that its peers secure are tried, because Apache misreads a handshake on a plaintext one. */
    private NodeSecrets glimpse(NodeReport node, Set<String> secured) {
        String kind = node.view() == null
                ? "it runs Apache ZooKeeper"
                : node.hasAgent() ? "it runs an earlier release of Quorate" : "it has no agent";
        if (secured.isEmpty()) {
            return unseen(node.id(), kind + ", and no agent told which ports have TLS");
        }
        List<Port> ports = new ArrayList<>();
        for (String name : secured) {
            NodeView.Peer self = node.self();
            if (name.equals(SecretsView.AGENT) && (self == null || self.agent() == null || !self.agentTls())) {
                continue;
            }
            Endpoint address = address(node, name);
            TlsGlimpse seen = address == null ? null : TlsGlimpse.at(address, AgentClient.TIMEOUT);
            if (seen == null
                    || seen.chain().isEmpty()
                    || (seen.wantsCertificate() && seen.authorities().isEmpty())) {
                return unseen(node.id(), kind + ", and a handshake with its " + name + " port told too little");
            }
            ports.add(new Port(
                    name,
                    SecretsView.Certificate.of(seen.chain().get(0)),
                    seen.authorities(),
                    seen.wantsCertificate(),
                    false,
                    null));
        }
        return new NodeSecrets(node.id(), new SecretsView(ports, List.of(), List.of(), null), kind);
    }

    private @Nullable Endpoint address(NodeReport node, String port) {
        if (port.equals(SecretsView.QUORUM)) {
            Member member = view.membership().member(node.id());
            return member == null ? null : member.election().get(0);
        }
        if (port.equals(SecretsView.CLIENT) && cluster.target().tls()) {
            return node.clientAddress();
        }
        return Stream.ofNullable(node.self())
                .flatMap(self -> Stream.ofNullable(port.equals(SecretsView.AGENT) ? self.agent() : self.secureClient()))
                .map(listening -> Endpoint.parse(listening).on(view.host(node.id())))
                .findFirst()
                .orElse(null);
    }

    private NodeSecrets unseen(long id, String reason) {
        return new NodeSecrets(id, null, reason);
    }
}
