package io.quorate.cli.playbook;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Whether a command's JSON contains a pattern. */
final class JsonMatch {
    private JsonMatch() {}

    /**
     * An object matches if each field named in the pattern does, an array if each element of the pattern matches some
     * element, and a scalar by its text.
     */
    static boolean contains(JsonNode actual, JsonNode pattern, Map<String, List<String>> values) {
        if (pattern.isObject()) {
            return actual.isObject()
                    && pattern.propertyStream()
                            .allMatch(field -> contains(actual.path(field.getKey()), field.getValue(), values));
        }
        if (pattern.isArray()) {
            return actual.isArray()
                    && pattern.valueStream()
                            .allMatch(wanted ->
                                    actual.valueStream().anyMatch(element -> contains(element, wanted, values)));
        }
        return actual.isValueNode()
                && new Template(pattern.asText()).expand(values).contains(actual.asText());
    }

    static String display(JsonNode pattern, Map<String, List<String>> values) {
        if (pattern.isObject()) {
            return pattern.propertyStream()
                    .map(field -> field.getKey() + ": " + display(field.getValue(), values))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return pattern.isArray()
                ? pattern.valueStream()
                        .map(element -> display(element, values))
                        .collect(Collectors.joining(", ", "[", "]"))
                : String.join(" or ", new Template(pattern.asText()).expand(values));
    }

    static Stream<Template> templates(JsonNode pattern) {
        return pattern.isContainerNode()
                ? pattern.valueStream().flatMap(JsonMatch::templates)
                : Stream.of(new Template(pattern.asText()));
    }
}
