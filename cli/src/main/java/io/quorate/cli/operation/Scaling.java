package io.quorate.cli.operation;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The way from the present members to the wanted ones, one node at a time, never through a weaker cluster than need be. */
public final class Scaling {
    private Scaling() {}

    /**
     * Nodes that are to lose their vote and are out of action lose it first, since they only enlarge the quorum. Then
     * votes are given, before the working ones are taken away, the leader's last.
     */
    public static List<Change> changes(ClusterView view, List<Member> wanted) {
        Membership present = view.membership();
        Membership goal = Membership.of(wanted, present.version());
        List<Change> changes = new ArrayList<>(retirements(view, goal, node -> view.trouble(node) != null));
        for (boolean observers : List.of(false, true)) {
            wanted.stream()
                    .filter(member -> member.observer() == observers)
                    .filter(member -> observers ? present.member(member.id()) == null : !present.isVoter(member.id()))
                    .forEach(member -> changes.add(Change.put(member)));
        }
        changes.addAll(retirements(view, goal, node -> view.trouble(node) == null));
        return changes;
    }

    private static List<Change> retirements(ClusterView view, Membership goal, Predicate<NodeReport> chosen) {
        List<Change> changes = new ArrayList<>();
        for (NodeReport node : RollOrder.of(view)) {
            Member wanted = goal.member(node.id());
            if (chosen.test(node) && wanted == null) {
                changes.add(Change.remove(List.of(node.id())));
            } else if (chosen.test(node)
                    && wanted != null
                    && wanted.observer()
                    && view.membership().isVoter(node.id())) {
                changes.add(Change.put(wanted));
            }
        }
        return changes;
    }
}
