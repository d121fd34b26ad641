package io.quorate.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.agent.api.Barrier;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AdmissionsTest {
    private static final Admissions TWO_MEMBERS = new Admissions(Set.of(1L, 2L), new TreeMap<>());

    @ParameterizedTest
    @EnumSource
    void aMemberOrALearnerThatLacksAMembersBarrierIsLax(Barrier barrier) {
        Admissions admissions = TWO_MEMBERS
                .with(1, Map.of(barrier, true))
                .with(2, Map.of(barrier, false))
                .with(3, Map.of(barrier, false));
        assertThat(admissions.lax()).map(Admissions.Lax::node).containsExactly(2L, 3L);
        assertThat(admissions.lax().get(1).summary()).contains("no member", "than node 1", barrier.absence());
    }

    @Test
    void aStricterLearnerMakesNoMemberLax() {
        assertThat(TWO_MEMBERS
                        .with(1, Map.of(Barrier.TLS, false))
                        .with(3, Map.of(Barrier.TLS, true))
                        .lax())
                .isEmpty();
    }

    @Test
    void whatIsNotKnownIsNamedAndNotTakenForEither() {
        Admissions admissions = TWO_MEMBERS.with(1, Map.of(Barrier.TLS, true)).with(2, Map.of());
        assertThat(admissions.lax()).isEmpty();
        assertThat(admissions.unchecked()).containsExactly("whether node 2 takes plaintext");
    }
}
