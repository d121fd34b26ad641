package io.quorate.cli.cluster;

import io.quorate.membership.Hierarchy;
import io.quorate.membership.Membership;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How many failures a set of live nodes survives, whichever nodes fail. */
public final class Tolerance {
    private Tolerance() {}

    /** -1 if they are not a quorum to begin with. */
    public static int of(Membership membership, Collection<Long> live) {
        if (!membership.isQuorum(live)) {
            return -1;
        }
        Hierarchy hierarchy = membership.hierarchy();
        Map<Long, List<Long>> groups = new TreeMap<>();
        for (long id : membership.voters()) {
            if (membership.hasWeight(id)) {
                long group = hierarchy == null ? 0 : hierarchy.groups().getOrDefault(id, 0L);
                groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(id);
            }
        }
        // The quorum is lost with half of the groups, and the worst case takes the cheapest ones.
        List<Integer> costs = new ArrayList<>();
        for (List<Long> group : groups.values()) {
            costs.add(failuresToLose(membership, group, live));
        }
        costs.sort(null);
        int failures = 0;
        for (int cost : costs.subList(0, (costs.size() + 1) / 2)) {
            failures += cost;
        }
        return failures - 1;
    }

    private static int failuresToLose(Membership membership, List<Long> group, Collection<Long> live) {
        long surplus = 0;
        List<Long> liveWeights = new ArrayList<>();
        for (long id : group) {
            long weight = membership.hierarchy() == null
                    ? 1
                    : membership.hierarchy().weights().getOrDefault(id, 0L);
            surplus += live.contains(id) ? weight : -weight;
            if (live.contains(id)) {
                liveWeights.add(weight);
            }
        }
        liveWeights.sort(Comparator.reverseOrder());
        int failures = 0;
        while (surplus > 0) {
            surplus -= 2 * liveWeights.get(failures++);
        }
        return failures;
    }
}
