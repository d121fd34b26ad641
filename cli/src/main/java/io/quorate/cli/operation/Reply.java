package io.quorate.cli.operation;

import io.quorate.agent.api.ReconfigureOrder;
import io.quorate.agent.api.TransferOrder;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.CommitCheck;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.cluster.ProcessEvidence;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What came of the last {@link Action}. */
public sealed interface Reply {
    Reply NONE = new None();

    /** It was done, and there is nothing to tell. */
    record None() implements Reply {}

    /** It failed, and may have had its effect all the same. */
    record Failed(Failure failure) implements Reply {}

    /** It certainly had no effect. */
    record Declined(Failure failure) implements Reply {}

    /** It certainly had no effect, and may be allowed in a while. */
    record Deferred(Failure reason) implements Reply {}

    /** The operator pressed Ctrl-C. */
    record Cancelled() implements Reply {}

    /**
     * This run holds the lock.
     *
     * @param askedMillis a time no later than the one at which that was true
     * @param stop what is on record
     * @param script whether the script of that stop is still at work
     */
    record Locked(long askedMillis, @Nullable Stop stop, LocalProcess.Life script) implements Reply {}

    /** Either an objection, or the list of what could not be checked. */
    record Checked(@Nullable Failure objection, List<String> unchecked) implements Reply {}

    record Marked(ProcessEvidence process) implements Reply {}

    record Inspected(Map<String, String> enforced, List<String> differences, List<String> unchecked) implements Reply {}

    record Spawned(LocalProcess process) implements Reply {}

    /** The script has ended, or the agent has had its order. */
    record Ended(@Nullable Failure failure) implements Reply {}

    /** A node that was asked after this view was taken, so that having the leader's zxid means that it keeps up. */
    record Found(ClusterView earlier, NodeReport node) implements Reply {}

    record Reconfigured(ReconfigureOrder.Result result) implements Reply {}

    record Transferred(TransferOrder.Result result) implements Reply {}

    record Served(String result, List<String> unchecked) implements Reply {}

    record Probed(CommitCheck commit) implements Reply {}
}
