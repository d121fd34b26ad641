package io.quorate.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.cli.Cancellation;
import io.quorate.cli.Failures;
import io.quorate.cli.Invocation;
import io.quorate.cli.Options;
import io.quorate.cli.Parser;
import io.quorate.cli.Words;
import io.quorate.cli.context.Setting;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ClosedPipeException;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.znode.Typed;
import io.quorate.cli.znode.ZnodePaths;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;

/** Carries out one line at a time, for scripts and for the terminal alike. */
final class Interpreter {
    private static final int MAX_SOURCE_DEPTH = 16;

    /** What only a terminal can do. */
    interface Editor {
        List<String> history();

        void clear();

        /** Null if the operator gave up. */
        @Nullable
        String askSecret(String question);
    }

    private volatile Invocation invocation;
    private @Nullable Editor editor;
    private String previousZnode = ZnodePaths.ROOT;
    private int sourceDepth;
    private boolean ended;

    Interpreter(Invocation invocation) {
        this.invocation = invocation;
    }

    /** From any thread. {@code connect} replaces it. */
    Invocation invocation() {
        return invocation;
    }

    void attach(Editor terminal) {
        editor = terminal;
    }

    boolean ended() {
        return ended;
    }

    /** Reports failures itself. */
    ExitCode execute(String line, Cancellation cancellation) {
        Invocation running = invocation.withCancellation(cancellation);
        try {
            Words split = Words.of(line);
            if (split.openQuote() != 0) {
                throw CliException.usage("a " + split.openQuote() + " is never closed");
            }
            List<String> words = split.texts();
            ExitCode outcome = words.isEmpty() ? ExitCode.OK : dispatch(running, respell(words));
            running.console().flush();
            return outcome;
        } catch (ClosedPipeException e) {
            ended = true;
            return ExitCode.OK;
        } catch (CliException | IllegalArgumentException | IOException | InterruptedException | KeeperException e) {
            CliException failure = Failures.explain(e);
            running.console().error(failure);
            return failure.exitCode();
        }
    }

    private static List<String> respell(List<String> words) {
        if (words.size() > 1 && words.get(0).equals("quorate")) {
            return words.subList(1, words.size());
        }
        return words.equals(List.of("config")) ? List.of("get", "/zookeeper/config") : words;
    }

    private ExitCode dispatch(Invocation running, List<String> words)
            throws IOException, InterruptedException, KeeperException {
        String name = words.get(0);
        List<String> operands = words.subList(1, words.size());
        Builtin builtin = Builtin.named(name);
        if (builtin != null && operands.equals(List.of("--help"))) {
            running.emit(help(builtin));
            return ExitCode.OK;
        }
        if (builtin != null) {
            if (!builtin.accepts(operands.size())) {
                throw CliException.usage("usage: " + builtin.usage());
            }
            return builtin(running, builtin, operands);
        }
        Builtin topic = name.equals("help") && operands.size() == 1 ? Builtin.named(operands.get(0)) : null;
        if (topic != null) {
            running.emit(help(topic));
            return ExitCode.OK;
        }
        boolean nested = name.equals("shell") || name.startsWith("-") || (name.equals("demo") && editor != null);
        if (nested && (name.equals("demo") || Parser.parse(words).command() instanceof ShellCommand)) {
            throw CliException.usage("that would open a shell inside this one")
                    .advise("To turn to another cluster use connect, and to run a script, source.");
        }
        ExitCode outcome = running.run(words);
        if (words.equals(List.of("help"))) {
            running.emit(new Parser.Help("\nIn the shell:"));
            running.emit(help(Builtin.values()));
        }
        return outcome;
    }

    private static Result help(Builtin... builtins) {
        Page page = new Page(false);
        Page.Table table = page.table();
        for (Builtin builtin : builtins) {
            table.row("  " + builtin.usage(), builtin.summary());
        }
        return new Parser.Help(table.end().toString());
    }

    private ExitCode builtin(Invocation running, Builtin builtin, List<String> operands)
            throws IOException, InterruptedException, KeeperException {
        switch (builtin) {
            case CD -> changeZnode(operands.isEmpty() ? ZnodePaths.ROOT : operands.get(0));
            case PWD -> running.emit(new Result.Message(running.currentZnode()));
            case CONNECT -> connect(operands.get(0));
            case ADDAUTH -> authenticate(operands.get(0), operands.get(1));
            case HISTORY ->
                running.emit(new Parser.Help(String.join("\n", terminal(builtin).history())));
            case CLEAR -> terminal(builtin).clear();
            case EXIT -> ended = true;
            case SOURCE -> {
                return source(Path.of(operands.get(0)), running.cancellation());
            }
        }
        return ExitCode.OK;
    }

    private Editor terminal(Builtin needing) {
        if (editor == null) {
            throw CliException.usage(needing.word() + " needs a terminal for this");
        }
        return editor;
    }

    private void changeZnode(String typed) throws IOException, InterruptedException, KeeperException {
        String path = typed.equals("-") ? previousZnode : Typed.path(invocation, typed);
        if (!path.equals(ZnodePaths.ROOT) && invocation.client().exists(path, false) == null) {
            throw new KeeperException.NoNodeException(path);
        }
        previousZnode = invocation.currentZnode();
        invocation.changeZnode(path);
    }

    /** No credentials follow to the other cluster, and it need not have a quorum. */
    private void connect(String name) throws IOException {
        boolean context = invocation.contexts().names().contains(name);
        Options old = invocation.options();
        Invocation turned = invocation.withOptions(new Options(
                context ? name : null,
                context ? Map.of() : Map.of(Setting.SERVER, name),
                old.json(),
                old.yes(),
                old.dryRun(),
                old.debug()));
        turned.target().servers();
        turned.changeZnode(ZnodePaths.ROOT);
        previousZnode = ZnodePaths.ROOT;
        invocation = turned;
    }

    private void authenticate(String scheme, String given) throws IOException, InterruptedException, KeeperException {
        String credential = given;
        if (scheme.equals("digest") && !given.contains(":")) {
            String password = terminal(Builtin.ADDAUTH).askSecret("Password: ");
            if (password == null) {
                throw CliException.failed("cancelled");
            }
            credential = given + ":" + password;
        }
        invocation.authenticate(scheme, credential.getBytes(UTF_8));
    }

    private ExitCode source(Path file, Cancellation cancellation) throws IOException {
        if (sourceDepth == MAX_SOURCE_DEPTH) {
            throw CliException.usage("scripts may source each other " + MAX_SOURCE_DEPTH + " deep");
        }
        sourceDepth++;
        try {
            return Script.runFile(this, file, cancellation);
        } finally {
            sourceDepth--;
        }
    }
}
