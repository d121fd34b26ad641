package io.quorate.cli.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.operation.Change;
import io.quorate.cli.operation.Pod;
import io.quorate.cli.operation.Task;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What is decided before the engine runs. */
class PodPlansTest {
    private static final List<String> HOSTS = List.of("zk-0.zk", "zk-1.zk", "zk-2.zk");
    private static final Roll ROLL = new Roll(workload(5, true), false);

    private static Workload workload(int replicas, boolean keepsData) {
        return new Workload("zk", "data", "uid", "zk", Map.of(), 0, replicas, "new", true, false, keepsData, 30, 2181);
    }

    private static Pod pod(int index, String revision, boolean running) {
        return new Pod("zk-" + index, "uid" + index, "1", revision, List.of(), running, running, false, null);
    }

    /** The first so many serve, and node 1 leads them. */
    private static ClusterView view(List<String> hosts, int serving) {
        List<Member> members = new ArrayList<>();
        List<NodeReport> reports = new ArrayList<>();
        for (String host : hosts) {
            int id = members.size() + 1;
            members.add(Member.parse(id, host + ":2888:3888;2181"));
            Endpoint address = new Endpoint(host, 2181);
            NodeReport.State state = id == 1 ? NodeReport.State.LEADING : NodeReport.State.FOLLOWING;
            reports.add(
                    id <= serving
                            ? NodeReport.apache(id, address, state, "3.9.6", 1)
                            : NodeReport.apacheNotServing(id, address));
        }
        return ClusterView.of(Membership.of(members, 1), reports);
    }

    @Test
    void withAQuorumOnlyOutdatedPodsOfNoMemberSkipTheGate() {
        List<Pod> pods = List.of(pod(0, "old", true), pod(2, "old", false), pod(3, "old", false), pod(4, "new", true));

        assertThat(ROLL.ungated(view(HOSTS, 2), pods)).extracting(Pod::name).containsExactly("zk-3");
    }

    @Test
    void aMemberThatGoesByAnotherNameMayBeAnyPod() {
        ClusterView view = view(List.of("zk-0.zk", "zk-1.zk", "third.example.com"), 3);

        assertThat(ROLL.ungated(view, List.of(pod(2, "old", true)))).isEmpty();
    }

    @Test
    void withoutAQuorumOnlyOutdatedPodsThatRunNothingAndKeepTheirDataSkipTheGate() {
        List<Pod> pods = List.of(pod(0, "old", true), pod(1, "old", false), pod(2, "new", false), pod(3, "old", true));

        assertThat(ROLL.ungated(view(HOSTS, 0), pods)).extracting(Pod::name).containsExactly("zk-1");
        assertThat(ROLL.ungated(null, pods)).extracting(Pod::name).containsExactly("zk-1");
        assertThat(new Roll(workload(5, false), false).ungated(null, pods)).isEmpty();
    }

    @Test
    void aRollIsUnfinishedWhileAMemberIsOutdatedOrOut() {
        Map<Long, Pod> fresh = Map.of(1L, pod(0, "new", true), 2L, pod(1, "new", true), 3L, pod(2, "new", true));

        assertThat(ROLL.unfinished(view(HOSTS, 3), fresh)).isNull();
        assertThat(ROLL.unfinished(view(HOSTS, 2), fresh)).startsWith("node 3: ");
        assertThat(ROLL.unfinished(view(HOSTS, 3), Map.of(2L, pod(1, "old", true))))
                .isEqualTo("node 2: it has an older template");
    }

    @Test
    void aNewMembersLineIsAnOldOneWithItsPodsName() {
        assertThat(Resize.of(workload(3, true), view(HOSTS, 3), null, 1)
                        .whole("id", Duration.ZERO)
                        .todo())
                .containsExactly(
                        new Task.Call(Task.Service.ADD_PODS),
                        new Task.Reconfigure(Change.put(Member.parse(4, "zk-3.zk:2888:3888:observer;2181"))));
    }

    @Test
    void membersWhoseIdsDoNotFollowTheirPodsAreNotScaled() {
        ClusterView view = view(List.of("zk-0.zk", "zk-2.zk", "zk-1.zk"), 3);

        assertThatThrownBy(() -> Resize.of(workload(3, true), view, 5, 0))
                .hasMessageContaining("ids in the same order");
    }
}
