package io.quorate.cli.operation;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Style;
import io.quorate.cli.output.Text;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A plan that was carried out, and the cluster afterwards.
 *
 * @param steps empty if there was nothing to do
 * @param journal the folder of the run's journal
 * @param unchecked what could not be checked or proved
 */
public record Outcome(
        String operation,
        List<FinishedStep> steps,
        ClusterView.Health health,
        @Nullable Long leader,
        int failureTolerance,
        String connectString,
        @Nullable String journal,
        List<String> unchecked)
        implements Result {

    public static Outcome of(OperationState state, ClusterView view, @Nullable String journal) {
        return of(
                state.operation().name(),
                state.ledger().done(),
                view,
                journal,
                state.ledger().unchecked());
    }

    /** The same run, with a later view of the cluster. */
    public Outcome seenIn(ClusterView view) {
        return of(operation, steps, view, journal, unchecked);
    }

    private static Outcome of(
            String operation,
            List<FinishedStep> steps,
            ClusterView view,
            @Nullable String journal,
            List<String> unchecked) {
        NodeReport leader = view.leader();
        return new Outcome(
                operation,
                steps,
                view.health(),
                leader == null ? null : leader.id(),
                view.failureTolerance(),
                view.nodes().stream()
                        .map(NodeReport::clientAddress)
                        .filter(Objects::nonNull)
                        .map(Object::toString)
                        .collect(Collectors.joining(",")),
                journal,
                unchecked);
    }

    @Override
    public void print(Page page) {
        String ending = steps.stream().allMatch(FinishedStep::proved)
                ? " is done."
                : " has ended, with restarts that could not be proved.";
        page.line(
                Style.GOOD.of(steps.isEmpty() ? "Nothing to do." : "The " + operation + ending),
                " The cluster is ",
                health,
                leader == null ? "" : ", led by node " + leader + ",",
                " and survives " + Text.count(failureTolerance, "failure") + ".");
        unchecked.forEach(what -> page.line(Style.WARN.of("warning: "), what));
    }
}
