package io.quorate.acceptance.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.acceptance.harness.Harness;
import io.quorate.acceptance.harness.Implementation;
import io.quorate.acceptance.harness.Patience;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A real terminal: one window of a tmux server of its own, with the launcher on the PATH. */
final class Tmux implements AutoCloseable {
    private final Path socket;
    private final Map<String, String> environment;

    private Tmux(Path socket, Map<String, String> environment) {
        this.socket = socket;
        this.environment = environment;
    }

    /** Runs a line of shell in {@code home}, which is also QUORATE_HOME. */
    static Tmux open(Harness harness, Path home, String command) throws Exception {
        ProcessBuilder launcher = Implementation.QUORATE.launcher(Implementation.LIGHT_JVM, List.of());
        Map<String, String> environment = launcher.environment();
        environment.put("PATH", Path.of(launcher.command().get(0)).getParent() + ":" + environment.get("PATH"));
        environment.put("QUORATE_HOME", home.toString());
        environment.put("HOME", home.toString());
        environment.put("LANG", "C.UTF-8");
        environment.put("SHELL", "/bin/sh");
        environment.remove("NO_COLOR");
        Tmux tmux = harness.own(new Tmux(harness.folder().resolve("tmux"), environment));
        tmux.call(
                "new-session", "-d", "-x", "140", "-y", "50", "-c", home.toString(), command + "; echo ended $?; cat");
        return tmux;
    }

    Tmux type(String text) throws Exception {
        call("send-keys", "-l", "--", text);
        return this;
    }

    /** Keys by tmux's names, such as Tab or C-c. */
    Tmux press(String... keys) throws Exception {
        for (String key : keys) {
            call("send-keys", key);
        }
        return this;
    }

    Tmux enter(String line) throws Exception {
        return type(line).press("Enter");
    }

    /** As a terminal pastes: in brackets, if the program has asked for them. */
    Tmux paste(String text) throws Exception {
        call("set-buffer", text);
        call("paste-buffer", "-p");
        return this;
    }

    String screen() throws Exception {
        return call("capture-pane", "-p", "-J").replaceAll(" +\n", "\n").stripTrailing();
    }

    String screenWithColours() throws Exception {
        return call("capture-pane", "-p", "-e");
    }

    Tmux awaitText(String text) {
        Patience.await("'" + text + "' on the screen").until(this::screen, screen -> screen.contains(text));
        return this;
    }

    /** Waits until the screen ends with the text, as it does while that is being typed. */
    Tmux awaitEnd(String text) {
        Pattern end = Pattern.compile(Pattern.quote(text) + "\\z");
        Patience.await("'" + text + "' at the end of the screen").until(this::screen, end.asPredicate());
        return this;
    }

    private String call(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("tmux", "-u", "-f", "/dev/null", "-S", socket.toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(command + ": " + output);
        }
        return output;
    }

    @Override
    public void close() throws IOException, InterruptedException {
        call("kill-server");
    }
}
