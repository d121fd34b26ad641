package io.quorate.cli.setup;

import io.quorate.agent.ApacheStart;
import io.quorate.agent.Startup;
import io.quorate.agent.Startup.Verdict;
import io.quorate.agent.api.ApacheView;
import io.quorate.agent.api.Api;
import io.quorate.agent.api.ConfigValues;
import io.quorate.agent.api.ConfigView;
import io.quorate.agent.api.StartCheck;
import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.Node;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Style;
import io.quorate.cli.output.Text;
import io.quorate.config.ConfigException;
import io.quorate.config.MyId;
import io.quorate.config.NodeConfig;
import io.quorate.config.NodeEnvironment;
import io.quorate.config.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "check",
        description = {
            "Checks zoo.cfg files as a starting node does, and against each other; with no file, the live cluster.",
            "It runs the java.env and zookeeper-env.sh beside each file, as the node would.",
            "A file's myid is the one beside it, or else the one in its dataDir. Exits 1 on an error."
        },
        footer = {
            "Examples:",
            "  quorate config check zk1/zoo.cfg zk2/zoo.cfg zk3/zoo.cfg",
            "  quorate config check -s zk1"
        })
public final class ConfigCheckCommand implements Command.ReadOnly {
    @Parameters(paramLabel = "PATH", description = "A zoo.cfg, or a folder with one in it or in each of its folders.")
    private List<Path> paths = new ArrayList<>();

    @Option(names = "--strict", description = "Exit 1 on a warning too.")
    private boolean strict;

    @Option(names = "--for-apache", description = "Also check that Apache ZooKeeper 3.9.6 could take over.")
    private boolean forApache;

    private final List<Subject> subjects = new ArrayList<>();
    private final List<Problem> problems = new ArrayList<>();
    private final List<String> unchecked = new ArrayList<>();
    private final List<String> ignored = new ArrayList<>();
    private final List<NodeReport> withAgents = new ArrayList<>();

    /**
     * What was found.
     *
     * @param problems errors come first
     * @param unchecked what only the node's own host can tell
     * @param ignored the keys that tune parts which Quorate does not have
     */
    public record Report(
            boolean ok, List<String> checked, List<Problem> problems, List<String> unchecked, List<String> ignored)
            implements Result {
        @Override
        public void print(Page page) {
            long errors = 0;
            for (Problem problem : problems) {
                boolean error = problem.severity() == Problem.Severity.ERROR;
                errors += error ? 1 : 0;
                page.line(error ? Style.BAD.of("error: ") : Style.WARN.of("warning: "), problem.message());
            }
            unchecked.forEach(what -> page.line(Style.WARN.of("not checked here: "), what));
            ignored.forEach(key -> page.line("ignored: ", key, ": it tunes a part that Quorate does not have"));
            page.line(
                    "Checked ",
                    Text.count(checked.size(), "configuration"),
                    ": ",
                    Text.count(errors, "error"),
                    ", ",
                    Text.count(problems.size() - errors, "warning"),
                    ".");
        }

        @Override
        public ExitCode exitCode() {
            return ok ? ExitCode.OK : ExitCode.FAILED;
        }
    }

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException {
        if (!paths.isEmpty()) {
            return report(readFiles(invocation.environment()));
        }
        Cluster cluster = Cluster.of(invocation);
        ClusterView view = cluster.observeMembers();
        if (forApache) {
            WayBack way = WayBack.of(cluster, view);
            way.obstacles().stream().map(Problem::error).forEach(problems::add);
            unchecked.addAll(way.unchecked());
        }
        List<String> checked = readCluster(cluster, view);
        // The way back has judged the files already, and by Apache's rules.
        if (!forApache) {
            for (NodeReport node : withAgents) {
                checkOnDisk(cluster, node);
            }
        }
        return report(checked);
    }

    /** The check of a live cluster, for an operation that begins with one. */
    public static Report ofCluster(Cluster cluster) throws InterruptedException {
        ConfigCheckCommand check = new ConfigCheckCommand();
        return check.report(check.readCluster(cluster, cluster.observeMembers()));
    }

    private Report report(List<String> checked) {
        problems.addAll(Lint.check(subjects));
        problems.sort(Comparator.comparing(Problem::severity));
        boolean ok = problems.stream().noneMatch(problem -> strict || problem.severity() == Problem.Severity.ERROR);
        return new Report(ok, checked, problems, unchecked, ignored);
    }

    private List<String> readFiles(Map<String, String> variables) throws IOException {
        Set<Path> files = new LinkedHashSet<>();
        for (Path path : paths) {
            files.addAll(filesAt(path));
        }
        List<Settings> parsed = new ArrayList<>();
        for (Path file : files) {
            try {
                parsed.add(NodeEnvironment.read(file, variables).settings());
            } catch (ConfigException e) {
                problems.add(Problem.error(String.valueOf(e.getMessage())));
            }
        }
        for (Settings settings : parsed) {
            // Files gathered from several hosts name the same dataDir, and this host's myid belongs to one at most.
            boolean dataDirShared = parsed.stream()
                    .anyMatch(other ->
                            other != settings && other.get("dataDir", "").equals(settings.get("dataDir")));
            read(settings, dataDirShared);
        }
        return files.stream().map(Path::toString).toList();
    }

