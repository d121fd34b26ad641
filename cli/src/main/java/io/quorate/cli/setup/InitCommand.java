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
import io.quorate.cli.output.Text;
import io.quorate.config.ConfigException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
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
                    + " install.sh.",
            "With --tls, clients need TLS and a certificate, and there is no plaintext port."
        },
        footer = {
            "Examples:",
            "  quorate init zk1.example.com zk2.example.com zk3.example.com --name prod --tls",
            "  quorate init --join zk4.example.com",
            "  quorate init --from /etc/zookeeper/conf/zoo.cfg --name prod --user zookeeper"
        })
final class InitCommand implements Command.Changing {
    @Parameters(paramLabel = "HOST", split = ",", description = "The voters, which get ids from 1 in this order.")
    private List<String> hosts = new ArrayList<>();

    @Option(names = "--observers", paramLabel = "HOST", split = ",", description = "Hosts of observers.")
    private List<String> observers = new ArrayList<>();

    @Option(
            names = "--join",
            paramLabel = "HOST",
            split = ",",
            description = "Write one more node, with the members, settings and security of the running cluster.")
    private List<String> joiners = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "ZOO_CFG",
            description = "Keep this file's members and settings. With --join, take only its secrets.")
    private @Nullable Path from;

    @Option(names = "--name", paramLabel = "NAME", description = "Of the context. Default: ${DEFAULT-VALUE}.")
    private String name = "cluster";

    @Option(names = "--out", paramLabel = "DIR", description = "Where to write. Default: ./NAME.")
    private @Nullable Path out;

    @Mixin
    private Layout layout = new Layout();

    /** The plan, and once {@code written} the outcome. */
    public record Written(
            @Nullable String context,
            String folder,
            boolean inPlace,
            boolean written,
            List<Row> nodes,
            List<String> warnings)
            implements Result {
        /**
         * One node.
         *
         * @param kept whether an earlier run wrote it
         * @param spec of a joiner, the argument for {@code member add} or {@code observer add}
         */
        public record Row(
                long id,
                String address,
                String role,
                String folder,
                boolean kept,
                @Nullable String spec) {}

        private void printNextSteps(Page page) {
            List<String> specs = nodes.stream()
                    .filter(node -> node.spec() != null)
                    .map(node -> "'" + node.spec() + "'")
                    .toList();
            String naming = context == null ? "" : " --context " + context;
            page.line(
                    specs.isEmpty()
                            ? "Wrote " + folder + " and saved the context " + context
                                    + ". Keep both: they hold its secrets."
                            : "Wrote "
                                    + Text.list(nodes.stream().map(Row::folder).toList()) + ".");
            page.line(
                    inPlace
                            ? "Start each node with: quorate server FOLDER/zoo.cfg"
                            : "Copy each node's folder to its host, and run install.sh in it as root.");
            if (specs.isEmpty()) {
                page.line("Then: quorate status", naming);
            } else {
                page.line("Then, for a voter:   quorate member add ", String.join(" ", specs), naming);
                page.line("Or, for an observer: quorate observer add ", String.join(" ", specs), naming);
            }
        }

        @Override
        public void print(Page page) {
            if (written) {
                printNextSteps(page);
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
    public Result run(Invocation invocation) throws IOException, InterruptedException, GeneralSecurityException {
        if (layout.inPlace) {
            layout.refuseInstallation();
        }
        try {
            return joiners.isEmpty() ? create(invocation) : join(invocation);
        } catch (ConfigException e) {
            throw CliException.usage(String.valueOf(e.getMessage()));
        }
    }

    private Result join(Invocation invocation) throws IOException, InterruptedException, GeneralSecurityException {
        layout.refuse("the members are those of the running cluster", "--observers");
        if (!hosts.isEmpty()) {
            throw CliException.usage("--join takes the new node's host, and the members need not be named")
                    .advise("For several new nodes: quorate init --join zk4,zk5");
        }
        if (layout.given("--name") && invocation.options().context() != null) {
            layout.refuse("--context names the cluster", "--name");
        }
        Target target = layout.given("--name") ? named(invocation) : invocation.target();
        List<Join.Wanted> wanted =
                joiners.stream().map(host -> new Join.Wanted(null, host)).toList();
        return new Join(invocation, target, layout, out).write(wanted, tls(invocation), from);
    }

    private Target named(Invocation invocation) throws IOException {
        return invocation.contexts().load(name).with(invocation.options().settings());
    }

    private static boolean tls(Invocation invocation) {
        return new Target(null, invocation.options().settings()).tls();
    }

    private Result create(Invocation invocation) throws IOException, InterruptedException, GeneralSecurityException {
        Contexts contexts = invocation.contexts();
        boolean contextExists = contexts.exists(name);
        Path folder = (out == null ? Path.of(name) : out).toAbsolutePath().normalize();
        String token = folder.resolve(Blueprint.TOKEN).toString();
        if (contextExists
                && contexts.load(name).settings().values().stream()
                        .noneMatch(value -> value.startsWith(folder + "/"))) {
            throw CliException.refused("the context " + name + " is another cluster's. Nothing was changed.")
                    .advise("Choose another with --name.");
        }
        NodeFolders folders = new NodeFolders(folder);
        Set<Long> existing = folders.existing();
        Blueprint blueprint = blueprint(invocation, folder, existing);
        NodeFolders.Service service = layout.service(null);
        if (!layout.inPlace) {
            service.check(blueprint.nodes().get(0));
        }
        List<Blueprint.Node> kept = blueprint.nodes().stream()
                .filter(node -> existing.contains(node.id()))
                .toList();
        List<Blueprint.Node> fresh =
                blueprint.nodes().stream().filter(node -> !kept.contains(node)).toList();
        for (Blueprint.Node node : kept) {
            folders.checkSameHost(node);
        }
        if (!existing.isEmpty() && !fresh.isEmpty()) {
            return extend(invocation, folder, fresh);
        }
        kept.forEach(folders::checkSameSettings);
        Written plan = describe(blueprint, folder, existing, false);
        if (!invocation.confirm(plan, "Write these files?")) {
            return plan;
        }
        folders.write(name, blueprint, fresh, service);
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

    /** More hosts than last time. The cluster may have changed since, so their files cannot come from the options. */
    private Result extend(Invocation invocation, Path folder, List<Blueprint.Node> fresh)
            throws IOException, InterruptedException, GeneralSecurityException {
        if (!invocation.contexts().exists(name) || from != null) {
            throw CliException.refused(folder
                            + " has nodes already, and more are made from the running cluster. Nothing was changed.")
                    .advise(
                            "Use 'quorate init --join HOST'. If no node has ever run, delete the folder and begin again.");
        }
        List<Join.Wanted> wanted = fresh.stream()
                .map(node -> new Join.Wanted(node.id(), node.client().host()))
                .toList();
        return new Join(invocation, named(invocation), layout, folder).write(wanted, tls(invocation), null);
    }

    private Blueprint blueprint(Invocation invocation, Path folder, Set<Long> existing) throws IOException {
        if (from == null && hosts.isEmpty()) {
            throw CliException.usage("name the hosts, or give --from with a zoo.cfg, or --join with a host")
                    .advise("For example: quorate init zk1 zk2 zk3");
        }
        Target given = new Target(null, invocation.options().settings());
        if (from == null) {
            boolean tls = given.tls() || (existing.contains(1L) && new NodeFolders(folder).hasTls(1));
            return NewCluster.of(hosts, observers, layout, folder, tls);
        }
        layout.refuse(
                "--from keeps the members, ports and directories",
                "--observers",
                "--in-place",
                "--client-port",
                "--quorum-port",
                "--election-port",
                "--data-dir",
                "--data-log-dir");
        Integer agentPort = layout.given("--agent-port") ? layout.agentPort : null;
        Blueprint kept = ExistingCluster.of(from, hosts, layout.configDir, agentPort, given);
        if (given.tls()
                && kept.nodes()
                        .get(0)
                        .zooCfg()
                        .lines()
                        .noneMatch(line -> line.matches("\\s*(secureClientPort|client\\.portUnification).*"))) {
            throw CliException.usage(
                    "--from keeps the ports, and " + from + " has none with TLS, so --tls does not fit");
        }
        return kept;
    }

    private Written describe(Blueprint blueprint, Path folder, Set<Long> existing, boolean written) {
        List<Written.Row> rows = blueprint.nodes().stream()
                .map(node -> new Written.Row(
                        node.id(),
                        node.client().toString(),
                        node.observer() ? "observer" : "voter",
                        NodeFolders.folder(folder, node.id()).toString(),
                        existing.contains(node.id()),
                        null))
                .toList();
        List<String> warnings = new ArrayList<>(blueprint.warnings());
        String voterRemark = Lint.aboutVoters((int)
                blueprint.nodes().stream().filter(node -> !node.observer()).count());
        if (voterRemark != null) {
            warnings.add(voterRemark);
        }
        return new Written(name, folder.toString(), layout.inPlace, written, rows, warnings);
    }
}
