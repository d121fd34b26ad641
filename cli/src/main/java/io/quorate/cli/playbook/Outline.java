package io.quorate.cli.playbook;

import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Style;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The plan of a run: the steps that are left, with values put in and loops in the order that is safe now. */
public record Outline(String playbook, @Nullable String cluster, List<Line> steps, List<Line> onFailure)
        implements Result {
    public record Line(String step, String name, String action) {}

    static Outline of(
            Invocation invocation, Playbook playbook, Values values, History history, @Nullable String cluster)
            throws IOException, InterruptedException {
        Builder builder = new Builder(invocation, playbook, history);
        return new Outline(
                playbook.name(),
                cluster,
                history.failure() != null ? List.of() : builder.lines(playbook.steps(), "", values),
                builder.lines(playbook.onFailure(), History.ON_FAILURE, values));
    }

    static String describe(Step step, Values values) {
        Step.Action action = step.action();
        if (action instanceof Step.Run run) {
            return CommandTemplate.display(run.command().bind(values));
        }
        if (action instanceof Step.Wait wait) {
            return "wait until " + describe(wait.condition(), values);
        }
        if (action instanceof Step.Exec exec) {
            return "exec: " + exec.script().strip();
        }
        if (action instanceof Step.Pause pause) {
            return ("pause " + String.join(" ", pause.duration().expand(values.byName()))).strip();
        }
        return "for each of " + ((Step.ForEach) action).source();
    }

    static String describe(Step.Condition condition, Values values) {
        return CommandTemplate.display(condition.command().bind(values))
                + (condition.match() == null
                        ? " succeeds"
                        : " shows " + JsonMatch.display(condition.match(), values.byName()));
    }

    @Override
    public void print(Page page) {
        page.line(Style.BOLD.of("Plan: " + playbook + (cluster == null ? "" : " on " + cluster)));
        steps.forEach(line -> print(page, line));
        onFailure.forEach(line -> print(page, line));
    }

    private static void print(Page page, Line line) {
        page.line("  ", Style.DIM.of("[" + line.step + "] "), line.action);
    }

    private static final class Builder {
        private final Invocation invocation;
        private final Playbook playbook;
        private final History history;
        private @Nullable ClusterView view;

        Builder(Invocation invocation, Playbook playbook, History history) {
            this.invocation = invocation;
            this.playbook = playbook;
            this.history = history;
        }

        List<Line> lines(List<Step> steps, String prefix, Values values) throws IOException, InterruptedException {
            List<Line> lines = new ArrayList<>();
            for (int i = 0; i < steps.size(); i++) {
                Step step = steps.get(i);
                String key = prefix + (i + 1);
                if (history.settled(key) || !step.appliesTo(values)) {
                    continue;
                }
                if (step.action() instanceof Step.ForEach loop) {
                    lines.addAll(lines(loop, key, values));
                } else {
                    String guard = step.unless() == null ? "" : ", unless " + describe(step.unless(), values);
                    lines.add(new Line(key, step.name(), describe(step, values) + guard));
                }
            }
            return lines;
        }

        private List<Line> lines(Step.ForEach loop, String key, Values values)
                throws IOException, InterruptedException {
            if (view == null && NodeGroup.named(loop.source()) != null) {
                view = Cluster.of(invocation).observeMembers();
            }
            List<Line> lines = new ArrayList<>();
            for (Round round : Round.of(playbook, loop, values, view, history.rounds(key))) {
                if (!history.settled(round.key(key))) {
                    lines.addAll(lines(loop.steps(), round.key(key) + ".", round.values()));
                }
            }
            return lines;
        }
    }
}
