package io.quorate.cli.setup;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.context.Contexts;
import io.quorate.cli.context.Setting;
import io.quorate.cli.context.Target;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Style;
import io.quorate.config.ConfigException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "init",
        description = {
            "Writes a new cluster's files, and saves a context for it.",
            "Each node gets a folder with zoo.cfg, myid, the agent's token, a TLS certificate, a systemd unit and"
                    + " install.sh. Run it again with more hosts at the end to write folders for joiners."
        },
        footer = {
            "Examples:",
            "  quorate init zk1.example.com zk2.example.com zk3.example.com --name prod",
            "  quorate init --from /etc/zookeeper/conf/zoo.cfg --name prod --user zookeeper"
        })
final class InitCommand implements Command.Changing {
    @Parameters(paramLabel = "HOST", split = ",", description = "The voters, which get ids from 1 in this order.")
    private List<String> hosts = new ArrayList<>();

    @Option(names = "--observers", paramLabel = "HOST", split = ",", description = "Hosts of observers.")
    private List<String> observers = new ArrayList<>();

    @Option(names = "--from", paramLabel = "ZOO_CFG", description = "Keep this file's members and settings.")
    private @Nullable Path from;

    @Option(names = "--name", paramLabel = "NAME", description = "Of the context. Default: ${DEFAULT-VALUE}.")
    private String name = "cluster";

    @Option(names = "--out", paramLabel = "DIR", description = "Where to write. Default: ./NAME.")
    private @Nullable Path out;

    @Option(names = "--user", paramLabel = "USER", description = "Who runs the nodes. Default: ${DEFAULT-VALUE}.")
    private String user = "quorate";

    @Option(names = "--launcher", paramLabel = "PATH", description = "On each host. Default: ${DEFAULT-VALUE}.")
    private Path launcher = Path.of("/usr/bin/quorate");

    @Mixin
    private NewCluster.Layout layout = new NewCluster.Layout();

    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec = CommandLine.Model.CommandSpec.create();

    /** The plan, and once {@code written} the outcome. */
    public record Written(
            String context, String folder, boolean inPlace, boolean written, List<Row> nodes, List<String> warnings)
            implements Result {
        /** A node that is {@code kept} was written by an earlier run. */
        public record Row(long id, String address, String role, String folder, boolean kept) {}

        @Override
        public void print(Page page) {
            if (written) {
                page.line("Wrote ", folder, " and saved the context ", context, ". Keep both: they hold its secrets.");
                page.line(
                        inPlace
                                ? "Start each node with: quorate server FOLDER/zoo.cfg"
                                : "Copy each node's folder to its host, and run install.sh in it as root.");
                page.line("Then: quorate status --context ", context);
                return;
            }
            Page.Table table = page.table("ID", "ADDRESS", "ROLE", "FOLDER");
            nodes.forEach(node ->
                    table.row(node.id(), node.address(), node.role(), node.folder() + (node.kept() ? " (kept)" : "")));
            table.end();
            warnings.forEach(warning -> page.line(Style.WARN.of("warning: "), warning));
        }
    }

