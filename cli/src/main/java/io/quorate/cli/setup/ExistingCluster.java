package io.quorate.cli.setup;

import io.quorate.cli.output.CliException;
import io.quorate.config.ConfigLoader;
import io.quorate.config.NodeConfig;
import io.quorate.config.PropertiesFile;
import io.quorate.config.Settings;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The files of a cluster that has a zoo.cfg. Only the agent's keys are added, so Apache nodes can stay in it. */
record ExistingCluster(List<Node> nodes) implements Blueprint {
    /** A standalone server's file does not say where it is, so that is in {@code hosts}. */
    static ExistingCluster of(Path zooCfg, List<String> hosts, Path configDir) {
        NodeConfig config = ConfigLoader.load(Settings.read(zooCfg, Map.of()), myId -> null);
        if (hosts.size() != (config.standalone() ? 1 : 0)) {
            throw CliException.usage(
                    config.standalone()
                            ? zooCfg + " is a standalone server's: name its host too"
                            : zooCfg + " lists the hosts already: name none");
        }
        List<Node> nodes = new ArrayList<>();
        if (config.standalone()) {
            nodes.add(node(config, 1, hosts.get(0), null, configDir));
        }
        for (Member member : config.members().active().members().values()) {
            if (member.quorum().get(0).wildcard()) {
                throw config.settings().error("server." + member.id(), "put the node's real host here, for its peers");
            }
            nodes.add(node(config, member.id(), member.host(), member, configDir));
        }
        return new ExistingCluster(List.copyOf(nodes));
    }

    private static Node node(NodeConfig config, long id, String host, @Nullable Member member, Path configDir) {
        Endpoint listed = member == null ? null : member.client();
        Endpoint client = listed != null ? listed : config.client() != null ? config.client() : config.secureClient();
        boolean observer = member != null && member.observer();
        List<String> lines = new ArrayList<>();
        for (PropertiesFile.Line line : PropertiesFile.read(config.file()).lines()) {
            // These describe the one node that the file came from.
            boolean own = member != null
                    && ("peerType".equals(line.key())
                            || "clientPortAddress".equals(line.key())
                            || (listed != null && "clientPort".equals(line.key())));
            if (!own) {
                lines.add(line.text());
            }
        }
        if (member != null && listed == null && config.settings().get("clientPortAddress") != null) {
            String address = bound(config, host);
            lines.add(PropertiesFile.line("clientPortAddress", address));
        }
        lines.add("");
        agentLines(configDir).forEach((key, line) -> {
            if (config.settings().get(key) == null) {
                lines.add(line);
            }
        });
        return new Node(
                id,
                observer,
                new Endpoint(host, client == null ? 2181 : client.port()),
                configDir,
                config.dataDir(),
                config.dataLogDir(),
                String.join("\n", lines) + "\n");
    }

    /** A client address that is one member's host stands for each node's own; any other is kept. */
    private static String bound(NodeConfig config, String host) {
        String address = config.settings().get("clientPortAddress", host);
        boolean aMembers = config.members().active().members().values().stream()
                .anyMatch(member -> member.host().equals(address));
        return aMembers ? host : address;
    }

    /** By key, the lines that let the CLI give orders to a node from another host. */
    static Map<String, String> agentLines(Path configDir) {
        Map<String, String> lines = new LinkedHashMap<>();
        lines.put("agent.tokenFile", TOKEN);
        lines.put("agent.tls.certFile", NODE_PEM);
        lines.put("agent.tls.keyFile", NODE_PEM);
        lines.replaceAll(
                (key, file) -> PropertiesFile.line(key, configDir.resolve(file).toString()));
        return lines;
    }

    @Override
    public boolean keysSessions() {
        return false;
    }
}
