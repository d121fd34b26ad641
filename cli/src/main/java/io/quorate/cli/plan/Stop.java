package io.quorate.cli.plan;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The replicated note that a node is being stopped. It is written before the stop and outlives the CLI.
 *
 * @param dueMillis the time of day until which the stop may yet happen, or the node be on its way back
 * @param command the process of the {@code --exec} command or the script, once it runs
 */
public record Stop(
        String token,
        long node,
        String operation,
        Incarnation before,
        long dueMillis,
        @Nullable LocalProcess command) {

    /** Where the stop has got to. */
    public enum Stage {
        /** The node is back, or no member any more: others may stop. */
        OVER,
        /** The node looks well, but the order to stop may still be on its way. */
        AWAITED,
        /** The node is down, and may yet come back by itself. */
        UNDER_WAY,
        /** The node has not come back in time. */
        OVERDUE
    }

    public static Stop of(NodeReport node, ClusterView view, String operation, Duration timeout) {
        long due = System.currentTimeMillis() + timeout.toMillis();
        return new Stop(UUID.randomUUID().toString(), node.id(), operation, Incarnation.of(node, view), due, null);
    }

    public Stop by(ProcessHandle process) {
        return new Stop(token, node, operation, before, dueMillis, LocalProcess.of(process));
    }

    /** The same stop once its command has ended, with this long left to happen. */
    public Stop dueIn(Duration time) {
        return new Stop(token, node, operation, before, System.currentTimeMillis() + time.toMillis(), null);
    }

    /** The same stop, which only a restart after this report can end early. */
    public Stop from(NodeReport report, ClusterView view) {
        return new Stop(token, node, operation, Incarnation.of(report, view), dueMillis, command);
    }

    /** The same stop, with nothing more to be expected of it. */
    public Stop abandoned() {
        return new Stop(token, node, operation, before, 0, command);
    }

    public Stage stage(ClusterView view, long nowMillis) {
        NodeReport report = view.find(node);
        boolean late = nowMillis >= dueMillis;
        if (report == null) {
            return Stage.OVER;
        }
        if (view.trouble(report) == null) {
            return late || before.succeededBy(report, view) ? Stage.OVER : Stage.AWAITED;
        }
        return late ? Stage.OVERDUE : Stage.UNDER_WAY;
    }

    /** Whether a command that was started for this stop may still be at work. */
    boolean commandMayRun() {
        return command != null && !command.knownGone();
    }

    /** Why no other node may stop meanwhile. */
    public String explain(ClusterView view) {
        String trouble = view.trouble(view.node(node));
        return trouble == null
                ? "an earlier " + operation + " may be about to stop node " + node
                : "node " + node + " has not come back from an earlier " + operation + " (" + trouble + ")";
    }

    public String advice() {
        return "Bring node " + node + " back (quorate restart " + node + " --exec CMD), or replace or remove it.";
    }
}
