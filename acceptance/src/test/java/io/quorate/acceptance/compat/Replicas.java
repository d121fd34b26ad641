package io.quorate.acceptance.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.acceptance.harness.Ensemble;
import io.quorate.acceptance.harness.Node;
import io.quorate.acceptance.harness.Patience;
import java.util.List;
import java.util.Map;

final class Replicas {
    private Replicas() {}

    /**
     * Every transaction carries the leader's digest, and the one that is made here comes after all others. So a node
     * that has counted no mismatch has the leader's tree.
     */
    static void assertAlike(Ensemble ensemble) {
        ensemble.awaitSameZxid();
        for (Node node : ensemble.nodes()) {
            assertThat(figures(node)).as("%s", node).containsEntry("zk_digest_mismatches_count", "0");
        }
        Patience.await("the same counts everywhere")
                .until(
                        () -> ensemble.nodes().stream()
                                .map(Replicas::counts)
                                .distinct()
                                .toList(),
                        all -> all.size() == 1);
    }

    /** Apache can be too busy with a large transaction to answer in time. */
    private static Map<String, String> figures(Node node) {
        return Patience.await("mntr of " + node).until(node::mntr, figures -> !figures.isEmpty());
    }

    private static List<String> counts(Node node) {
        Map<String, String> mntr = figures(node);
        return List.of(mntr.get("zk_znode_count"), mntr.get("zk_ephemerals_count"));
    }
}
