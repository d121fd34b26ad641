package io.quorate.cli.plan;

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
 */
public record Outcome(
        String operation,
        List<Done> steps,
        ClusterView.Health health,
        @Nullable Long leader,
        int failureTolerance,
        String connectString,
        @Nullable String journal)
        implements Result {

    /** One finished step. */
    public record Done(String result, long millis) {}

    static Outcome of(String operation, List<Done> steps, ClusterView view, @Nullable String journal) {
        NodeReport leader = view.leader();
        return new Outcome(
                operation,
                steps,
                view.health(),
                leader == null ? null : leader.id(),
                view.failureTolerance(),
                view.nodes().stream()
                        .map(NodeReport::address)
                        .filter(Objects::nonNull)
                        .map(Object::toString)
                        .collect(Collectors.joining(",")),
                journal);
    }

    @Override
    public void print(Page page) {
        page.line(
                Style.GOOD.of(steps.isEmpty() ? "Nothing to do." : "The " + operation + " is done."),
                " The cluster is ",
                health,
                leader == null ? "" : ", led by node " + leader + ",",
                " and survives " + Text.count(failureTolerance, "failure") + ".");
    }
}