    private static List<Path> filesAt(Path path) throws IOException {
        if (!Files.exists(path)) {
            throw CliException.usage(path + ": no such file");
        }
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> found = Files.find(path, 2, (file, attributes) -> file.endsWith("zoo.cfg"))) {
            List<Path> files = found.sorted().toList();
            if (files.isEmpty()) {
                throw CliException.usage(path + ": no zoo.cfg in it or in its folders");
            }
            return files;
        }
    }

    private void read(Settings settings, boolean dataDirShared) {
        Path beside = settings.file().resolveSibling(MyId.FILE_NAME);
        boolean onNode = !dataDirShared && belongsHere(settings);
        Verdict verdict = check(settings, onNode, inDataDir -> {
            if (Files.exists(beside)) {
                return beside;
            }
            return !dataDirShared && Files.isDirectory(inDataDir.resolveSibling(".")) ? inDataDir : null;
        });
        if (verdict.config() == null) {
            // A wrong myid need not hide what else is wrong.
            verdict = check(settings, onNode, inDataDir -> null);
        }
        verdict.warnings().stream().map(Problem::warning).forEach(problems::add);
        unchecked.addAll(verdict.unchecked());
        verdict.ignored().forEach(key -> ignored.add(settings.file() + ": " + key));
        NodeConfig config = verdict.config();
        if (config != null) {
            Long id = config.self() == null ? null : config.id();
            subjects.add(
                    new Subject(settings.file().toString(), id, config.members().active(), settings.masked(), true));
            if (forApache) {
                checkForApache(config);
            }
        }
    }

    private void checkForApache(NodeConfig config) {
        ApacheStart start = ApacheStart.of(config);
        start.obstacles().forEach(obstacle -> problems.add(Problem.error(config.file() + ": " + obstacle)));
        ApacheView.NameChecks checks = start.nameChecks();
        if (checks != null && checks.fips() && checks.ofCallers()) {
            problems.add(Problem.warning(config.file() + ": fips-mode: " + WayBack.FIPS_RULE));
        }
        if (checks != null) {
            unchecked.add(config.file() + ": the peers' certificates. The check of the live cluster has them");
        }
    }

    /** Whether the node runs on this host, so that a file which is missing here would stop it. */
    private static boolean belongsHere(Settings settings) {
        File dataDir = new File(settings.get("dataDir", "")).getAbsoluteFile();
        File folder = settings.file().toAbsolutePath().normalize().toFile().getParentFile();
        return dataDir.isDirectory() || dataDir.getPath().startsWith(folder + File.separator);
    }

    private Verdict check(Settings settings, boolean onNode, Function<Path, @Nullable Path> findMyId) {
        Verdict verdict = Startup.check(() -> settings, findMyId, onNode);
        ConfigException refusal = verdict.refusal();
        if (refusal != null) {
            Problem problem = Problem.error(String.valueOf(refusal.getMessage()));
            if (!problems.contains(problem)) {
                problems.add(problem);
            }
        }
        return verdict;
    }

    private List<String> readCluster(Cluster cluster, ClusterView view) throws InterruptedException {
        for (NodeReport node : view.nodes()) {
            String name = "node " + node.id();
            if (node.reachable()) {
                subjects.add(ask(cluster, node, name));
            } else {
                problems.add(Problem.error(name + " could not be checked: " + node.problem()));
            }
        }
        for (NodeReport outsider : view.outsiders()) {
            if (outsider.reachable() && outsider.id() != NodeReport.UNIDENTIFIED) {
                subjects.add(ask(cluster, outsider, "the node at " + outsider.address()));
            }
        }
        return subjects.stream().map(Subject::name).toList();
    }

    /** One who has just edited a node's file would take a clean result to be about that edit. */
    private void checkOnDisk(Cluster cluster, NodeReport node) throws InterruptedException {
        String name = "node " + node.id();
        try {
            AgentClient agent = cluster.agent(node);
            StartCheck start = agent == null ? null : agent.getIfKnown(Api.START_CHECK, StartCheck.class);
            if (start == null) {
                unchecked.add(name + ": its files, as its release is older. Check a copy of its zoo.cfg");
            } else if (start.refusal() != null) {
                problems.add(Problem.error(name + " would not start from its files: " + start.refusal()));
            } else {
                List<String> edited = NodeValues.of(cluster, node).edits().stream()
                        .map(ConfigValues.Edit::key)
                        .toList();
                if (!edited.isEmpty()) {
                    unchecked.add(name + ": the edits of " + Text.list(edited)
                            + ", which wait for a restart. Check a copy of its zoo.cfg");
                }
            }
        } catch (IOException | CliException e) {
            problems.add(Problem.warning(name + ": its files were not checked, since " + e.getMessage()));
        }
    }

    private Subject ask(Cluster cluster, NodeReport report, String name) throws InterruptedException {
        Map<String, String> settings = Map.of();
        ConfigView config = null;
        try {
            Node node = cluster.node(report);
            config = node.config();
            settings = config == null ? node.settings() : config.settings();
            if (config != null) {
                withAgents.add(report);
                config.warnings().forEach(warning -> problems.add(Problem.warning(name + ": " + warning)));
            } else if (settings.isEmpty()) {
                problems.add(Problem.warning(name + " tells no settings: add conf to its 4lw.commands.whitelist"));
            } else {
                unchecked.add(name + ": most of its settings, as it has no agent. Check a copy of its zoo.cfg");
            }
        } catch (IOException | CliException e) {
            problems.add(Problem.warning(name + ": only its members were checked, since " + e.getMessage()));
        }
        return new Subject(name, report.id(), report.membership(), settings, config != null);
    }
}
