package io.quorate.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.sim.Network.Port;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** I7 while the faults last: whenever some quorum has working links among all its members, writes complete. */
class PartialPartitionTest {
    @Test
    void threeNodesWriteOnEveryGraphOfOneWayFailures() {
        assertThat(IntStream.range(0, 1 << 6).filter(graph -> writesIfPossible(3, graph, true)))
                .hasSize(37);
    }

    @Test
    void fiveNodesWriteOnASampleOfGraphs() {
        assertThat(new SplittableRandom(1).ints(40, 0, 1 << 10).filter(graph -> writesIfPossible(5, graph, false)))
                .hasSizeGreaterThan(15);
    }

    @Test
    @Tag("soak")
    void fiveNodesWriteOnEveryGraph() {
        assertThat(IntStream.range(0, 1 << 10).filter(graph -> writesIfPossible(5, graph, false)))
                .hasSize(636);
    }

    @Test
    void threeNodesWriteWithAnyOnePortBlocked() {
        for (long id = 1; id <= 3; id++) {
            for (Port port : List.of(Port.ELECTION, Port.QUORUM)) {
                World world = started(id, 3);
                world.network.block(id, port);
                world.nodes.forEach(node -> node.stop(false));
                world.nodes.forEach(SimNode::start);
                assertThat(writes(world)).as(world::report).isTrue();
            }
        }
    }

    /** Each bit of {@code graph} cuts one link. Returns false if that leaves no quorum. */
    private static boolean writesIfPossible(int voters, int graph, boolean oneWay) {
        boolean[][] broken = new boolean[voters + 1][voters + 1];
        List<int[]> cuts = new ArrayList<>();
        int bit = 0;
        for (int from = 1; from <= voters; from++) {
            for (int to = oneWay ? 1 : from + 1; to <= voters; to++) {
                if (from != to && (graph >> bit++ & 1) == 1) {
                    broken[from][to] = true;
                    broken[to][from] = true;
                    cuts.add(new int[] {from, to});
                }
            }
        }
        if (!hasWholeQuorum(voters, broken)) {
            return false;
        }
        World world = started(graph, voters);
        for (int[] cut : cuts) {
            world.network.cut(cut[0], cut[1]);
            if (!oneWay) {
                world.network.cut(cut[1], cut[0]);
            }
        }
        assertThat(writes(world))
                .as(() -> "graph " + graph + "\n" + world.report())
                .isTrue();
        return true;
    }

    private static boolean hasWholeQuorum(int voters, boolean[][] broken) {
        return IntStream.range(0, 1 << voters)
                .filter(set -> Integer.bitCount(set) > voters / 2)
                .mapToObj(set -> IntStream.rangeClosed(1, voters)
                        .filter(id -> (set >> (id - 1) & 1) == 1)
                        .boxed()
                        .toList())
                .anyMatch(set -> set.stream().allMatch(a -> set.stream().noneMatch(b -> broken[a][b])));
    }

    private static World started(long seed, int voters) {
        World world = new World(seed, Shape.of(voters));
        world.nodes.forEach(SimNode::start);
        world.converge(world.nodes);
        return world;
    }

    private static boolean writes(World world) {
        Workload workload = new Workload(world, 1, 200);
        long afterLinksTimeOut = world.agenda.millis() + 2L * Shape.SYNC_LIMIT * Shape.TICK_MILLIS;
        return world.agenda.runUntil(World.PROGRESS_MILLIS, () -> workload.allWroteSince(afterLinksTimeOut));
    }
}
