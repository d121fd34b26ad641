package io.quorate.cli.cert;

import io.quorate.agent.api.SecretsView;
import io.quorate.agent.api.SecretsView.Client;
import io.quorate.agent.api.SecretsView.Port;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The order of a change of authority, as a pure function of what the nodes were seen to go by. At no step does anyone
 * present a certificate that another does not trust.
 *
 * @param old the name of the authority that leaves
 * @param issued the subjects of the clients that it has signed for
 * @param ignored the clients that the operator is content to lock out, by subject or common name
 */
record Succession(String old, String successor, List<String> issued, Set<String> ignored) {
    /** Stands for the clients of a port that takes them without a certificate. */
    static final String ANONYMOUS = "anonymous";

    /** Stands for those who call the agents with other tokens than the operator's. */
    static final String TOKEN_HOLDERS = "token-holders";

    enum Step {
        /** Some node was not seen, or would come back from a restart with other files than it has loaded. */
        AWAIT_NODES,
        TRUST_BOTH,
        /** The successor starts to sign. */
        PROMOTE,
        AWAIT_CLIENTS,
        PRESENT_NEW,
        DROP_OLD,
        FINISH
    }

    Step next(List<NodeSecrets> nodes, boolean promoted) {
        if (nodes.isEmpty() || nodes.stream().anyMatch(Succession::inDoubt)) {
            return Step.AWAIT_NODES;
        }
        if (any(nodes, Step.TRUST_BOTH)) {
            return Step.TRUST_BOTH;
        }
        if (!promoted) {
            return Step.PROMOTE;
        }
        boolean presentsOld = any(nodes, Step.PRESENT_NEW);
        if (!presentsOld && !any(nodes, Step.DROP_OLD)) {
            return Step.FINISH;
        }
        return !lagging(nodes).isEmpty() ? Step.AWAIT_CLIENTS : presentsOld ? Step.PRESENT_NEW : Step.DROP_OLD;
    }

    static boolean inDoubt(NodeSecrets node) {
        return node.secrets() == null || node.has(port -> port.problem() != null);
    }

    /** The ports that have yet to take a step. */
    Predicate<Port> due(Step step) {
        return port -> switch (step) {
            case TRUST_BOTH -> port.trusts().contains(old) && !port.trusts().contains(successor);
            case PRESENT_NEW -> port.presents().issuer().equals(old);
            case DROP_OLD -> port.trusts().contains(old);
            case AWAIT_NODES, PROMOTE, AWAIT_CLIENTS, FINISH -> false;
        };
    }

    private boolean any(List<NodeSecrets> nodes, Step step) {
        return nodes.stream().anyMatch(node -> node.has(due(step)));
    }

    /** The clients that the next step could lock out, each with the reason. */
    Map<String, String> lagging(List<NodeSecrets> nodes) {
        Map<String, String> reasons = onClientPorts(nodes);
        Predicate<Port> oldAgent = due(Step.PRESENT_NEW).and(port -> port.name().equals(SecretsView.AGENT));
        if (nodes.stream().anyMatch(node -> node.has(oldAgent) && node.tokens().size() > 1)) {
            reasons.put(TOKEN_HOLDERS, "stands for the agents' other callers, which need only the new ca.pem");
        }
        // Nodes call each other's client ports.
        reasons.keySet()
                .removeIf(subject -> subject.matches("CN=node-[0-9]+")
                        || ignored.contains(subject)
                        || ignored.contains(subject.replaceFirst("^CN=", "")));
        return reasons;
    }

    /**
     * Whom a client trusts cannot be seen, so the sign that it has moved is a certificate from the successor, which is
     * issued together with both authorities.
     */
    private Map<String, String> onClientPorts(List<NodeSecrets> nodes) {
        Predicate<Port> affected = due(Step.PRESENT_NEW)
                .or(due(Step.DROP_OLD))
                .and(port -> port.name().equals(SecretsView.CLIENT));
        Map<String, String> reasons = new TreeMap<>();
        if (nodes.stream().noneMatch(node -> node.has(affected))) {
            return reasons;
        }
        boolean presentsOld = nodes.stream().anyMatch(node -> node.has(affected.and(due(Step.PRESENT_NEW))));
        List<Client> seen =
                nodes.stream().flatMap(node -> node.clients().stream()).toList();
        // Once the nodes present the successor's certificates, only a client that shows the old one's has more to lose.
        List<Client> behind = seen.stream()
                .filter(client -> presentsOld
                        ? !client.issuer().equals(successor)
                        : client.issuer().equals(old))
                .toList();
        issued.forEach(subject -> reasons.put(subject, "has not connected with a new certificate"));
        behind.forEach(client -> reasons.put(client.subject(), "has not connected with a new certificate"));
        seen.stream()
                .filter(client -> client.issuer().equals(successor))
                .forEach(client -> reasons.remove(client.subject()));
        behind.stream()
                .filter(client -> client.connections() > 0)
                .forEach(client -> reasons.put(client.subject(), "is connected with its old certificate"));
        if (presentsOld && nodes.stream().anyMatch(node -> node.has(affected.and(port -> !port.needsCertificate())))) {
            reasons.put(ANONYMOUS, "stands for clients with no certificate, which need only the new ca.pem");
        }
        return reasons;
    }
}
