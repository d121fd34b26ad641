package io.quorate.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.Views;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateTest {
    @ParameterizedTest
    @CsvSource({
        "FFL,1,true,survives no further",
        "FFL,3,true,'voters 1, 2'",
        "FFL,12,false,no quorum without",
        "xFL,2,false,node 1: connection refused",
        "xFL,1,true,'voters 2, 3'",
        "bFL,2,false,5 transactions behind",
        "?FL,3,false,node 1: looking",
        "xFLO,4,true,'voters 2, 3'",
        "xFLOOO,2,false,quorum of 3 voters",
        "FFLo,1,true,'voters 2, 3'",
        "FFFFL,1,true,1 further failure",
        "FFFFL,12,true,no further",
        "xFFFL,23,false,quorum of 5 voters",
        "xx?,3,false,no quorum now",
        "LFL,2,false,more than one",
        "FL,1,false,2 voters"
    })
    void judges(String cluster, String ids, boolean safe, String words) {
        List<Long> stopping = ids.chars().mapToObj(digit -> (long) digit - '0').toList();
        Gate.Verdict verdict = Gate.judge(Views.of(cluster), stopping, false);
        assertThat(verdict.safe()).as(verdict.reason()).isEqualTo(safe);
        assertThat(verdict.reason()).contains(words);
    }

    @ParameterizedTest
    @CsvSource({"L,1,true", "FL,2,true", "x?,1,true", "x?,2,false", "xFL,2,false"})
    void downtimeIsAcceptedOnlyWhereItCannotBeAvoided(String cluster, long id, boolean safe) {
        assertThat(Gate.judge(Views.of(cluster), List.of(id), true).safe()).isEqualTo(safe);
    }

    @Test
    void aFollowerThatTheLeaderHasLostDoesNotCount() {
        ClusterView view = Views.of("FFL", Map.of("synced_followers", "1"));
        assertThat(Gate.judge(view, List.of(1L), false).reason()).contains("the leader misses 1 follower");
    }

    @Test
    void anUnknownNodeIsWrongUsage() {
        assertThatThrownBy(() -> Gate.judge(Views.of("FFL"), List.of(9L), false))
                .hasMessage("there is no node 9: the members are 1, 2, 3");
    }

    @Test
    void aStopIsOverOnlyOnceTheNodeHasRestartedOrItsTimeIsUp() {
        ClusterView before = Views.of("FFL", Map.of("packets_received", "500"));
        Stop stop = Stop.of(before.node(1), before, "restart", Duration.ofMinutes(1));
        long early = stop.dueMillis() - 1;

        assertThat(stop.stage(before, early)).isEqualTo(Stop.Stage.AWAITED);
        assertThat(stop.stage(Views.of("xFL"), early)).isEqualTo(Stop.Stage.UNDER_WAY);
        assertThat(stop.stage(Views.of("bFL"), stop.dueMillis())).isEqualTo(Stop.Stage.OVERDUE);
        assertThat(stop.stage(Views.of("FFL", Map.of("packets_received", "3")), early))
                .isEqualTo(Stop.Stage.OVER);
        assertThat(stop.abandoned().stage(before, early)).isEqualTo(Stop.Stage.OVER);
    }
}
