package io.quorate.cli.setup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.quorate.cli.cert.Authority;
import io.quorate.cli.cert.AuthorityFolder;
import io.quorate.cli.context.PrivateFiles;
import io.quorate.cli.output.CliException;
import io.quorate.config.MyId;
import io.quorate.config.PropertiesFile;
import io.quorate.membership.Endpoint;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The folder that {@code init} fills: the cluster's secrets, and a folder for each node. Nothing in it is ever
 * overwritten, and a node's folder appears whole or not at all.
 */
final class NodeFolders {
    static final String CA_SECRET = AuthorityFolder.KEY;

    private static final String NODE_PREFIX = "node-";
    private static final Pattern HEADING = Pattern.compile("(?m)^# Node [0-9]+ at (\\S+:[0-9]+)$");
    private static final Pattern UNIT = Pattern.compile("(?ms)^User=(\\S+).*^ExecStart=\"([^\"]+)\"");

    /** How the nodes are run on their hosts. */
    record Service(String user, Path launcher) {
        /** These go into a shell script and a systemd unit, which have different ways of quoting. */
        void check(Blueprint.Node node) {
            if (!user.matches("[A-Za-z_][A-Za-z0-9_-]{0,31}")) {
                throw CliException.usage("--user: '" + user + "' is not a user name");
            }
            for (Path path : List.of(launcher, node.configDir(), node.dataDir(), node.dataLogDir())) {
                if (!path.toString().matches("/[A-Za-z0-9 ._+/-]+")) {
                    throw CliException.usage(
                            "'" + path + "' must be an absolute path of letters, digits, spaces and . _ + -");
                }
            }
        }
    }

    private final Path out;

    NodeFolders(Path out) {
        this.out = out;
    }

    static Path folder(Path out, long id) {
        return out.resolve(NODE_PREFIX + id);
    }

    /** The ids of the nodes that an earlier run wrote. A folder that holds anything else is refused. */
    Set<Long> existing() throws IOException {
        if (!names().isEmpty() && !names().contains(CA_SECRET)) {
            throw CliException.refused(out + " is not empty, and init did not write it. Nothing was changed.")
                    .advise("Choose another folder with --out.");
        }
        return written();
    }

