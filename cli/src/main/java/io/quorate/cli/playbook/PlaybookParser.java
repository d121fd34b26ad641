package io.quorate.cli.playbook;

import io.quorate.cli.Words;
import io.quorate.cli.output.CliException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Turns YAML into a {@link Playbook}. Mistakes of shape go to the reader; what could be read is returned. */
final class PlaybookParser {
    static final List<String> TOP_KEYS = List.of("name", "description", "parameters", "steps", "on-failure");
    static final List<String> PARAMETER_KEYS = List.of("type", "description", "default", "required", "list");
    static final List<String> STEP_KEYS = List.of(
            "name",
            "run",
            "wait",
            "exec",
            "pause",
            "for-each",
            "steps",
            "when",
            "unless",
            "timeout",
            "may-fail",
            "stops-within");
    static final List<String> CONDITION_KEYS = List.of("command", "match");

    private static final List<String> ACTIONS = List.of("run", "wait", "exec", "pause", "for-each");
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9-]{0,63}");

    private final YamlReader yaml;

    PlaybookParser(YamlReader yaml) {
        this.yaml = yaml;
    }

    Playbook parse(String text) {
        Node root = yaml.parse(text);
        Map<String, Node> keys = yaml.mapping(root, "a playbook", TOP_KEYS);
        if (root != null && !keys.containsKey("name")) {
            yaml.report(root, "the playbook has no 'name'");
        }
        String name = yaml.text(keys.get("name"), "'name'");
        if (name != null) {
            checkName(Objects.requireNonNull(keys.get("name")), name);
        }
        List<Parameter> parameters = new ArrayList<>();
        yaml.mapping(keys.get("parameters"), "'parameters'", List.of())
                .forEach((key, node) -> parameters.add(parameter(key, node)));
        return new Playbook(
                Objects.requireNonNullElse(name, ""),
                description(keys),
                parameters,
                root == null ? List.of() : requiredSteps(root, keys, false),
                steps(keys.get("on-failure"), "'on-failure'", false));
    }

    private void checkName(Node node, String name) {
        if (!NAME.matcher(name).matches()) {
            yaml.report(node, "'" + name + "' is not a name: use up to 64 lower-case letters, digits and hyphens");
        }
    }

    private String description(Map<String, Node> keys) {
        return Objects.requireNonNullElse(yaml.text(keys.get("description"), "'description'"), "")
                .strip();
    }

    private Parameter parameter(String name, Node node) {
        checkName(node, name);
        Map<String, Node> keys = yaml.mapping(node, "a parameter", PARAMETER_KEYS);
        ParameterType type = ParameterType.STRING;
        List<String> defaults = new ArrayList<>();
        boolean list = yaml.flag(keys.get("list"), "'list'");
        boolean required = yaml.flag(keys.get("required"), "'required'");
        Node at = keys.getOrDefault("type", node);
        try {
            type = ParameterType.named(Objects.requireNonNullElse(yaml.text(keys.get("type"), "'type'"), "string"));
            Node given = keys.get("default");
            if (given != null) {
                at = given;
                for (String value : list && given instanceof SequenceNode ? texts(given) : texts(List.of(given))) {
                    defaults.add(type.normalise(value));
                }
                if (required) {
                    yaml.report(given, "a required parameter cannot have a default");
                }
            }
        } catch (CliException e) {
            yaml.report(at, "parameter " + name + ": " + e.getMessage());
        }
        return new Parameter(YamlReader.line(node), name, type, description(keys), list, required, defaults);
    }

    private List<Step> requiredSteps(Node owner, Map<String, Node> keys, boolean inLoop) {
        Node node = keys.get("steps");
        int problemsBefore = yaml.problems().size();
        List<Step> steps = steps(node, "'steps'", inLoop);
        if (steps.isEmpty() && yaml.problems().size() == problemsBefore) {
            yaml.report(node == null ? owner : node, "'steps' must list at least one step");
        }
        return steps;
    }

    private List<Step> steps(@Nullable Node node, String what, boolean inLoop) {
        return yaml.sequence(node, what).stream()
                .map(item -> step(item, inLoop))
                .filter(Objects::nonNull)
                .toList();
    }

    private @Nullable Step step(Node node, boolean inLoop) {
        Map<String, Node> keys = yaml.mapping(node, "a step", STEP_KEYS);
        List<String> actions = ACTIONS.stream().filter(keys::containsKey).toList();
        if (actions.size() != 1) {
            yaml.report(node, "a step needs exactly one of " + String.join(", ", ACTIONS));
            return null;
        }
        String kind = actions.get(0);
        Step.Action action = action(kind, Objects.requireNonNull(keys.get(kind)), keys, inLoop);
        boolean loop = kind.equals("for-each");
        if (!loop && keys.containsKey("steps")) {
            yaml.report(node, "only a 'for-each' step has 'steps'");
        }
        if ((loop || kind.equals("pause")) && (keys.containsKey("timeout") || keys.containsKey("may-fail"))) {
            yaml.report(node, "'timeout' and 'may-fail' belong on run, wait and exec steps");
        }
        if (!kind.equals("exec") && keys.containsKey("stops-within")) {
            yaml.report(node, "only an 'exec' step has 'stops-within'");
        }
        Template timeout = template(keys, "timeout");
        Node unless = keys.get("unless");
        Step.Condition guard = unless == null ? null : condition(unless);
        String name = Objects.requireNonNullElse(yaml.text(keys.get("name"), "'name'"), "");
        String when = yaml.text(keys.get("when"), "'when'");
        boolean mayFail = yaml.flag(keys.get("may-fail"), "'may-fail'");
        return action == null ? null : new Step(YamlReader.line(node), name, action, when, guard, timeout, mayFail);
    }

    private Step.@Nullable Action action(String kind, Node value, Map<String, Node> keys, boolean inLoop) {
        if (kind.equals("run")) {
            CommandTemplate command = command(value);
            return command == null ? null : new Step.Run(command);
        }
        if (kind.equals("wait")) {
            Step.Condition condition = condition(value);
            return condition == null ? null : new Step.Wait(condition);
        }
        String text = yaml.text(value, "'" + kind + "'");
        if (text == null) {
            return null;
        }
        if (kind.equals("for-each")) {
            if (inLoop) {
                yaml.report(value, "loops do not nest");
            }
            return new Step.ForEach(text, requiredSteps(value, keys, true));
        }
        return kind.equals("exec")
                ? new Step.Exec(text, template(keys, "stops-within"))
                : new Step.Pause(new Template(text));
    }

    private @Nullable Template template(Map<String, Node> keys, String key) {
        String text = yaml.text(keys.get(key), "'" + key + "'");
        return text == null ? null : new Template(text);
    }

    private Step.@Nullable Condition condition(Node node) {
        Map<String, Node> keys = node instanceof MappingNode
                ? yaml.mapping(node, "a condition", CONDITION_KEYS)
                : Map.of("command", node);
        Node words = keys.get("command");
        if (words == null) {
            yaml.report(node, "a condition needs a 'command'");
            return null;
        }
        CommandTemplate command = command(words);
        Node match = keys.get("match");
        return command == null ? null : new Step.Condition(command, match == null ? null : yaml.json(match));
    }

    private @Nullable CommandTemplate command(Node node) {
        int problemsBefore = yaml.problems().size();
        List<String> words;
        if (node instanceof SequenceNode) {
            words = texts(node);
        } else {
            Words split = Words.of(Objects.requireNonNullElse(yaml.text(node, "a command"), ""));
            if (split.openQuote() != 0) {
                yaml.report(node, "the command has a " + split.openQuote() + " that is never closed");
            }
            words = split.texts();
        }
        if (words.isEmpty() && yaml.problems().size() == problemsBefore) {
            yaml.report(node, "the command is empty");
        }
        return yaml.problems().size() > problemsBefore
                ? null
                : new CommandTemplate(
                        YamlReader.line(node), words.stream().map(Template::new).toList());
    }

    private List<String> texts(Node sequence) {
        return texts(yaml.sequence(sequence, "the value"));
    }

    private List<String> texts(List<Node> nodes) {
        return nodes.stream()
                .map(item -> yaml.text(item, "the value"))
                .filter(Objects::nonNull)
                .toList();
    }
}
