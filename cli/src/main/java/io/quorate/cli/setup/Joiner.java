package io.quorate.cli.setup;

import io.quorate.cli.output.CliException;
import io.quorate.config.Keys;
import io.quorate.config.PropertiesFile;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One new node, with the members' settings and its own host, ports and directories. It does no I/O.
 *
 * @param line as an observer, which is how it starts
 */
record Joiner(Member line, Path configDir, SortedMap<String, String> settings) {
    private static final int MAX_PORT = 65_535;

    /**
     * Has the model's ports, or those that were chosen, counted up until all are free on its host.
     *
     * @param inPlace the folder that it runs from; null if it is to be installed
     * @param taken the ports of other nodes, to which this one's are added
     */
    static Joiner place(
            long id, String host, Inheritance inherited, Layout layout, @Nullable Path inPlace, Set<Endpoint> taken) {
        Inheritance.Donor model = inherited.model();
        Path configDir =
                inPlace != null ? inPlace : layout.given("--config-dir") ? layout.configDir : model.configDir();
        SortedMap<String, String> settings = inherited.on(host, configDir);
        if (inPlace != null) {
            settings.put("dataDir", inPlace.resolve("data").toString());
            settings.remove("dataLogDir");
        } else if (layout.given("--data-dir")) {
            settings.put("dataDir", layout.dataDir.toString());
        }
        if (layout.dataLogDir != null) {
            settings.put("dataLogDir", layout.dataLogDir.toString());
        }
        Map<String, Integer> ports = ports(model.line(), settings, layout);
        int shift = 0;
        while (collides(ports, shift, host, taken)) {
            shift++;
        }
        for (Map.Entry<String, Integer> port : ports.entrySet()) {
            port.setValue(port.getValue() + shift);
            if (port.getValue() < 1 || port.getValue() > MAX_PORT || !taken.add(new Endpoint(host, port.getValue()))) {
                throw CliException.usage("port " + port.getValue() + " on " + host + " is no port, or has two uses");
            }
        }
        List<Endpoint> quorum = List.of(new Endpoint(host, Objects.requireNonNull(ports.remove("quorum"))));
        List<Endpoint> election = List.of(new Endpoint(host, Objects.requireNonNull(ports.remove("election"))));
        ports.forEach((key, port) -> settings.put(key, port.toString()));
        Endpoint client = null;
        if (model.line().client() != null) {
            client = new Endpoint(
                    Objects.requireNonNullElse(settings.remove("clientPortAddress"), Endpoint.ANY_HOST),
                    Integer.parseInt(settings.remove("clientPort")));
        }
        return new Joiner(new Member(id, quorum, election, true, client), configDir, settings);
    }

    private static Map<String, Integer> ports(Member model, Map<String, String> settings, Layout layout) {
        Map<String, Integer> ports = new TreeMap<>();
        ports.put(
                "quorum",
                layout.given("--quorum-port")
                        ? layout.quorumPort
                        : model.quorum().get(0).port());
        ports.put(
                "election",
                layout.given("--election-port")
                        ? layout.electionPort
                        : model.election().get(0).port());
        for (String key : Inheritance.PORTS) {
            if (!settings.getOrDefault(key, "0").matches("0?")) {
                ports.put(key, Integer.decode(settings.get(key)));
            }
        }
        String agent = ports.containsKey("agent.port") ? "agent.port" : "admin.serverPort";
        if (layout.given("--agent-port") || !ports.containsKey(agent)) {
            ports.put(agent, layout.agentPort);
        }
        if (agent.equals("agent.port") && Objects.equals(ports.get(agent), ports.get("admin.serverPort"))) {
            ports.remove("admin.serverPort");
        }
        if (layout.given("--client-port")) {
            ports.put(ports.containsKey("clientPort") ? "clientPort" : "secureClientPort", layout.clientPort);
        }
        return ports;
    }

    private static boolean collides(Map<String, Integer> ports, int shift, String host, Set<Endpoint> taken) {
        return ports.values().stream().anyMatch(port -> taken.contains(new Endpoint(host, port + shift)));
    }

    boolean tlsOnly() {
        return line.client() == null && !settings.containsKey("clientPort");
    }

    Blueprint.Node node(List<Member> members) {
        List<String> lines = new ArrayList<>();
        lines.add("# These are the settings that the members were running with.");
        settings.forEach((key, value) -> {
            if (!Keys.isJvmOnly(key)) {
                lines.add(PropertiesFile.line(key, value));
            }
        });
        lines.add("");
        List<Member> listed = new ArrayList<>(members);
        listed.add(line);
        lines.addAll(Membership.of(listed, 0).lines());
        String key = tlsOnly() ? "secureClientPort" : "clientPort";
        int port = line.client() != null ? line.client().port() : Integer.parseInt(settings.getOrDefault(key, "0"));
        Path data = Path.of(Objects.requireNonNull(settings.get("dataDir")));
        return new Blueprint.Node(
                line.id(),
                true,
                new Endpoint(line.host(), port),
                configDir,
                data,
                Path.of(settings.getOrDefault("dataLogDir", data.toString())),
                String.join("\n", lines) + "\n");
    }

    /** The script that gives the JVM what zoo.cfg cannot; null if there is nothing of the kind. */
    @Nullable
    String javaEnv() {
        List<String> options = new ArrayList<>();
        settings.forEach((key, value) -> {
            if (key.equals(Keys.JVM_OPTIONS)) {
                options.add(value);
            } else if (Keys.isJvmOnly(key)) {
                if (!value.matches("\\S*")) {
                    throw CliException.refused(
                            "the members' " + key + " has a space, which java.env cannot hold. Nothing was changed.");
                }
                options.add("-D" + key + "=" + value);
            }
        });
        return options.isEmpty()
                ? null
                : "SERVER_JVMFLAGS='" + String.join(" ", options).replace("'", "'\\''") + "'\n";
    }

    /** The files that its settings name, and without which it does not start. */
    Set<Path> namedFiles() {
        Set<Path> files = new TreeSet<>();
        settings.forEach((key, value) -> {
            if (!value.isEmpty()
                    && key.matches(".*Store\\.(location|passwordPath)|(agent|quorate)\\..*File|java\\.security\\..*")) {
                files.add(Path.of(value));
            }
        });
        return files;
    }
}
