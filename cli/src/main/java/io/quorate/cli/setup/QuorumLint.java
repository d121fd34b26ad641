package io.quorate.cli.setup;

import io.quorate.cli.output.Text;
import io.quorate.membership.Hierarchy;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Member lists that survive fewer failures than they seem to. It asks the quorum arithmetic that the nodes use. */
final class QuorumLint {
    private QuorumLint() {}

    static List<String> remarks(Membership members) {
        List<Long> voters = members.voters();
        List<String> remarks = new ArrayList<>();
        Hierarchy hierarchy = members.hierarchy();
        if (hierarchy == null) {
            String even = Lint.aboutVoters(voters.size());
            if (even != null) {
                remarks.add(even);
            }
        } else if (voters.size() > 1) {
            aboutWeights(members, hierarchy, remarks);
        }
        Map<String, List<Long>> byHost = members.members().values().stream()
                .filter(member -> !member.observer() && !Lint.isLoopback(member))
                .collect(Collectors.groupingBy(
                        member -> member.host().toLowerCase(Locale.ROOT),
                        TreeMap::new,
                        Collectors.mapping(Member::id, Collectors.toList())));
        byHost.forEach((host, ids) -> {
            if (ids.size() > 1 && !survives(members, ids::contains)) {
                remarks.add(Text.nodes(ids) + " are all on " + host + ", so there is no quorum without that host");
            }
        });
        return remarks;
    }

    private static void aboutWeights(Membership members, Hierarchy hierarchy, List<String> remarks) {
        String about = "group and weight: ";
        List<Long> voters = members.voters();
        if (!members.isQuorum(voters)) {
            remarks.add(about + "every weight is 0, so there can be no quorum");
            return;
        }
        for (long id : voters) {
            if (members.isQuorum(List.of(id))) {
                remarks.add(about + "node " + id + " is the whole quorum: a write may be on its disk alone, and the"
                        + " others cannot serve without it");
                return;
            }
        }
        List<Long> needed =
                voters.stream().filter(id -> !survives(members, id::equals)).toList();
        if (!needed.isEmpty()) {
            remarks.add(about + "there is no quorum without " + (needed.size() > 1 ? "every one of " : "")
                    + Text.nodes(needed));
        }
        List<Long> weightless =
                voters.stream().filter(id -> !members.hasWeight(id)).toList();
        if (!weightless.isEmpty()) {
            remarks.add(about + "with weight 0, the votes of " + Text.nodes(weightless)
                    + " never count; an observer says that more plainly");
        }
        Set<Long> groups = new HashSet<>();
        voters.stream()
                .filter(members::hasWeight)
                .forEach(id -> groups.add(hierarchy.groups().get(id)));
        if (groups.size() % 2 == 0) {
            remarks.add(about + "a quorum needs more than half of the groups, so " + groups.size()
                    + " survive the loss of no more groups than " + (groups.size() - 1) + "; use an odd number");
        }
    }

    /** The {@code group} and {@code weight} lines that name a server which does not vote. */
    static List<String> strays(Membership members, Map<String, String> settings) {
        List<String> remarks = new ArrayList<>();
        Set<String> voters = members.voters().stream().map(Objects::toString).collect(Collectors.toSet());
        settings.forEach((key, value) -> {
            String named = key.startsWith("group.")
                    ? value
                    : key.startsWith("weight.") ? key.substring(key.indexOf('.') + 1) : "";
            for (String id : named.split(":", -1)) {
                if (!id.isBlank() && !voters.contains(id.strip())) {
                    remarks.add(key + ": server " + id.strip() + " is no voter, so naming it has no effect here");
                }
            }
        });
        return remarks;
    }

    private static boolean survives(Membership members, Predicate<Long> lost) {
        return members.isQuorum(members.voters().stream().filter(lost.negate()).collect(Collectors.toSet()));
    }
}
