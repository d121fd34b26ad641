package io.quorate.acceptance.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A process that does not outlive the test JVM, even if that is killed outright. */
public final class Child implements AutoCloseable {
    private final Process process;
    private final Process guard;

    public Child(ProcessBuilder builder) {
        process = Unchecked.get(builder::start);
        guard = guard(process.toHandle());
    }

    /** Starts a shell that kills the target if its input, which this JVM holds, ends without a line. */
    static Process guard(ProcessHandle target) {
        // A container's first process runs as another user, and would outlive bubblewrap.
        String script = "trap '' INT TERM; read dismissed || kill -9 $1 $(cat /proc/$1/task/$1/children)";
        return Unchecked.get(new ProcessBuilder("sh", "-c", script, "sh", Long.toString(target.pid()))::start);
    }

    static void dismiss(Process guard) {
        if (guard.isAlive()) {
            Unchecked.run(() -> {
                try (OutputStream input = guard.getOutputStream()) {
                    input.write('\n');
                }
                guard.waitFor();
            });
        }
    }

    /** Runs a short program that must succeed, and returns all that it printed. */
    public static String output(ProcessBuilder builder) {
        return Unchecked.get(() -> {
            Process process = builder.redirectErrorStream(true).start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.waitFor() != 0) {
                throw new AssertionError(builder.command() + " failed:\n" + output);
            }
            return output;
        });
    }

    /** Sends a signal, named as for kill(1). */
    public static void signal(long pid, String signal) {
        Unchecked.run(() -> new ProcessBuilder("sh", "-c", "kill -" + signal + " " + pid)
                .start()
                .waitFor());
    }

    public Process process() {
        return process;
    }

    public int awaitExit() {
        return awaitExit(Patience.LIMIT);
    }

    int awaitExit(Duration limit) {
        if (!Unchecked.get(() -> process.waitFor(limit.toSeconds(), TimeUnit.SECONDS))) {
            throw new AssertionError("still running after " + limit + ": " + process.info());
        }
        dismiss(guard);
        return process.exitValue();
    }

    /** Sends SIGKILL to the process and all its descendants, and returns them without waiting. */
    List<ProcessHandle> killTree() {
        List<ProcessHandle> tree = new ArrayList<>();
        if (process.isAlive()) {
            tree.addAll(process.descendants().toList());
            tree.add(process.toHandle());
            tree.forEach(ProcessHandle::destroyForcibly);
        }
        return tree;
    }

    /** Waits until the processes have let go of their ports and locks. An orphan may linger unreaped after that. */
    static void awaitGone(List<ProcessHandle> killed) {
        Patience.await("the end of " + killed)
                .until(() -> killed.stream().allMatch(one -> !one.isAlive() || ProcFs.isZombie(one.pid())));
    }

    @Override
    public void close() {
        awaitGone(killTree());
        awaitExit();
    }
}
