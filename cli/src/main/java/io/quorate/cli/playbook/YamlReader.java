package io.quorate.cli.playbook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.ReaderException;

/**
 * Reads YAML nodes by their expected shape and collects every mistake with its line. Scalars stay as they were typed,
 * so version 3.10 never becomes 3.1.
 */
final class YamlReader {
    private static final int MAX_NESTING = 20;
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Zs}\\p{Cf}&&[^ ]]");

    private final String file;
    private final List<Problem> problems = new ArrayList<>();
    private List<String> lines = List.of();

    YamlReader(String file) {
        this.file = file;
    }

    List<Problem> problems() {
        return problems;
    }

    @Nullable
    Node parse(String text) {
        lines = text.lines().toList();
        LoaderOptions options = new LoaderOptions();
        options.setNestingDepthLimit(MAX_NESTING);
        options.setMaxAliasesForCollections(0);
        try {
            Node root = new Yaml(options).compose(new StringReader(text));
            if (root == null) {
                report(1, "the file is empty; a playbook needs 'name' and 'steps'");
            }
            return root;
        } catch (MarkedYAMLException e) {
            int line = e.getProblemMark() == null ? 1 : e.getProblemMark().getLine() + 1;
            report(line, "not valid YAML: " + e.getProblem());
        } catch (ReaderException e) {
            int at = Math.max(0, text.indexOf(e.getCodePoint()));
            int line = (int) text.chars().limit(at).filter(c -> c == '\n').count() + 1;
            report(line, "character U+%04X is not allowed in YAML; save the file as UTF-8".formatted(e.getCodePoint()));
        } catch (YAMLException e) {
            report(
                    1,
                    "lists and mappings may nest %d deep and cannot be aliased: %s"
                            .formatted(MAX_NESTING, e.getMessage()));
        }
        return null;
    }

    static int line(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    void report(Node node, String cause) {
        report(line(node), cause);
    }

    void report(int line, String cause) {
        problems.add(new Problem(file, line, cause + invisibleNear(line)));
    }

    /** Text pasted from a web page has characters that look like spaces, or like nothing. YAML notices a line late. */
    private String invisibleNear(int line) {
        for (int number = Math.max(1, line - 1); number <= Math.min(line, lines.size()); number++) {
            Matcher invisible = INVISIBLE.matcher(lines.get(number - 1));
            if (invisible.find()) {
                return " (line %d has the invisible character U+%04X)"
                        .formatted(number, invisible.group().codePointAt(0));
            }
        }
        return "";
    }

    /** The entries of a mapping that may have only the given keys; any keys if none are given. */
    Map<String, Node> mapping(@Nullable Node node, String what, List<String> keys) {
        Map<String, Node> entries = new LinkedHashMap<>();
        if (node instanceof MappingNode mapping) {
            for (NodeTuple tuple : mapping.getValue()) {
                String key = Objects.requireNonNullElse(text(tuple.getKeyNode(), "a key"), "");
                if (!keys.isEmpty() && !keys.contains(key)) {
                    report(
                            tuple.getKeyNode(),
                            "%s has no key '%s'; use %s".formatted(what, key, String.join(", ", keys)));
                } else if (entries.put(key, tuple.getValueNode()) != null) {
                    report(tuple.getKeyNode(), "'%s' is given twice".formatted(key));
                }
            }
        } else if (present(node)) {
            report(Objects.requireNonNull(node), what + " must be a mapping of 'key: value' lines");
        }
        return entries;
    }

    List<Node> sequence(@Nullable Node node, String what) {
        if (node instanceof SequenceNode sequence) {
            return sequence.getValue();
        }
        if (present(node)) {
            report(Objects.requireNonNull(node), what + " must be a list, each item starting with '- '");
        }
        return List.of();
    }

    @Nullable
    String text(@Nullable Node node, String what) {
        if (node instanceof ScalarNode scalar && !scalar.getValue().isEmpty()) {
            return scalar.getValue();
        }
        if (node != null) {
            report(node, what + (node instanceof ScalarNode ? " has no value" : " must be text; put it in quotes"));
        }
        return null;
    }

    boolean flag(@Nullable Node node, String what) {
        String text = text(node, what);
        if (node != null && text != null && !text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            report(node, "%s must be true or false, not '%s'".formatted(what, text));
        }
        return Boolean.parseBoolean(text);
    }

    JsonNode json(Node node) {
        if (node instanceof ScalarNode scalar) {
            return JsonNodeFactory.instance.textNode(scalar.getValue());
        }
        if (node instanceof SequenceNode sequence) {
            ArrayNode array = JsonNodeFactory.instance.arrayNode();
            sequence.getValue().forEach(element -> array.add(json(element)));
            return array;
        }
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        mapping(node, "'match'", List.of()).forEach((key, value) -> object.set(key, json(value)));
        return object;
    }

    private static boolean present(@Nullable Node node) {
        return node != null && !node.getTag().equals(Tag.NULL);
    }
}
