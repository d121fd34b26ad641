package io.quorate.cli.setup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.quorate.cli.cert.Authority;
import io.quorate.cli.cert.AuthorityFolder;
import io.quorate.cli.context.PrivateFiles;
import io.quorate.cli.output.CliException;
import io.quorate.config.MyId;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The folder that {@code init} fills: the cluster's secrets, and a folder for each node. Nothing in it is ever
 * overwritten, and a node's folder appears whole or not at all.
 */
final class NodeFolders {
    static final String CA_SECRET = AuthorityFolder.KEY;

    private static final String NODE_PREFIX = "node-";

    /** How the nodes are run on their hosts. */
    record Service(String user, Path launcher) {}

    private final Path out;

    NodeFolders(Path out) {
        this.out = out;
    }

    static Path folder(Path out, long id) {
        return out.resolve(NODE_PREFIX + id);
    }

    /** The ids of the nodes that an earlier run wrote. */
    Set<Long> existing() throws IOException {
        if (!Files.exists(out)) {
            return Set.of();
        }
        List<String> names;
        try (Stream<Path> entries = Files.list(out)) {
            names = entries.map(entry -> entry.getFileName().toString()).toList();
        }
        if (!names.isEmpty() && !names.contains(CA_SECRET)) {
            throw CliException.refused(out + " is not empty, and init did not write it. Nothing was changed.")
                    .advise("Choose another folder with --out.");
        }
        return names.stream()
                .filter(name -> name.matches(NODE_PREFIX + "[0-9]{1,18}"))
                .map(name -> Long.valueOf(name.substring(NODE_PREFIX.length())))
                .collect(Collectors.toSet());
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

    void write(String cluster, Blueprint blueprint, List<Blueprint.Node> nodes, Service service)
            throws IOException, GeneralSecurityException {
        Files.createDirectories(out);
        Authority authority =
                Authority.parse(keep(CA_SECRET, Authority.create(cluster).secretPem()));
        String authorityPem = keep(Blueprint.CA_PEM, authority.certificatePem());
        String token = keep(Blueprint.TOKEN, PrivateFiles.newSecret());
        for (Blueprint.Node node : nodes) {
            Path draft = Files.createTempDirectory(out, ".draft");
            create(draft.resolve("zoo.cfg"), heading(node) + "\n" + node.zooCfg());
            create(draft.resolve(MyId.FILE_NAME), node.id() + "\n");
            create(draft.resolve(Blueprint.TOKEN), token);
            create(draft.resolve(Blueprint.CA_PEM), authorityPem);
            create(
                    draft.resolve(Blueprint.NODE_PEM),
                    authority.issue(node.id(), node.client().host()));
            if (blueprint.keysSessions()) {
                create(
                        draft.resolve(Blueprint.SESSION_SECRET),
                        keep(Blueprint.SESSION_SECRET, PrivateFiles.newSecret()));
            }
            for (Map.Entry<String, String> file : blueprint.files().entrySet()) {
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
