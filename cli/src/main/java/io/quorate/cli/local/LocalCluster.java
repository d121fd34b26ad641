package io.quorate.cli.local;

import io.quorate.agent.api.Deadline;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.context.PrivateFiles;
import io.quorate.cli.context.Setting;
import io.quorate.cli.context.Target;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.LogTail;
import io.quorate.cli.output.Progress;
import io.quorate.cli.output.Text;
import io.quorate.membership.Member;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** A folder of nodes that listen on loopback only. */
final class LocalCluster {
    private static final String HOST = "127.0.0.1";
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);

    private final Invocation invocation;
    private final Path folder;

    LocalCluster(Invocation invocation, Path folder) {
        this.invocation = invocation;
        this.folder = folder;
    }

    Path folder() {
        return folder;
    }

    List<LocalNode> nodes() throws IOException {
        List<LocalNode> nodes = new ArrayList<>();
        if (Files.isDirectory(folder)) {
            try (Stream<Path> entries = Files.list(folder)) {
                for (Path entry : entries.filter(entry -> Files.exists(entry.resolve("ports")))
                        .toList()) {
                    nodes.add(LocalNode.load(entry));
                }
            }
        }
        nodes.sort(Comparator.comparingLong(node -> node.member().id()));
        return nodes;
    }

    /** Writes the files of new nodes, which list one another and the present members. */
    List<LocalNode> create(int voters, int observers, Collection<Member> present) throws IOException {
        List<LocalNode> existing = nodes();
        if (!Files.exists(tokenFile())) {
            PrivateFiles.replace(tokenFile(), PrivateFiles.newSecret());
        }
        FreePorts ports = new FreePorts(
                existing.stream().flatMap(node -> node.ports().stream()).toList());
        long last = Stream.concat(present.stream(), existing.stream().map(LocalNode::member))
                .mapToLong(Member::id)
                .max()
                .orElse(0);
        List<LocalNode> fresh = new ArrayList<>();
        for (int i = 0; i < voters + observers; i++) {
            long id = last + 1 + i;
            int client = ports.next();
            Member member =
                    Member.parse(id, HOST + ":" + ports.next() + ":" + ports.next() + ";" + HOST + ":" + client);
            fresh.add(new LocalNode(folder.resolve("node" + id), member.withObserver(i >= voters), ports.next()));
        }
        for (LocalNode node : fresh) {
            // A joiner lists no other joiner.
            List<Member> members = new ArrayList<>(present);
            (present.isEmpty() ? fresh : List.of(node)).forEach(listed -> members.add(listed.member()));
            node.create(members, tokenFile());
        }
        return fresh;
    }

    private Path tokenFile() {
        return folder.resolve("token");
    }

    Map<Setting, String> settings(List<LocalNode> nodes) {
        String servers = nodes.stream().map(node -> node.client().toString()).collect(Collectors.joining(","));
        return Map.of(Setting.SERVER, servers, Setting.TOKEN_FILE, tokenFile().toString());
    }

    /** Starts those that are not running, and waits until all serve. */
    void start(List<LocalNode> nodes) throws IOException, InterruptedException {
        for (LocalNode node : nodes) {
            if (node.process().isEmpty()) {
                node.start(invocation.environment());
            }
        }
        Cluster cluster = new Cluster(new Target(null, settings(nodes)), folder);
        Deadline deadline = Deadline.after(START_TIMEOUT);
        try (Progress progress =
                invocation.console().progress("starting " + Text.count(nodes.size(), "node"), nodes.size())) {
            for (LocalNode node : nodes) {
                NodeReport report = cluster.ask(node.client());
                for (int looks = 0; !report.serving(); looks++) {
                    progress.advance(0);
                    // Its command line is unreadable for an instant while the shell becomes the launcher.
                    if ((looks > 5 && node.process().isEmpty()) || !deadline.pause()) {
                        throw notStarted(node, report);
                    }
                    report = cluster.ask(node.client());
                }
                progress.advance(1);
            }
        }
    }

    private static CliException notStarted(LocalNode node, NodeReport report) throws IOException {
        return CliException.failed("node " + node.member().id() + " did not start: " + report.problem())
                .advise("Its log ends:\n" + LogTail.of(node.logFile()));
    }

    /** Stops every node and deletes the folder. */
    void destroy() throws IOException, InterruptedException {
        List<ProcessHandle> launchers = new ArrayList<>();
        for (LocalNode node : nodes()) {
            node.process().ifPresent(launchers::add);
        }
        // A launcher that is asked to stop starts no JVM. One that is killed during a restart leaves its new JVM
        // behind.
        launchers.forEach(ProcessHandle::destroy);
        Deadline deadline = Deadline.after(STOP_TIMEOUT);
        for (ProcessHandle launcher : launchers) {
            while (launcher.info().commandLine().isPresent()) {
                // The data is about to go, so there is nothing to hand over or drain.
                launchers.stream().flatMap(ProcessHandle::descendants).forEach(ProcessHandle::destroyForcibly);
                if (!deadline.pause()) {
                    throw CliException.failed("process " + launcher.pid() + " does not end, so " + folder + " stays");
                }
            }
        }
        if (Files.exists(folder)) {
            PathUtils.deleteDirectory(folder);
        }
    }
}
