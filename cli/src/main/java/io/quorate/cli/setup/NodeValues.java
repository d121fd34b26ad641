package io.quorate.cli.setup;

import io.quorate.agent.api.ConfigValues;
import io.quorate.agent.api.ConfigValues.Edit;
import io.quorate.agent.api.ConfigValues.Entry;
import io.quorate.cli.cluster.AdminServer;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import io.quorate.config.Keys;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Membership;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * As much of a running node's configuration as it reveals.
 *
 * @param refusal why it would not start from its files
 * @param unseen what it does not reveal, in words; null if nothing
 */
record NodeValues(
        long id,
        Sight sight,
        SortedMap<String, Entry> values,
        List<Edit> edits,
        @Nullable String refusal,
        @Nullable String fingerprintKey,
        @Nullable String unseen) {

    /** How much a node tells. */
    enum Sight {
        ALL,
        /** An agent of release 0.1.0: the keys that are set. */
        GIVEN,
        /** Apache's {@code conf}, and its system properties. */
        PROPERTIES,
        /** Apache's {@code conf} alone. */
        CONF,
        NOTHING
    }

    /** A node that cannot be asked has no values. Only a fault of the caller's, such as a wrong token, is thrown. */
    static List<NodeValues> of(Cluster cluster, List<NodeReport> nodes) throws InterruptedException {
        List<NodeValues> all = new ArrayList<>();
        for (NodeReport node : nodes) {
            try {
                all.add(node.reachable() ? of(cluster, node) : nothing(node, node.problem()));
            } catch (IOException | CliException e) {
                if (e instanceof CliException mistake && mistake.exitCode() == ExitCode.USAGE) {
                    throw mistake;
                }
                all.add(nothing(node, e.getMessage()));
            }
        }
        return all;
    }

    static NodeValues of(Cluster cluster, NodeReport node) throws IOException, InterruptedException {
        AgentClient agent = cluster.agent(node);
        ConfigValues told = agent == null ? null : agent.getIfKnown(ConfigValues.PATH, ConfigValues.class);
        if (told != null) {
            SortedMap<String, Entry> values = new TreeMap<>();
            told.values().forEach(entry -> values.put(entry.key(), entry));
            return new NodeValues(
                    node.id(), Sight.ALL, values, told.edits(), told.refusal(), told.fingerprintKey(), null);
        }
        Map<String, String> settings = cluster.node(node).settings();
        if (agent != null) {
            return partly(
                    node, Sight.GIVEN, settings, "its defaults, its secrets and its files, as its release is older");
        }
        if (settings.isEmpty()) {
            return nothing(
                    node,
                    "it has no agent, and answers conf only while it serves and has it in 4lw.commands.whitelist");
        }
        Endpoint address = Objects.requireNonNull(node.address());
        return AdminServer.of(cluster.target(), node.id(), address.host()) == null
                ? partly(
                        node,
                        Sight.CONF,
                        fromConf(settings),
                        "its files, and all but the few keys in conf, as it has no agent. With --admin-port, Apache tells more")
                : partly(
                        node,
                        Sight.PROPERTIES,
                        fromConf(settings),
                        "its files, its secrets, and keys such as sslQuorum that are neither in conf nor system properties, as it has no agent");
    }

    /** Leaves out the figures that {@code conf} has among the settings, and spells the rest as zoo.cfg does. */
    private static Map<String, String> fromConf(Map<String, String> conf) {
        Map<String, String> settings = new TreeMap<>(conf);
        settings.keySet().removeIf(key -> Keys.isMasked(key, conf.getOrDefault(key, "")) || key.equals("peerType"));
        settings.replaceAll((key, value) -> key.startsWith("data")
                ? value.replaceFirst("/version-2$", "")
                : key.endsWith("lientPort") && value.equals("-1") ? "0" : value);
        return settings;
    }

    private static NodeValues partly(NodeReport node, Sight sight, Map<String, String> settings, String unseen) {
        SortedMap<String, Entry> values = new TreeMap<>();
        settings.forEach((key, value) -> {
            if (!Membership.isMembershipKey(key) && !(sight != Sight.GIVEN && Keys.isQuorates(key))) {
                values.put(key, new Entry(key, value, "unknown", null, null, null));
            }
        });
        Membership members = node.membership();
        for (String line : members == null ? List.<String>of() : members.lines()) {
            String[] pair = line.split("=", 2);
            values.put(pair[0], new Entry(pair[0], pair[1], "members", null, null, null));
        }
        return new NodeValues(node.id(), sight, values, List.of(), null, null, unseen);
    }

    private static NodeValues nothing(NodeReport node, @Nullable String why) {
        return new NodeValues(node.id(), Sight.NOTHING, new TreeMap<>(), List.of(), null, null, "anything: " + why);
    }

    /** Whether the node would tell the key if it were set. */
    boolean wouldTell(String key) {
        if (Membership.isMembershipKey(key)) {
            return values.keySet().stream().anyMatch(Membership::isMembershipKey);
        }
        return switch (sight) {
            case ALL -> true;
            case GIVEN -> !key.startsWith("jvm.");
            case PROPERTIES -> Keys.isApacheProperty(key) && !Keys.isMasked(key);
            case CONF, NOTHING -> false;
        };
    }

    /** One line for each node that keeps something back. */
    static List<String> unseen(List<NodeValues> nodes) {
        return nodes.stream()
                .filter(node -> node.unseen != null)
                .map(node -> "node " + node.id + ": " + node.unseen)
                .toList();
    }
}
