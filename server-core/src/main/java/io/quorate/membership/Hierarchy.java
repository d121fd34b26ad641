package io.quorate.membership;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Hierarchical quorums: over half the weight in over half the groups.
 *
 * @param groups each voter's group
 * @param weights each voter's weight
 */
public record Hierarchy(SortedMap<Long, Long> groups, SortedMap<Long, Long> weights) {
    long weight(long id) {
        return weights.getOrDefault(id, 0L);
    }

    boolean isQuorum(Collection<Long> ids) {
        Map<Long, Long> surplus = new HashMap<>();
        groups.forEach((id, group) -> {
            if (weight(id) > 0) {
                surplus.merge(group, ids.contains(id) ? weight(id) : -weight(id), Long::sum);
            }
        });
        return 2 * surplus.values().stream().filter(weight -> weight > 0).count() > surplus.size();
    }

    Stream<String> lines() {
        Map<Long, String> membersByGroup = new TreeMap<>();
        groups.forEach((id, group) -> membersByGroup.merge(group, id.toString(), (a, b) -> a + ":" + b));
        return Stream.concat(
                membersByGroup.entrySet().stream().map(group -> "group." + group.getKey() + "=" + group.getValue()),
                weights.entrySet().stream().map(weight -> "weight." + weight.getKey() + "=" + weight.getValue()));
    }

    /** Reads the {@code group.G} and {@code weight.N} settings, which must place every voter exactly once. */
    static Hierarchy parse(Map<String, String> settings, Collection<Long> voters) {
        SortedMap<Long, Long> groups = new TreeMap<>();
        SortedMap<Long, Long> weights = new TreeMap<>();
        voters.forEach(id -> weights.put(id, 1L));
        settings.forEach((key, value) -> {
            long subject = Membership.number(key, key.substring(key.indexOf('.') + 1));
            if (key.startsWith("weight")) {
                weights.replace(subject, Membership.number(key, value));
                return;
            }
            for (String member : value.split(":", -1)) {
                long id = Membership.number(key, member);
                if (voters.contains(id) && groups.put(id, subject) != null) {
                    throw new MembershipException(key + ": server " + id + " is in more than one group");
                }
            }
        });
        String ungrouped = voters.stream()
                .filter(id -> !groups.containsKey(id))
                .map(id -> "server." + id)
                .collect(Collectors.joining(", "));
        if (!ungrouped.isEmpty()) {
            throw new MembershipException(ungrouped + ": with groups or weights, every participant needs a group");
        }
        return new Hierarchy(groups, weights);
    }
}
