package io.quorate.cli.playbook;

import io.quorate.cli.cluster.ClusterView;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One turn of a loop.
 *
 * @param item a node's id, or a position in a list
 */
record Round(String item, String label, Values values) {
    /** All turns: those already begun, then the others in the order that the view makes safe. */
    static List<Round> of(
            Playbook playbook, Step.ForEach loop, Values values, @Nullable ClusterView view, List<String> begun) {
        List<Round> rounds = new ArrayList<>();
        NodeGroup group = NodeGroup.named(loop.source());
        if (group == null) {
            ParameterType type = playbook.parameters().stream()
                    .filter(parameter -> parameter.name().equals(loop.source()))
                    .findFirst()
                    .orElseThrow()
                    .type();
            for (String value : values.get(loop.source())) {
                rounds.add(new Round(
                        Integer.toString(rounds.size() + 1), value, values.with(Values.ITEM, type, List.of(value))));
            }
            return rounds;
        }
        Set<String> ids = new LinkedHashSet<>(begun);
        ids.addAll(group.ids(Objects.requireNonNull(view)));
        for (String id : ids) {
            // A turn that was cut short may have removed its node already.
            String host = view.find(Long.parseLong(id)) == null ? "" : view.host(Long.parseLong(id));
            rounds.add(new Round(id, "node " + id, values.withNode(id, host)));
        }
        return rounds;
    }

    String key(String loop) {
        return loop + "[" + item + "]";
    }
}
