package io.quorate.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;

/** The three standard streams. Results go to standard output, buffered; remarks and progress to standard error. */
public final class Console {
    /** Asks the person at the terminal. */
    public interface Prompter {
        /** The answer, or null at the end of input. */
        @Nullable
        String ask(String question) throws IOException;

        /** The terminal, if this holds it. A process can open only one. */
        default @Nullable Terminal terminal() {
            return null;
        }

        /** Shows a remark above a line that is being edited. False if none is. */
        default boolean printAbove(String text) {
            return false;
        }
    }

    private static final String ERASE_LINE = "\r\033[K";

    private final InputStream in;
    private final OutputStream out;
    private final PrintStream err;
    private final boolean terminal;
    private final boolean colour;
    private Prompter prompter = this::askOnStreams;
    private boolean statusShown;

    public Console(InputStream in, OutputStream out, OutputStream err, boolean terminal, boolean colour) {
        this.in = in;
        this.out = out;
        this.err = new PrintStream(err, true, UTF_8);
        this.terminal = terminal;
        this.colour = colour;
    }

    public InputStream in() {
        return in;
    }

    /** Whether a person is typing and watching. */
    public boolean terminal() {
        return terminal;
    }

    public boolean colour() {
        return colour;
    }

    public Page newPage() {
        return new Page(colour);
    }

    /** Adds a result to standard output. A stream that may pause calls {@link #flush} after it. */
    public void print(Result result, boolean json) {
        if (result.equals(Result.NONE) || result instanceof Result.Silent) {
            return;
        }
        write((json ? Json.write(result.json()) + "\n" : render(result)).getBytes(UTF_8));
    }

    /** Adds bytes to standard output as they are. Whoever passes users' data checks {@link #terminal} first. */
    public synchronized void write(byte[] bytes) {
        clearStatus();
        try {
            out.write(bytes);
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    public synchronized void flush() {
        try {
            out.flush();
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private static RuntimeException unwritable(IOException e) {
        return "Broken pipe".equals(e.getMessage())
                ? new ClosedPipeException()
                : CliException.failed("cannot write to standard output: " + e.getMessage());
    }

    /** One line on standard error; the parts are those of {@link Page#line}. */
    public void remark(@Nullable Object... parts) {
        toStandardError(newPage().line(parts).toString());
    }

    /** Shows a result, such as a plan, on standard error. */
    public void show(Result result) {
        toStandardError(render(result));
    }

    public void warn(String message) {
        remark(Style.WARN.of("warning: "), message);
    }

    public void error(CliException failure) {
        String label = failure.exitCode() == ExitCode.REFUSED ? "refused: " : "error: ";
        remark(Style.BAD.of(label), failure.getMessage());
        String advice = failure.advice();
        if (advice != null) {
            advice.lines().forEach(line -> remark(" ".repeat(label.length()), line));
        }
    }

    /** A bar on a terminal, and nothing elsewhere. A total of 0 means that it is unknown. */
    public Progress progress(String label, long total) {
        return new Progress(this, label, total);
    }

    /** For a line editor that owns the terminal. */
    public synchronized void promptWith(Prompter editor) {
        prompter = editor;
    }

    /** The shell's terminal, for a command that takes over the screen; null outside the shell. */
    public synchronized @Nullable Terminal editorsTerminal() {
        return prompter.terminal();
    }

    public @Nullable String ask(String question) throws IOException {
        Prompter current;
        synchronized (this) {
            clearStatus();
            flush();
            current = prompter;
        }
        return current.ask(Text.safe(question));
    }

    private @Nullable String askOnStreams(String question) throws IOException {
        toStandardError(question);
        return new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
    }

    private String render(Result result) {
        Page page = newPage();
        result.print(page);
        return page.toString();
    }

    private synchronized void toStandardError(String text) {
        clearStatus();
        if (terminal) {
            flush();
        }
        if (!prompter.printAbove(text)) {
            err.print(text);
        }
    }

    synchronized void showStatus(String line) {
        flush();
        // Wrapping is off meanwhile, since a wrapped line could not be erased.
        err.print(ERASE_LINE + "\033[?7l" + Text.safe(line) + "\033[?7h");
        statusShown = true;
    }

    synchronized void clearStatus() {
        if (statusShown) {
            err.print(ERASE_LINE);
            statusShown = false;
        }
    }
}
