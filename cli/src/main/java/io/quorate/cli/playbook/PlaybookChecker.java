package io.quorate.cli.playbook;

import io.quorate.cli.context.Durations;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds what is wrong with a playbook's meaning, without touching a cluster. */
final class PlaybookChecker {
    private static final Set<String> TAKE_SHELL_TEXT = Set.of("--exec", "--rollback");

    /** A playbook, which may be run only if it has no problems. */
    record Checked(Playbook playbook, List<Problem> problems) {
        Playbook orThrow() {
            if (!problems.isEmpty()) {
                throw CliException.usage(problems.get(0).toString())
                        .advise(
                                problems.size() == 1
                                        ? ""
                                        : "There are " + problems.size() + " problems; playbook check lists them.");
            }
            return playbook;
        }
    }

    private final YamlReader yaml;
    private final Map<String, Parameter> parameters = new HashMap<>();
    private final @Nullable Values actual;

    private PlaybookChecker(YamlReader yaml, @Nullable Values actual) {
        this.yaml = yaml;
        this.actual = actual;
    }

    /** Checks with the values of a run or, if there are none, with made-up ones. */
    static Checked check(Library.Source source, @Nullable Values actual) {
        YamlReader yaml = new YamlReader(source.file());
        Playbook playbook = new PlaybookParser(yaml).parse(source.text());
        new PlaybookChecker(yaml, actual).check(playbook);
        return new Checked(
                playbook,
                yaml.problems().stream()
                        .distinct()
                        .sorted(Comparator.comparingInt(Problem::line))
                        .toList());
    }

    private void check(Playbook playbook) {
        Values samples = new Values(Map.of()).withRun("run");
        for (Parameter parameter : playbook.parameters()) {
            String name = parameter.name();
            if (List.of(Values.NODE, Values.ITEM, Values.RUN).contains(name) || NodeGroup.named(name) != null) {
                yaml.report(
                        parameter.line(), "'" + name + "' has a meaning of its own; give the parameter another name");
            }
            parameters.put(name, parameter);
            List<String> sample =
                    parameter.defaults().isEmpty() ? List.of(parameter.type().sample()) : parameter.defaults();
            samples = samples.with(name, parameter.type(), sample);
        }
        Values values = actual == null ? samples : actual;
        playbook.steps().forEach(step -> check(step, values));
        playbook.onFailure().forEach(step -> check(step, values));
    }

    private void check(Step step, Values values) {
        String when = step.when();
        if (when != null && !parameters.containsKey(when)) {
            yaml.report(
                    step.line(), "'when' takes the bare name of a parameter, and there is none named '" + when + "'");
        }
        if (actual != null && !step.appliesTo(actual)) {
            return;
        }
        if (step.unless() != null) {
            check(step.unless(), values);
        }
        if (step.timeout() != null) {
            checkDuration(step.line(), step.timeout(), values);
        }
        Step.Action action = step.action();
        if (action instanceof Step.Run run) {
            check(run.command(), values, false);
        } else if (action instanceof Step.Wait wait) {
            check(wait.condition(), values);
        } else if (action instanceof Step.Pause pause) {
            checkDuration(step.line(), pause.duration(), values);
        } else if (action instanceof Step.Exec exec) {
            check(step.line(), exec, values);
        } else if (action instanceof Step.ForEach loop) {
            check(step.line(), loop, values);
        }
    }

    private void check(int line, Step.Exec exec, Values values) {
        for (String name : new Template(exec.script()).references()) {
            if (values.byName().containsKey(name)) {
                yaml.report(
                        line,
                        "nothing is spliced into shell text; for ${" + name + "} write \"$" + Values.variable(name)
                                + "\"");
            }
        }
        if (exec.stopsWithin() != null) {
            checkDuration(line, exec.stopsWithin(), values);
            if (values.node() == null) {
                yaml.report(line, "'stops-within' belongs in a loop over nodes; no other script is watched");
            }
        }
    }

    private void check(int line, Step.ForEach loop, Values values) {
        List<Values> rounds = new ArrayList<>();
        Parameter list = parameters.get(loop.source());
        if (NodeGroup.named(loop.source()) != null) {
            rounds.add(values.withNode("1", "host"));
        } else if (list != null && list.list()) {
            values.get(list.name()).forEach(item -> rounds.add(values.with(Values.ITEM, list.type(), List.of(item))));
        } else {
            yaml.report(line, "'for-each' takes nodes, voters, observers or the name of a list parameter");
        }
        rounds.forEach(round -> loop.steps().forEach(step -> check(step, round)));
    }

    private void check(Step.Condition condition, Values values) {
        check(condition.command(), values, true);
        if (condition.match() != null) {
            JsonMatch.templates(condition.match())
                    .forEach(template -> known(condition.command().line(), template, values));
        }
    }

    private void check(CommandTemplate command, Values values, boolean asCondition) {
        try {
            List<Template> words = command.words();
            boolean resolved = true;
            for (int i = 0; i < words.size(); i++) {
                resolved = known(command.line(), words.get(i), values) && resolved;
                if (resolved && !words.get(i).references().isEmpty()) {
                    checkPlace(i == 0 ? null : words.get(i - 1).text(), words.get(i));
                }
            }
            if (resolved) {
                CommandRules.check(command.bind(values), asCondition);
            }
        } catch (CliException e) {
            yaml.report(command.line(), e.getMessage());
        }
    }

    /** Values may be operands, or the values of options, and shell text only as a whole. */
    private void checkPlace(@Nullable String previous, Template word) {
        String text = word.text();
        if (previous == null || (text.startsWith("-") && !text.matches("(?s)--[a-z-]+=.*"))) {
            throw CliException.usage("a parameter cannot name a command or an option, as in " + text);
        }
        boolean attached = text.startsWith("-");
        String option = attached ? text.substring(0, text.indexOf('=')) : previous;
        Template value = attached ? new Template(text.substring(option.length() + 1)) : word;
        List<Parameter> used = word.references().stream()
                .map(name -> parameters.get(name.split("\\.", 2)[0]))
                .filter(parameter -> parameter != null)
                .toList();
        if (TAKE_SHELL_TEXT.contains(option)
                && !(value.isOneReference() && used.size() == 1 && used.get(0).type() == ParameterType.COMMAND)) {
            throw CliException.usage("nothing is spliced into the shell text of " + option
                    + "; give one parameter of type command, or use $QUORATE_NODE_ID and $QUORATE_PARAM_NAME");
        }
        if (word.references().size() > 1 && used.stream().anyMatch(Parameter::list)) {
            throw CliException.usage(text + " joins a list with another value; use for-each");
        }
        if (!attached && previous.matches("-[a-z-]+") && used.stream().anyMatch(Parameter::mayBeUnset)) {
            throw CliException.usage(text + " may be unset, which would leave " + previous + " without a value; write "
                    + previous + "=" + text + ", or put it first");
        }
    }

    private void checkDuration(int line, Template duration, Values values) {
        try {
            if (known(line, duration, values)) {
                duration.expand(values.byName()).forEach(Durations::parse);
            }
        } catch (CliException e) {
            yaml.report(line, e.getMessage());
        }
    }

    private boolean known(int line, Template template, Values values) {
        List<String> unknown = template.references().stream()
                .filter(name -> !values.byName().containsKey(name))
                .toList();
        unknown.forEach(name -> yaml.report(
                line,
                name.startsWith("${")
                        ? name + " lacks its closing brace"
                        : "${" + name + "} is not known here; there are: "
                                + Text.list(values.byName().keySet())));
        return unknown.isEmpty();
    }
}
