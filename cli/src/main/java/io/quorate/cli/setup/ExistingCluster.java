package io.quorate.cli.setup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.quorate.cli.cert.AuthorityFolder;
import io.quorate.cli.context.Setting;
import io.quorate.cli.context.Target;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import io.quorate.config.ConfigLoader;
import io.quorate.config.NodeConfig;
import io.quorate.config.NodeEnvironment;
import io.quorate.config.PropertiesFile;
import io.quorate.config.Settings;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The files of a cluster that has a zoo.cfg. Only the agent's keys are added, so Apache nodes can stay in it. */
final class ExistingCluster implements Blueprint {
    private static final List<String> LISTENING_ADDRESSES =
            List.of("clientPortAddress", "secureClientPortAddress", "admin.serverAddress", "metricsProvider.httpHost");

    private final NodeConfig config;
    private final Settings settings;
    private final Path configDir;
    private final Target given;
    private final List<Node> nodes = new ArrayList<>();
    private final Map<String, String> files = new TreeMap<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    /** By key, the lines that every node gets, in place of any that the file has. */
    private final Map<String, String> added = new LinkedHashMap<>();

    private ExistingCluster(NodeConfig config, Path configDir, Target given) {
        this.config = config;
        this.settings = config.settings();
        this.configDir = configDir;
        this.given = given;
    }

    /**
     * A standalone server's file does not say where it is, so that is in {@code hosts}.
     *
     * @param agentPort null unless the operator has chosen one
     * @param given the operator's means of reaching the cluster
     */
    static ExistingCluster of(
            Path zooCfg, List<String> hosts, Path configDir, @Nullable Integer agentPort, Target given)
            throws IOException {
        NodeConfig config =
                ConfigLoader.load(NodeEnvironment.read(zooCfg, Map.of()).settings(), myId -> null);
        if (hosts.size() != (config.standalone() ? 1 : 0)) {
            throw CliException.usage(
                    config.standalone()
                            ? zooCfg + " is a standalone server's: name its host too"
                            : zooCfg + " lists the hosts already: name none");
        }
        ExistingCluster cluster = new ExistingCluster(config, configDir, given);
        if (given.tls() && config.secureClient() == null && !config.settings().flag("client.portUnification", false)) {
            throw CliException.usage(
                    "--tls does not fit: --from keeps the ports, and " + zooCfg + " has none with TLS");
        }
        cluster.refuseRelativePaths();
        cluster.takeCompanions();
        cluster.addAgent(agentPort);
        if (config.standalone()) {
            cluster.addNode(1, hosts.get(0), null);
        }
        for (Member member : config.members().active().members().values()) {
            if (member.quorum().get(0).wildcard()) {
                throw config.settings().error("server." + member.id(), "put the node's real host here, for its peers");
            }
            cluster.addNode(member.id(), member.host(), member);
        }
        cluster.noteWhatTheContextLacks();
        return cluster;
    }

    private void refuseRelativePaths() {
        settings.withPrefix("").forEach((key, value) -> {
            boolean path = key.matches("data(Log)?Dir|ssl\\..*Store\\.(location|passwordPath)|agent\\..*File");
            if (path && !value.isEmpty() && !value.startsWith("/")) {
                throw settings.error(key, "make this path absolute, since the new unit starts in another directory");
            }
        });
    }

    /** The node looks for these beside its new zoo.cfg, and the scripts may hold security settings. */
    private void takeCompanions() throws IOException {
        for (String name : NodeEnvironment.APACHE_FILES) {
            Path script = config.file().resolveSibling(name);
            if (Files.exists(script)) {
                files.put(name, Files.readString(script, ISO_8859_1));
                warnings.add("every node gets this " + name + ". If the hosts' own differ, put each in its folder");
            }
        }
        Path dynamic = settings.path("dynamicConfigFile");
        if (dynamic != null) {
            // The name ends in the version of the member list.
            String name = "zoo.cfg.dynamic."
                    + Long.toHexString(config.members().active().version());
            files.put(name, String.join("\n", config.members().active().lines()) + "\n");
            add("dynamicConfigFile", configDir.resolve(name));
        }
    }

    private void addAgent(@Nullable Integer chosenPort) {
        boolean off = config.agent().listen() == null;
        if (off || chosenPort != null) {
            int port = chosenPort != null ? chosenPort : settings.integer("admin.serverPort", 8080, 0, 65_535);
            if (port < 1 || port > 65_535 || listensOn(port)) {
                throw CliException.usage("the agent cannot have port " + port).advise("Choose one with --agent-port.");
            }
            add("agent.port", port);
            if (off) {
                warnings.add("admin.enableServer is false, so agent.port=" + port + " turns the agent on. Apache's"
                        + " AdminServer stays off. --agent-port chooses another port");
            }
        }
        Map<String, String> agent = agentLines(configDir);
        agent.keySet().removeIf(key -> settings.get(key) != null);
        // Those who call the AdminServer over TLS trust the certificate in these stores, and show their own.
        if (config.agent().tlsFromQuorumStores() && settings.get("ssl.quorum.keyStore.location") != null) {
            agent.keySet().removeIf(key -> key.startsWith("agent.tls."));
        } else if (config.agent().needsClientCertificate()) {
            add("admin.needClientAuth", false);
            warnings.add("admin.needClientAuth had no effect, and is now false. It needs admin.forceHttps and the"
                    + " ssl.quorum stores");
        }
        added.putAll(agent);
    }