    /** The ids of the nodes that have a folder here. */
    SortedSet<Long> written() throws IOException {
        return names().stream()
                .filter(name -> name.matches(NODE_PREFIX + "[0-9]{1,18}"))
                .map(name -> Long.valueOf(name.substring(NODE_PREFIX.length())))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private List<String> names() throws IOException {
        if (!Files.exists(out)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(out)) {
            return entries.map(entry -> entry.getFileName().toString()).toList();
        }
    }

    private List<Path> each(String name) throws IOException {
        return written().stream()
                .map(id -> folder(out, id).resolve(name))
                .filter(Files::isReadable)
                .toList();
    }

    List<Path> zooCfgs() throws IOException {
        return each("zoo.cfg");
    }

    /** Of the nodes that have a folder here, members or not. */
    List<Endpoint> clientPorts() throws IOException {
        List<Endpoint> ports = new ArrayList<>();
        for (Path zooCfg : zooCfgs()) {
            Matcher heading = HEADING.matcher(Files.readString(zooCfg, ISO_8859_1));
            if (heading.find()) {
                ports.add(Endpoint.parse(heading.group(1)));
            }
        }
        return ports;
    }

    /** How the newest node that has a unit here is run. */
    @Nullable
    Service service() throws IOException {
        List<Path> units = each("quorate.service");
        Matcher unit = UNIT.matcher(units.isEmpty() ? "" : Files.readString(units.get(units.size() - 1), ISO_8859_1));
        return unit.find() ? new Service(unit.group(1), Path.of(unit.group(2))) : null;
    }

    /** A node's folder is never written again, so options that would change it cannot be honoured. */
    void checkSameSettings(Blueprint.Node kept) {
        Path zooCfg = folder(out, kept.id()).resolve("zoo.cfg");
        Set<String> written = PropertiesFile.read(zooCfg).lines().stream()
                .map(PropertiesFile.Line::text)
                .collect(Collectors.toSet());
        kept.zooCfg()
                .lines()
                .filter(line ->
                        line.matches("(secureClientPort|data(Log)?Dir|admin\\.serverPort|agent\\.tokenFile)=.*"))
                .filter(line -> !written.contains(line))
                .findFirst()
                .ifPresent(line -> {
                    throw CliException.refused(zooCfg + " was written without " + line + ". Nothing was changed.")
                            .advise("For a new cluster, choose another --name.");
                });
    }

    /** Whether the node was written with a TLS port for its clients. */
    boolean hasTls(long id) {
        return PropertiesFile.read(folder(out, id).resolve("zoo.cfg")).lines().stream()
                .anyMatch(line -> "secureClientPort".equals(line.key()));
    }

    /** Ids follow the order of the hosts, so a host put in the middle would take over another's folder. */
    void checkSameHost(Blueprint.Node kept) throws IOException {
        Path zooCfg = folder(out, kept.id()).resolve("zoo.cfg");
        if (!Files.readAllLines(zooCfg, ISO_8859_1).contains(heading(kept))) {
            throw CliException.refused(zooCfg + " was not written for " + kept.client() + ". Nothing was changed.")
                    .advise("List the hosts as before, and the new ones last: after the observers, if there are any.");
        }
    }

    private static String heading(Blueprint.Node node) {
        return "# Node " + node.id() + " at " + node.client();
    }

    /** Writes these nodes of a cluster that has no secrets yet, or has those that an earlier run made. */
    void write(String cluster, Blueprint blueprint, List<Blueprint.Node> nodes, Service service)
            throws IOException, GeneralSecurityException {
        Files.createDirectories(out);
        Authority authority =
                Authority.parse(keep(CA_SECRET, Authority.create(cluster).secretPem()));
        Map<String, String> files = new HashMap<>(blueprint.files());
        files.put(Blueprint.CA_PEM, keep(Blueprint.CA_PEM, authority.certificatePem()));
        files.put(Blueprint.TOKEN, keep(Blueprint.TOKEN, PrivateFiles.newSecret()));
        if (blueprint.hasSessionSecret()) {
            files.put(Blueprint.SESSION_SECRET, keep(Blueprint.SESSION_SECRET, PrivateFiles.newSecret()));
        }
        for (Blueprint.Node node : nodes) {
            files.put(
                    Blueprint.NODE_PEM, authority.issue(node.id(), node.client().host()));
            write(node, files, service);
        }
    }

    /** Writes one node's folder, with these files beside its zoo.cfg. */
    void write(Blueprint.Node node, Map<String, String> files, Service service) throws IOException {
        Path draft = Files.createTempDirectory(Files.createDirectories(out), ".draft");
        create(draft.resolve("zoo.cfg"), heading(node) + "\n" + node.zooCfg());
        create(draft.resolve(MyId.FILE_NAME), node.id() + "\n");
        for (Map.Entry<String, String> file : files.entrySet()) {
            create(draft.resolve(file.getKey()), file.getValue());
        }
        Path folder = folder(out, node.id());
        if (node.configDir().equals(folder)) {
            Path data = Files.createDirectory(draft.resolve(folder.relativize(node.dataDir())));
            Files.move(draft.resolve(MyId.FILE_NAME), data.resolve(MyId.FILE_NAME));
        } else {
            writeInstaller(draft, node, service);
        }
        Files.move(draft, folder, ATOMIC_MOVE);
    }

    private static void writeInstaller(Path folder, Blueprint.Node node, Service service) throws IOException {
        create(
                folder.resolve("quorate.service"),
                template("quorate.service")
                        .replace("User=quorate", "User=" + service.user())
                        .replace("\"/usr/bin/quorate\"", "\"" + service.launcher() + "\"")
                        .replace(
                                "\"/etc/quorate/zoo.cfg\"",
                                "\"" + node.configDir().resolve("zoo.cfg") + "\""));
        Path script = folder.resolve("install.sh");
        create(
                script,
                template("install.sh")
                        .replace("@user@", service.user())
                        .replace("@config@", node.configDir().toString())
                        .replace("@data@", node.dataDir().toString())
                        .replace("@log@", node.dataLogDir().toString()));
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    }

    /** What the file holds, which is {@code fresh} unless an earlier run wrote it. */
    private String keep(String name, String fresh) throws IOException {
        Path file = out.resolve(name);
        if (!Files.exists(file)) {
            create(file, fresh);
        }
        return Files.readString(file, ISO_8859_1);
    }

    private static void create(Path file, String text) throws IOException {
        Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        Files.writeString(file, text, ISO_8859_1);
    }

    private static String template(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(NodeFolders.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), ISO_8859_1);
        }
    }
}
