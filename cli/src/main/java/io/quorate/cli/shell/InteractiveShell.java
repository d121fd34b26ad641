package io.quorate.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.cli.Cancellation;
import io.quorate.cli.Failures;
import io.quorate.cli.Parser;
import io.quorate.cli.output.Console;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Style;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReader.Option;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.LineReaderImpl;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.InfoCmp.Capability;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** The read-and-run loop on a terminal. */
final class InteractiveShell implements Interpreter.Editor, Console.Prompter {
    private final Terminal terminal;
    private final Interpreter interpreter;
    private final Console console;
    private final ClusterMonitor monitor;
    private final HistoryFile historyFile;
    private final LineReaderImpl reader;
    private volatile @Nullable Cancellation running;
    private volatile String shownPrompt = "";
    private boolean savingHistory = true;

    private InteractiveShell(Terminal terminal, Interpreter interpreter) throws IOException {
        CommandSpec root = Parser.everything().getCommandSpec();
        this.terminal = terminal;
        this.interpreter = interpreter;
        this.console = interpreter.invocation().console();
        this.monitor = new ClusterMonitor(interpreter, this::refreshPrompt);
        this.historyFile = new HistoryFile(interpreter.invocation().home(), root);
        this.reader = new LineReaderImpl(terminal, "quorate");
        reader.setParser(new LineParser());
        reader.setCompleter(new LineCompleter(root, interpreter, monitor));
        if (console.colour()) {
            reader.setHighlighter(new LineHighlighter(root));
        }
        reader.setOpt(Option.DISABLE_EVENT_EXPANSION);
        reader.unsetOpt(Option.INSERT_TAB);
        reader.unsetOpt(Option.COMPLETE_MATCHER_TYPO);
        reader.setVariable(LineReader.HISTORY_SIZE, HistoryFile.MAX_LINES);
    }

    @Override
    public Terminal terminal() {
        return terminal;
    }

    static void run(Interpreter interpreter) throws IOException {
        try (Terminal terminal = TerminalBuilder.builder()
                .system(true)
                .encoding(UTF_8)
                .dumb(true)
                .build()) {
            InteractiveShell shell = new InteractiveShell(terminal, interpreter);
            try (ClusterMonitor monitor = shell.monitor) {
                monitor.start();
                shell.loop();
            }
        }
    }

    private void loop() {
        interpreter.attach(this);
        console.promptWith(this);
        terminal.handle(Terminal.Signal.INT, signal -> cancel());
        withHistoryFile(() -> historyFile.load().forEach(reader.getHistory()::add));
        console.remark(Style.DIM.of("Tab completes, Ctrl-R searches, Ctrl-D leaves; help lists the commands."));
        if (monitor.target() == null) {
            console.remark(Style.DIM.of("To begin: connect HOST:PORT, or local up."));
        }
        while (!interpreter.ended() && !interpreter.invocation().cancellation().cancelled()) {
            try {
                shownPrompt = prompt();
                execute(reader.readLine(shownPrompt));
            } catch (UserInterruptException e) {
                // Ctrl-C only abandons the line.
            } catch (EndOfFileException e) {
                return;
            }
        }
    }

    /** Pasted text may hold several lines. Like a script, it stops at the first that fails. */
    private void execute(String text) {
        Cancellation cancellation = new Cancellation();
        running = cancellation;
        try {
            for (String line : text.lines().toList()) {
                withHistoryFile(() -> historyFile.add(line));
                if (interpreter.execute(line, cancellation) != ExitCode.OK
                        || interpreter.ended()
                        || cancellation.cancelled()) {
                    break;
                }
            }
        } finally {
            running = null;
            cancellation.finish();
            monitor.lookSoon();
        }
    }

    private void cancel() {
        Cancellation cancellation = running;
        if (cancellation != null) {
            cancellation.cancel();
        }
    }

    private interface FileAction {
        void run() throws IOException;
    }

    private void withHistoryFile(FileAction action) {
        try {
            if (savingHistory) {
                action.run();
            }
        } catch (IOException e) {
            savingHistory = false;
            console.warn("history will not be saved: " + Failures.explain(e).getMessage());
        }
    }

    private String prompt() {
        return Prompt.of(
                console.newPage(),
                monitor.target(),
                monitor.view(),
                interpreter.invocation().currentZnode());
    }

    /** On the monitor's thread. */
    private void refreshPrompt() {
        String prompt = prompt();
        if (!prompt.equals(shownPrompt)
                && reader.isReading()
                && !terminal.getType().startsWith(Terminal.TYPE_DUMB)) {
            shownPrompt = prompt;
            reader.setPrompt(prompt);
            try {
                reader.callWidget(LineReader.REDISPLAY);
            } catch (IllegalStateException e) {
                // Enter was pressed meanwhile, and the next prompt is made afresh.
            }
        }
    }

    @Override
    public boolean printAbove(String text) {
        boolean reading = reader.isReading();
        if (reading) {
            reader.printAbove(text);
        }
        return reading;
    }

    @Override
    public @Nullable String ask(String question) {
        return read(question, null);
    }

    @Override
    public @Nullable String askSecret(String question) {
        return read(question, '\0');
    }

    /** A reader of its own keeps answers out of the history. */
    private @Nullable String read(String question, @Nullable Character mask) {
        try {
            return LineReaderBuilder.builder()
                    .terminal(terminal)
                    .parser(new LineParser())
                    .option(Option.DISABLE_EVENT_EXPANSION, true)
                    .build()
                    .readLine(question.replace("%", "%%"), mask);
        } catch (UserInterruptException | EndOfFileException e) {
            return null;
        }
    }

    @Override
    public List<String> history() {
        List<String> lines = new ArrayList<>();
        reader.getHistory().forEach(entry -> {
            if (historyFile.harmless(entry.line())) {
                lines.add(entry.line());
            }
        });
        return lines;
    }

    @Override
    public void clear() {
        terminal.puts(Capability.clear_screen);
        terminal.flush();
    }
}