    private boolean listensOn(int port) {
        List<@Nullable Endpoint> ports = new ArrayList<>();
        ports.add(config.client());
        ports.add(config.secureClient());
        ports.add(config.agent().metricsListen());
        for (Member member : config.members().active().members().values()) {
            ports.add(member.client());
            ports.addAll(member.quorum());
            ports.addAll(member.election());
        }
        return ports.stream().anyMatch(taken -> taken != null && taken.port() == port);
    }

    private void add(String key, Object value) {
        added.put(key, PropertiesFile.line(key, value.toString()));
    }

    private void addNode(long id, String host, @Nullable Member member) {
        Endpoint listed = member == null ? null : member.client();
        Endpoint plain = listed != null ? listed : config.client();
        Endpoint client = overTls() && config.secureClient() != null ? config.secureClient() : plain;
        if (client == null) {
            throw settings.error("clientPort", "nothing says on which port node " + id + " takes clients");
        }
        // An empty line stands for a key that is left out.
        Map<String, String> changed = new LinkedHashMap<>();
        if (member != null) {
            changed.put("peerType", member.observer() ? "peerType=observer" : "");
            // A wildcard in the server line would otherwise open the port wider than it was.
            boolean narrowed = listed != null
                    && listed.wildcard()
                    && config.client() != null
                    && !config.client().wildcard();
            if (listed != null) {
                changed.put("clientPort", narrowed ? "clientPort=" + listed.port() : "");
            }
            if (listed != null && !narrowed) {
                changed.put("clientPortAddress", "");
            }
            LISTENING_ADDRESSES.stream()
                    .filter(key -> !changed.containsKey(key) && isAMembersHost(key))
                    .forEach(key -> changed.put(key, PropertiesFile.line(key, host)));
        }
        changed.putAll(added);
        List<String> lines = new ArrayList<>();
        PropertiesFile.read(config.file()).lines().stream()
                .filter(line -> !changed.containsKey(line.key()))
                .forEach(line -> lines.add(line.text()));
        lines.add("");
        changed.values().stream().filter(line -> !line.isEmpty()).forEach(lines::add);
        nodes.add(new Node(
                id,
                member != null && member.observer(),
                new Endpoint(host, client.port()),
                configDir,
                config.dataDir(),
                config.dataLogDir(),
                String.join("\n", lines) + "\n"));
    }

    /** Such an address stands for each node's own. Any other is kept. */
    private boolean isAMembersHost(String key) {
        String address = settings.get(key, Endpoint.ANY_HOST);
        if (config.members().active().members().values().stream()
                .anyMatch(member -> member.host().equalsIgnoreCase(address))) {
            return true;
        }
        Endpoint bound = new Endpoint(address, 0);
        if (!bound.wildcard() && !bound.loopback()) {
            warnings.add(key + "=" + address + " is one host's address. Put each node's own in its zoo.cfg");
        }
        return false;
    }

    private void noteWhatTheContextLacks() {
        boolean theirAgentTls = !added.containsKey("agent.tls.certFile");
        List<Setting> needed = new ArrayList<>();
        if (!added.containsKey("agent.tokenFile")) {
            needed.add(Setting.TOKEN_FILE);
        }
        if (theirAgentTls || overTls()) {
            needed.add(Setting.CA_FILE);
        }
        if ((theirAgentTls && config.agent().needsClientCertificate())
                || (overTls() && settings.get("ssl.clientAuth", "need").equalsIgnoreCase("need"))) {
            needed.add(Setting.KEY_STORE);
        }
        needed.removeIf(setting -> given.file(setting) != null);
        if (!needed.isEmpty()) {
            warnings.add("the nodes keep their own credentials, so the context needs "
                    + Text.list(needed.stream().map(one -> "--" + one.key()).toList())
                    + " for them. Give that to init, or later to 'quorate context set'");
        }
        if (new Endpoint(settings.get("admin.serverAddress", Endpoint.ANY_HOST), 0).loopback()) {
            warnings.add("with this admin.serverAddress, an agent takes orders from its own host only");
        }
    }

    /** Whether the CLI is to use TLS on the client ports. */
    private boolean overTls() {
        return given.tls()
                || (config.client() == null
                        && config.members().active().members().values().stream()
                                .allMatch(member -> member.client() == null));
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
    public Map<Setting, String> context(Map<Setting, String> usual) throws IOException {
        Map<Setting, String> context = new EnumMap<>(Setting.class);
        context.putAll(usual);
        given.settings().forEach((setting, value) -> context.put(setting, setting.portable(value)));
        if (overTls()) {
            context.put(Setting.TLS, "true");
        }
        Path theirs = given.file(Setting.CA_FILE);
        if (theirs != null && added.containsKey("agent.tls.certFile")) {
            // The client ports and the agents have different authorities, and a context has one file for both.
            Path ours = Path.of(Objects.requireNonNull(usual.get(Setting.CA_FILE)));
            String both = Files.readString(ours, ISO_8859_1) + Files.readString(theirs, ISO_8859_1);
            context.put(
                    Setting.CA_FILE,
                    Files.writeString(ours.resolveSibling(AuthorityFolder.TRUSTED_WITH_OTHERS), both, ISO_8859_1)
                            .toString());
        }
        return context;
    }

    @Override
    public List<Node> nodes() {
        return List.copyOf(nodes);
    }

    @Override
    public Map<String, String> files() {
        return Map.copyOf(files);
    }

    @Override
    public List<String> warnings() {
        return List.copyOf(warnings);
    }
}
