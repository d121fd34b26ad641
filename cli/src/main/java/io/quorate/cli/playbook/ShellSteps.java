package io.quorate.cli.playbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.Deadline;
import io.quorate.cli.context.Setting;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Style;
import io.quorate.cli.output.Text;
import io.quorate.cli.plan.Gate;
import io.quorate.cli.plan.Plan;
import io.quorate.cli.plan.Run;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs exec steps. Values reach a script through its environment only. */
final class ShellSteps {
    private static final long POLL_MILLIS = 100;
    private static final int RELAY_BYTES = 64 * 1024;

    private final Invocation invocation;
    private final RunJournal journal;
    private final RunRecord record;

    ShellSteps(Invocation invocation, RunJournal journal, RunRecord record) {
        this.invocation = invocation;
        this.journal = journal;
        this.record = record;
    }

    /** A script that outlived a killed CLI must not run beside its own repetition. */
    static void awaitOrphan(Invocation invocation, @Nullable Event spawned) throws InterruptedException {
        if (spawned == null) {
            return;
        }
        long pid = Long.parseLong(spawned.message().split(" ", 2)[0]);
        for (boolean first = true;
                ProcessHandle.of(pid).map(ShellSteps::identity).orElse("").equals(spawned.message());
                first = false) {
            if (first) {
                invocation.console().remark("Waiting for process ", pid, " of step ", spawned.step(), " to end.");
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    /** Empty once the process has ended, even if nobody has reaped it. */
    private static String identity(ProcessHandle process) {
        ProcessHandle.Info info = process.info();
        return info.command().isEmpty()
                ? ""
                : process.pid() + " "
                        + info.startInstant().map(Object::toString).orElse("");
    }

    void run(String script, String key, Values values, Duration timeout) throws IOException, InterruptedException {
        List<String> node = values.get(Values.NODE + ".id");
        if (node.isEmpty()) {
            execute(script, key, values, timeout);
        } else {
            executeBehindGate(Long.parseLong(node.get(0)), script, key, values, timeout);
        }
    }

    /** What a script does to its node is unknown, so it counts as stopping it. */
    private void executeBehindGate(long id, String script, String key, Values values, Duration timeout)
            throws IOException, InterruptedException {
        Cluster cluster = Cluster.of(invocation);
        ClusterView view = cluster.observeMembers();
        Plan plan = new Plan("playbook step");
        plan.step("run the script for node " + id, run -> {
            Gate.consult(cluster, List.of(id), false, Gate.PATIENCE).verdict().enforce();
            run.markChanged();
            execute(script, key, values, timeout);
            run.await(
                    "node " + id,
                    Deadline.after(timeout),
                    later -> later.find(id) == null ? null : later.trouble(later.node(id)));
            return "node " + id + " is serving and caught up";
        });
        plan.mends(id);
        Run.carryOut(invocation, cluster, view, plan, timeout);
    }

    private void execute(String script, String key, Values values, Duration timeout)
            throws IOException, InterruptedException {
        // A file, since a server that the script starts would hold a pipe open, and die with it.
        Path output = Files.createTempFile(journal.folder(), "step-" + key + "-", ".log");
        // The script begins only when the journal has its process, so that none can run unknown to a resume.
        // It ignores Ctrl-C, which would otherwise look like its own failure, and is terminated below instead.
        ProcessBuilder builder = new ProcessBuilder(
                        "sh", "-c", "trap '' INT; read -r go && exec sh -ec \"$0\" </dev/null", script)
                .directory(new File(record.directory()))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        Map<String, String> environment = builder.environment();
        environment.putAll(invocation.environment());
        for (Setting setting : Setting.values()) {
            if (setting.variable() != null && record.settings().containsKey(setting.key())) {
                environment.put(setting.variable(), record.settings().get(setting.key()));
            }
        }
        environment.putAll(values.environment());
        Process process = builder.start();
        try (InputStream printed = new FileInputStream(output.toFile())) {
            journal.record(Event.now(journal.id(), Event.Kind.STEP_SPAWNED, key, identity(process.toHandle())));
            process.getOutputStream().write('\n');
            process.getOutputStream().close();
            follow(process, printed, timeout);
        } finally {
            if (process.isAlive()) {
                List<ProcessHandle> descendants = process.descendants().toList();
                process.destroy();
                descendants.forEach(ProcessHandle::destroy);
            }
        }
        if (process.exitValue() != 0) {
            throw CliException.failed("the script ended with status " + process.exitValue())
                    .advise("Its output is in " + output);
        }
    }

    private void follow(Process process, InputStream printed, Duration timeout)
            throws IOException, InterruptedException {
        long start = System.nanoTime();
        boolean ended;
        do {
            ended = process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS);
            new String(printed.readNBytes(RELAY_BYTES), UTF_8)
                    .lines()
                    .forEach(line -> invocation.console().remark(Style.DIM.of("  | "), line));
            if (!ended && System.nanoTime() - start >= timeout.toNanos()) {
                throw CliException.failed("the script did not end within " + Text.duration(timeout));
            }
        } while (!ended);
    }
}
