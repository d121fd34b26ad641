package io.quorate.cli.cluster;

import io.quorate.agent.api.Barrier;
import io.quorate.agent.api.NodeView;
import io.quorate.cli.output.Text;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Whom each node lets in, members and other learners alike. All hold one tree, so it is as open as the laxest.
 *
 * @param barriers of each node that runs, whether each is up; one that is not known is absent
 */
public record Admissions(Set<Long> members, SortedMap<Long, Map<Barrier, Boolean>> barriers) {
    /** A node that admits clients more freely than the {@code stricter} members do. */
    public record Lax(long node, String summary, List<Long> stricter) {}

    /** From what Quorate nodes tell of themselves, to the CLI or to their leader. */
    public static Admissions of(ClusterView view) {
        SortedMap<Long, Map<Barrier, Boolean>> told = new TreeMap<>();
        for (NodeView.Learner learner : view.learners()) {
            told.put(learner.id(), told(learner.ports()));
        }
        view.guests().forEach(guest -> told.put(guest.id(), told(guest.self())));
        for (NodeReport node : view.nodes()) {
            if (node.reachable()) {
                told.put(node.id(), told(node.self()));
            }
        }
        return new Admissions(view.membership().members().keySet(), told);
    }

    private static Map<Barrier, Boolean> told(NodeView.@Nullable Peer peer) {
        Map<Barrier, Boolean> up = new EnumMap<>(Barrier.class);
        if (peer != null && peer.barriers() != null) {
            for (Barrier barrier : Barrier.values()) {
                up.put(barrier, peer.barriers().contains(Text.word(barrier)));
            }
        }
        if (peer != null && (peer.client() != null || peer.secureClient() != null)) {
            up.put(Barrier.TLS, peer.client() == null);
        }
        return up;
    }

    /** The same, with what was found by trying a node. */
    public Admissions with(long node, Map<Barrier, Boolean> found) {
        Map<Barrier, Boolean> merged = new EnumMap<>(Barrier.class);
        merged.putAll(found);
        merged.putAll(barriers.getOrDefault(node, Map.of()));
        SortedMap<Long, Map<Barrier, Boolean>> all = new TreeMap<>(barriers);
        all.put(node, merged);
        return new Admissions(members, all);
    }

    /** The nodes that do not tell all. */
    public List<Long> reticent() {
        return barriers.keySet().stream()
                .filter(node -> barriers.getOrDefault(node, Map.of()).size() < Barrier.values().length)
                .toList();
    }

    /** Whether some member is known to turn any client away. */
    public boolean guarded() {
        return !having(Barrier.TLS).isEmpty() || !having(Barrier.AUTHENTICATION).isEmpty();
    }

    /** For each lax node, the first barrier that it lacks, since later ones mostly fall with it. */
    public List<Lax> lax() {
        List<Lax> found = new ArrayList<>();
        barriers.forEach((node, own) -> {
            for (Barrier barrier : Barrier.values()) {
                List<Long> stricter = having(barrier);
                if (!own.getOrDefault(barrier, true) && !stricter.isEmpty()) {
                    found.add(new Lax(
                            node,
                            "node " + node + (members.contains(node) ? "" : ", which is no member but has the data,")
                                    + " admits clients more freely than " + Text.nodes(stricter) + ": it "
                                    + barrier.absence(),
                            stricter));
                    break;
                }
            }
        });
        return found;
    }

    /** In words, the nodes of which it is not known whether they turn away those whom a member does. */
    public List<String> unchecked() {
        List<String> unknown = new ArrayList<>();
        List<Long> lax = lax().stream().map(Lax::node).toList();
        barriers.forEach((node, own) -> List.of(Barrier.TLS, Barrier.CERTIFICATE, Barrier.AUTHENTICATION).stream()
                .filter(barrier -> !own.containsKey(barrier) && !having(barrier).isEmpty() && !lax.contains(node))
                .findFirst()
                .ifPresent(barrier -> unknown.add("whether node " + node + " " + barrier.absence())));
        return unknown;
    }

    private List<Long> having(Barrier barrier) {
        return members.stream()
                .filter(node -> barriers.getOrDefault(node, Map.of()).getOrDefault(barrier, false))
                .toList();
    }
}
