package io.quorate.cli.playbook;

import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What each reference stands for. An unset parameter has an empty list. */
record Values(Map<String, List<String>> byName) {
    static final String NODE = "node";
    static final String ITEM = "item";
    static final String RUN = "run";

    /** Reads {@code --set KEY=VALUE} against the parameters. */
    static Values bind(List<Parameter> parameters, List<String> assignments) {
        Map<String, List<String>> given = new LinkedHashMap<>();
        parameters.forEach(parameter -> given.put(parameter.name(), new ArrayList<>()));
        for (String assignment : assignments) {
            String[] parts = assignment.split("=", 2);
            List<String> values = given.get(parts[0].strip());
            if (parts.length < 2 || values == null) {
                throw CliException.usage(
                                "--set " + parts[0] + (values == null ? ": no such parameter" : " needs =VALUE"))
                        .advise("The parameters are: " + Text.list(given.keySet()));
            }
            values.add(parts[1]);
        }
        Values bound = new Values(Map.of());
        for (Parameter parameter : parameters) {
            List<String> values = checked(parameter, given.getOrDefault(parameter.name(), List.of()));
            bound = bound.with(parameter.name(), parameter.type(), values);
        }
        return bound;
    }

    private static List<String> checked(Parameter parameter, List<String> given) {
        if (given.isEmpty() && parameter.required()) {
            throw CliException.usage("the playbook needs --set " + parameter.name() + "="
                            + parameter.type().name())
                    .advise(parameter.description());
        }
        if (given.size() > 1 && !parameter.list()) {
            throw CliException.usage("--set " + parameter.name() + " is given twice, and is not a list");
        }
        try {
            return given.isEmpty()
                    ? parameter.defaults()
                    : given.stream().map(parameter.type()::normalise).toList();
        } catch (CliException e) {
            throw CliException.usage("--set " + parameter.name() + ": " + e.getMessage());
        }
    }

    Values with(String name, ParameterType type, List<String> values) {
        Map<String, List<String>> more = new LinkedHashMap<>(byName);
        more.put(name, values);
        if (type == ParameterType.MEMBER) {
            more.put(
                    name + ".id",
                    values.stream()
                            .map(value ->
                                    Long.toString(ParameterType.member(value).id()))
                            .toList());
            more.put(
                    name + ".host",
                    values.stream()
                            .map(value -> ParameterType.member(value).host())
                            .toList());
        }
        return new Values(more);
    }

    Values withRun(String id) {
        return with(RUN, ParameterType.STRING, List.of(id));
    }

    Values withNode(String id, String host) {
        return with(NODE + ".id", ParameterType.STRING, List.of(id))
                .with(NODE + ".host", ParameterType.STRING, List.of(host));
    }

    /** The id of the node whose turn it is; null outside a loop over nodes. */
    @Nullable
    Long node() {
        List<String> id = get(NODE + ".id");
        return id.isEmpty() ? null : Long.valueOf(id.get(0));
    }

    List<String> get(String name) {
        return byName.getOrDefault(name, List.of());
    }

    boolean isOn(String name) {
        return !get(name).isEmpty() && !get(name).equals(List.of("false"));
    }

    /** The values of a list are on separate lines. */
    Map<String, String> environment() {
        Map<String, String> environment = new LinkedHashMap<>();
        byName.forEach((name, values) -> environment.put(variable(name), String.join("\n", values)));
        return environment;
    }

    static String variable(String name) {
        boolean builtIn = name.matches("(node|item|run)(\\..*)?");
        return (builtIn ? "QUORATE_" : "QUORATE_PARAM_")
                + name.toUpperCase(Locale.ROOT).replaceAll("[-.]", "_");
    }
}
