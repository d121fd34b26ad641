package io.quorate.cli;

import io.quorate.cli.context.ClientSession;
import io.quorate.cli.context.Contexts;
import io.quorate.cli.context.Setting;
import io.quorate.cli.context.Target;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ClosedPipeException;
import io.quorate.cli.output.Console;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Result;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.zookeeper.ZooKeeper;

/**
 * All that a running command may use. Commands run through it inherit its global options and share its client session
 * and current znode: that is how the shell and playbooks work.
 */
public final class Invocation implements AutoCloseable {
    private final Console console;
    private final Map<String, String> environment;
    private final Workspace workspace;
    private final Options options;
    private final Cancellation cancellation;

    /** The outermost invocation, which its maker closes. */
    public Invocation(Console console, Map<String, String> environment) {
        this(console, environment, new Workspace(), Options.NONE, new Cancellation());
    }

    private Invocation(
            Console console,
            Map<String, String> environment,
            Workspace workspace,
            Options options,
            Cancellation cancellation) {
        this.console = console;
        this.environment = environment;
        this.workspace = workspace;
        this.options = options;
        this.cancellation = cancellation;
    }

    public Console console() {
        return console;
    }

    public Map<String, String> environment() {
        return environment;
    }

    public Options options() {
        return options;
    }

    public Cancellation cancellation() {
        return cancellation;
    }

    /** {@code QUORATE_HOME}, which may not exist yet. */
    public Path home() {
        String home = environment.getOrDefault("QUORATE_HOME", "");
        return (home.isEmpty() ? Path.of(environment.getOrDefault("HOME", "."), ".quorate") : Path.of(home))
                .toAbsolutePath();
    }

    public Contexts contexts() {
        return new Contexts(home());
    }

    /**
     * The cluster to address: options first, then the environment, then the context. A cluster named by address gets
     * none of the current context's credentials.
     */
    public Target target() throws IOException {
        Map<Setting, String> given = new EnumMap<>(Setting.class);
        boolean namedByEnvironment = options.context() == null
                && !options.settings().containsKey(Setting.SERVER)
                && !environment.getOrDefault(Setting.SERVER.variable(), "").isEmpty();
        for (Setting setting : Setting.values()) {
            String value = environment.getOrDefault(setting.variable(), "");
            // One cluster's credentials must not follow a script to another.
            if (!value.isEmpty() && (namedByEnvironment || setting == Setting.TOKEN_FILE)) {
                given.put(setting, value);
            }
        }
        given.putAll(options.settings());
        String context = options.context();
        if (context == null && !given.containsKey(Setting.SERVER)) {
            context = contexts().current();
        }
        Target target = context == null
                ? new Target(null, given)
                : contexts().load(context).with(given);
        if (given.containsKey(Setting.KEY_STORE_PASSWORD_FILE) && target.get(Setting.KEY_STORE) == null) {
            throw CliException.usage("--key-store-password-file has no effect without --key-store");
        }
        return target;
    }

    /** The shared session, connected; opened on first use and again after it has expired. Do not close it. */
    public ClientSession session() throws IOException, InterruptedException {
        return workspace.session(target());
    }

    public ZooKeeper client() throws IOException, InterruptedException {
        return session().client();
    }

    /** Makes the shared sessions that are opened from now on fit for many thousands of requests. */
    public void expectBulk() {
        workspace.expectBulk();
    }

    /** Adds credentials to the shared session, and to those that replace it. */
    public void authenticate(String scheme, byte[] credential) throws IOException, InterruptedException {
        workspace.authenticate(target(), scheme, credential);
    }

    /** Names the members that serve now, for the shared session to move to if the target's own do not. Any thread. */
    public void offerServers(Target target, String serving) {
        workspace.offerServers(target, serving);
    }

    public String currentZnode() {
        return workspace.currentZnode();
    }

    public void changeZnode(String path) {
        workspace.changeZnode(path);
    }

    /** Prints one item of a stream: its text, or a line of JSON. Buffered until {@link Console#flush}. */
    public void emit(Result item) {
        console.print(item, options.json());
    }

    /**
     * Shows a plan and asks whether to carry it out. Throws unless the answer, or {@code --yes}, says so.
     *
     * @return false on a dry run, when the command should return the plan as its result
     */
    public boolean confirm(Result plan, String question) throws IOException {
        if (options.dryRun()) {
            return false;
        }
        console.show(plan);
        if (options.yes()) {
            return true;
        }
        if (!console.terminal()) {
            throw CliException.usage("there is no terminal to ask for confirmation. Nothing was changed.")
                    .advise("Add --yes to go ahead, or --dry-run to see the plan only.");
        }
        String answer = console.ask(question + " [y/N] ");
        if (answer == null || !answer.strip().matches("(?i)y|yes")) {
            throw CliException.failed("not confirmed. Nothing was changed.");
        }
        return true;
    }

    /** The same invocation with other streams, to capture what commands print. */
    public Invocation withConsole(Console other) {
        return new Invocation(other, environment, workspace, options, cancellation);
    }

    /** The same invocation with other global options. */
    public Invocation withOptions(Options other) {
        return new Invocation(console, environment, workspace, other, cancellation);
    }

    /** The same invocation, cancelled by {@code own} alone. */
    public Invocation withCancellation(Cancellation own) {
        return new Invocation(console, environment, workspace, options, own);
    }

    /** The same invocation with more environment variables, for the programs that commands start. */
    public Invocation withEnvironment(Map<String, String> more) {
        Map<String, String> merged = new HashMap<>(environment);
        merged.putAll(more);
        return new Invocation(console, merged, workspace, options, cancellation);
    }

    /** Runs a command line and returns its result unprinted. Every failure but an interrupt or I/O is a CliException. */
    public Result call(List<String> arguments) throws IOException, InterruptedException {
        Parser.Parsed parsed = Parser.parse(arguments);
        try {
            return parsed.command().run(withOptions(parsed.options().within(options)));
        } catch (IOException | InterruptedException | ClosedPipeException e) {
            throw e;
        } catch (Exception e) {
            throw Failures.explain(e);
        }
    }

    /** Runs a command line and prints its result or its error. */
    public ExitCode run(List<String> arguments) {
        Invocation inner = this;
        ExitCode outcome = ExitCode.OK;
        try {
            Parser.Parsed parsed = Parser.parse(arguments);
            inner = withOptions(parsed.options().within(options));
            if (parsed.remark() != null) {
                console.warn(parsed.remark());
            }
            try {
                Result result = parsed.command().run(inner);
                outcome = result.exitCode();
                inner.emit(result);
            } finally {
                console.flush();
            }
            return outcome;
        } catch (ClosedPipeException e) {
            return outcome;
        } catch (Exception | VirtualMachineError | LinkageError e) {
            return inner.report(e);
        }
    }

    /** The same, such that {@code own}, made on this thread, cancels this command alone. */
    public ExitCode run(List<String> arguments, Cancellation own) {
        try {
            return withCancellation(own).run(arguments);
        } finally {
            own.finish();
        }
    }

    private ExitCode report(Throwable cause) {
        CliException failure = Failures.explain(cause);
        console.error(failure);
        if (options.debug()) {
            StringWriter trace = new StringWriter();
            cause.printStackTrace(new PrintWriter(trace));
            trace.toString().replace('\t', ' ').lines().forEach(console::remark);
        }
        return failure.exitCode();
    }

    @Override
    public void close() {
        workspace.close();
    }
}
