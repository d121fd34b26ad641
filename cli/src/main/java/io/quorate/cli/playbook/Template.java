package io.quorate.cli.playbook;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One word that may refer to values as <code>${name}</code>. <code>$${</code> is a literal <code>${</code>. */
record Template(String text) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{([^{}]*+)(}?)");

    /** The names referred to. An unclosed reference gives a name that nothing can have. */
    List<String> references() {
        return REFERENCE
                .matcher(text)
                .results()
                .filter(found -> found.group(1) != null)
                .map(found -> found.group(2).isEmpty()
                        ? found.group()
                        : found.group(1).strip())
                .toList();
    }

    boolean isOneReference() {
        return references().size() == 1 && REFERENCE.matcher(text).matches();
    }

    /** No word if a value is unset, and a word for each value of a list. Values are never read again as templates. */
    List<String> expand(Map<String, List<String>> values) {
        List<String> words = List.of("");
        Matcher matcher = REFERENCE.matcher(text);
        int from = 0;
        while (matcher.find()) {
            String name = matcher.group(1);
            List<String> choices = name == null ? List.of("${") : values.getOrDefault(name.strip(), List.of());
            words = append(words, text.substring(from, matcher.start()), choices);
            from = matcher.end();
        }
        return append(words, text.substring(from), List.of(""));
    }

    private static List<String> append(List<String> heads, String literal, List<String> choices) {
        List<String> words = new ArrayList<>();
        for (String head : heads) {
            choices.forEach(choice -> words.add(head + literal + choice));
        }
        return words;
    }
}