    @Override
    public Result run(Invocation invocation) throws IOException, GeneralSecurityException {
        Contexts contexts = invocation.contexts();
        boolean contextExists = contexts.exists(name);
        Path folder = (out == null ? Path.of(name) : out).toAbsolutePath().normalize();
        String token = folder.resolve(Blueprint.TOKEN).toString();
        if (contextExists && !token.equals(contexts.load(name).get(Setting.TOKEN_FILE))) {
            throw CliException.refused("the context " + name + " is another cluster's. Nothing was changed.")
                    .advise("Choose another with --name.");
        }
        NodeFolders folders = new NodeFolders(folder);
        Set<Long> existing = folders.existing();
        Blueprint blueprint = blueprint(invocation, folder, existing);
        checkInstallable(blueprint);
        for (Blueprint.Node node : blueprint.nodes()) {
            if (existing.contains(node.id())) {
                folders.checkSameHost(node);
            }
        }
        Written plan = describe(blueprint, folder, existing, false);
        if (!invocation.confirm(plan, "Write these files?")) {
            return plan;
        }
        List<Blueprint.Node> fresh = blueprint.nodes().stream()
                .filter(node -> !existing.contains(node.id()))
                .toList();
        folders.write(name, blueprint, fresh, new NodeFolders.Service(user, launcher));
        if (!contextExists) {
            String servers = plan.nodes().stream().map(Written.Row::address).collect(Collectors.joining(","));
            String authority = folder.resolve(Blueprint.CA_PEM).toString();
            contexts.save(
                    name,
                    blueprint.context(
                            Map.of(Setting.SERVER, servers, Setting.TOKEN_FILE, token, Setting.CA_FILE, authority)));
        }
        if (contexts.current() == null) {
            contexts.use(name);
        }
        return describe(blueprint, folder, existing, true);
    }

    private Blueprint blueprint(Invocation invocation, Path folder, Set<Long> existing) throws IOException {
        if (from == null && hosts.isEmpty()) {
            throw CliException.usage("name the hosts, or give --from with a zoo.cfg")
                    .advise("For example: quorate init zk1 zk2 zk3");
        }
        if (from == null) {
            return NewCluster.of(hosts, observers, layout, folder, existing);
        }
        CommandLine.ParseResult typed = spec.commandLine().getParseResult();
        for (String option : List.of(
                "--observers",
                "--in-place",
                "--client-port",
                "--quorum-port",
                "--election-port",
                "--data-dir",
                "--data-log-dir")) {
            if (typed.hasMatchedOption(option)) {
                throw CliException.usage(
                        "--from keeps the members, ports and directories, so " + option + " does not fit");
            }
        }
        Integer agentPort = typed.hasMatchedOption("--agent-port") ? layout.agentPort : null;
        Target given = new Target(null, invocation.options().settings());
        try {
            return ExistingCluster.of(from, hosts, layout.configDir, agentPort, given);
        } catch (ConfigException e) {
            throw CliException.usage(String.valueOf(e.getMessage()));
        }
    }

    /** These go into a shell script and a systemd unit, which have different ways of quoting. */
    private void checkInstallable(Blueprint blueprint) {
        if (layout.inPlace) {
            return;
        }
        if (!user.matches("[A-Za-z_][A-Za-z0-9_-]{0,31}")) {
            throw CliException.usage("--user: '" + user + "' is not a user name");
        }
        Blueprint.Node node = blueprint.nodes().get(0);
        Stream.of(launcher, node.configDir(), node.dataDir(), node.dataLogDir())
                .filter(path -> !path.toString().matches("/[A-Za-z0-9 ._+/-]+"))
                .findFirst()
                .ifPresent(path -> {
                    throw CliException.usage(
                            "'" + path + "' must be an absolute path of letters, digits, spaces and . _ + -");
                });
    }

    private Written describe(Blueprint blueprint, Path folder, Set<Long> existing, boolean written) {
        List<Written.Row> rows = blueprint.nodes().stream()
                .map(node -> new Written.Row(
                        node.id(),
                        node.client().toString(),
                        node.observer() ? "observer" : "voter",
                        NodeFolders.folder(folder, node.id()).toString(),
                        existing.contains(node.id())))
                .toList();
        List<String> warnings = new ArrayList<>(blueprint.warnings());
        String voterRemark = Lint.aboutVoters((int)
                blueprint.nodes().stream().filter(node -> !node.observer()).count());
        if (voterRemark != null) {
            warnings.add(voterRemark);
        }
        if (!existing.isEmpty() && rows.size() > existing.size()) {
            warnings.add(
                    "the new nodes start as joiners: add them with 'quorate member add' or 'quorate observer add'");
        }
        return new Written(name, folder.toString(), layout.inPlace, written, rows, warnings);
    }
}
