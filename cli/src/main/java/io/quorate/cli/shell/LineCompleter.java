package io.quorate.cli.shell;

import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Background;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.completion.CommandTree;
import io.quorate.cli.completion.ValueKind;
import io.quorate.cli.output.Text;
import io.quorate.cli.playbook.Library;
import io.quorate.cli.znode.ZnodePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Tab: commands, options, node ids, live znodes, contexts, playbooks and files. */
final class LineCompleter implements Completer {
    /** Tab must not hang on a cluster that is down. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private static final int MAX_CANDIDATES = 500;

    private final CommandSpec root;
    private final Interpreter interpreter;
    private final ClusterMonitor monitor;

    LineCompleter(CommandSpec root, Interpreter interpreter, ClusterMonitor monitor) {
        this.root = root;
        this.interpreter = interpreter;
        this.monitor = monitor;
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        Cursor cursor = new Cursor(root);
        line.words().subList(0, line.wordIndex()).forEach(cursor::advance);
        String typed = line.word().substring(0, line.wordCursor());
        ArgSpec expected = cursor.expected(typed);
        if (cursor.builtin() != null) {
            ValueKind kind = switch (cursor.builtin()) {
                case CD -> ValueKind.ZNODE;
                case CONNECT -> ValueKind.CONTEXT;
                case SOURCE -> ValueKind.FILE;
                default -> ValueKind.TEXT;
            };
            candidates.addAll(values(kind, List.of(), typed));
        } else if (typed.startsWith("-")) {
            for (OptionSpec option : cursor.command().options()) {
                if (!option.hidden()) {
                    String group =
                            option.inherited() ? "everywhere" : cursor.command().name();
                    candidates.add(word(option.longestName(), group, CommandTree.summary(option)));
                }
            }
        } else if (cursor.expectsCommand()) {
            candidates.addAll(commands(cursor.command()));
        } else if (expected != null) {
            candidates.addAll(values(ValueKind.of(expected), ValueKind.choices(expected), typed));
        }
    }

    private List<Candidate> commands(CommandSpec parent) {
        List<Candidate> commands = new ArrayList<>();
        CommandTree.subcommands(parent)
                .forEach(command -> commands.add(word(command.name(), null, CommandTree.summary(command))));
        if (parent.equals(root)) {
            for (Builtin builtin : Builtin.values()) {
                commands.add(word(builtin.word(), null, builtin.summary()));
            }
        }
        return commands;
    }

    private List<Candidate> values(ValueKind kind, List<String> choices, String typed) {
        Invocation invocation = interpreter.invocation();
        return switch (kind) {
            case TEXT -> List.of();
            case CHOICE -> words(choices);
            case COMMAND -> commands(root);
            case NODE_ID -> nodeIds();
            case ZNODE -> briefly(() -> znodes(invocation, typed));
            case FILE -> briefly(() -> files(typed));
            case CONTEXT -> briefly(() -> words(invocation.contexts().names()));
            case PLAYBOOK ->
                briefly(() -> typed.contains("/") ? files(typed) : words(new Library(invocation.home()).names()));
        };
    }

    private List<Candidate> nodeIds() {
        ClusterView view = monitor.view();
        return view == null
                ? List.of()
                : view.nodes().stream()
                        .map(node -> word(Long.toString(node.id()), null, Text.word(node.state())))
                        .toList();
    }

    private static List<Candidate> znodes(Invocation invocation, String typed)
            throws IOException, InterruptedException, KeeperException {
        String folder = typed.substring(0, typed.lastIndexOf('/') + 1);
        String parent = ZnodePaths.resolve(invocation.currentZnode(), folder);
        ZooKeeper client = invocation.client();
        List<String> names = matching(client.getChildren(parent, false).stream(), typed.substring(folder.length()));
        List<Candidate> candidates = new ArrayList<>();
        for (String name : names) {
            Stat stat = names.size() == 1 ? client.exists(ZnodePaths.resolve(parent, name), false) : null;
            candidates.add(entry(folder, name, stat != null && stat.getNumChildren() > 0));
        }
        return candidates;
    }

    private static List<Candidate> files(String typed) throws IOException {
        String folder = typed.substring(0, typed.lastIndexOf('/') + 1);
        try (Stream<Path> files = Files.list(Path.of(folder))) {
            return matching(files.map(file -> file.getFileName().toString()), typed.substring(folder.length())).stream()
                    .map(name -> entry(folder, name, Files.isDirectory(Path.of(folder, name))))
                    .toList();
        }
    }

    /** A long list keeps its last name too, so that the prefix which all share stays right. */
    private static List<String> matching(Stream<String> names, String prefix) {
        List<String> sorted = new ArrayList<>(
                names.filter(name -> name.startsWith(prefix) && Text.safe(name).equals(name))
                        .sorted()
                        .toList());
        if (sorted.size() > MAX_CANDIDATES) {
            sorted.subList(MAX_CANDIDATES - 1, sorted.size() - 1).clear();
        }
        return sorted;
    }

    private static Candidate entry(String folder, String name, boolean hasChildren) {
        String slash = hasChildren ? "/" : "";
        return new Candidate(folder + name + slash, name + slash, null, null, null, null, !hasChildren);
    }

    private static List<Candidate> words(List<String> words) {
        return words.stream().map(Candidate::new).toList();
    }

    private static Candidate word(String value, @Nullable String group, String description) {
        return new Candidate(value, value, group, description, null, null, true);
    }

    private static List<Candidate> briefly(Callable<List<Candidate>> source) {
        Future<List<Candidate>> answer = Background.start(source);
        try {
            return Background.await(answer, PATIENCE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return List.of();
        } catch (IOException | RuntimeException e) {
            // Nothing to offer; running the command will say why.
            return List.of();
        }
    }
}
