package io.quorate.cli.runner;

import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.StopCheck;
import io.quorate.cli.operation.Failure;
import io.quorate.cli.operation.Gate;
import io.quorate.cli.operation.LocalProcess;
import io.quorate.cli.operation.Means;
import io.quorate.cli.operation.Reply;
import io.quorate.cli.operation.Stop;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a view does not show about a stop: ports, configs, files, and other commands. None of it changes anything. */
public final class StopChecks {
    private final Cluster cluster;

    public StopChecks(Cluster cluster) {
        this.cluster = cluster;
    }

    /** For a stop that the gate allows on this view. */
    public Reply.Checked check(ClusterView view, Collection<Long> ids) throws InterruptedException {
        return judge(view, ids, inspect(view, ids));
    }

    Reply.Checked check(ClusterView view, long id, Means means) throws InterruptedException {
        return judge(view, List.of(id), relevant(inspect(view, List.of(id)), id, means));
    }

    /** A rollback replaces what is wrong on its own node, and a new pod does not start from the old one's config. */
    static List<StopCheck.Finding> relevant(List<StopCheck.Finding> findings, long id, Means means) {
        return findings.stream()
                .filter(finding -> means != Means.ROLLBACK || finding.node() != id)
                .filter(finding -> means != Means.POD || finding.subject() != StopCheck.Subject.CONFIG)
                .toList();
    }

    /** Reads the configs and files that matter if any of these nodes stops. */
    List<StopCheck.Finding> inspect(ClusterView view, Collection<Long> ids) throws InterruptedException {
        return StopCheck.of(cluster, view, ids).findings();
    }

    Reply.Checked judge(ClusterView view, Collection<Long> ids, List<StopCheck.Finding> findings)
            throws InterruptedException {
        StopCheck files = StopCheck.judge(view, ids, findings);
        if (files.objection() != null) {
            return objection(files.objection(), files.advice());
        }
        String blocked = Gate.needsDowntime(view, ids) ? null : ElectionPorts.objection(cluster, view, ids);
        return blocked == null
                ? new Reply.Checked(null, files.unchecked())
                : objection(blocked, "Open the port first. To see all links: quorate probe");
    }

    private static Reply.Checked objection(String reason, @Nullable String advice) {
        return new Reply.Checked(new Failure(ExitCode.REFUSED, reason, advice), List.of());
    }

    /** Throws if another command holds the lock, or has left a stop that is not over. */
    public void requireNoOtherStop(Invocation invocation, ClusterView view, Set<Long> ids)
            throws IOException, InterruptedException {
        try (LockZnodes znodes = new LockZnodes(cluster, () -> view)) {
            ClusterLock lock = SharedLock.lock(invocation, znodes, "check");
            LockStore.Contents seen = znodes.read();
            Stop stop = seen.stop();
            if (stop != null && ids.equals(Set.of(stop.node()))) {
                // So that the very command that a roll runs with --exec may ask.
                return;
            }
            LockStore.Holder rival = lock.rival(seen);
            if (rival != null) {
                throw CliException.refused(rival.explain()).advise("Wait for it.");
            }
            LocalProcess.Life script = lock.scriptOf(stop);
            long nowMillis = System.currentTimeMillis();
            if (stop != null
                    && (script == LocalProcess.Life.RUNNING || stop.stage(view, nowMillis) != Stop.Stage.OVER)) {
                throw CliException.refused(stop.explain(view, script)).advise(stop.advice(script, nowMillis));
            }
        }
    }
}
