package io.quorate.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.membership.Membership;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ToleranceTest {
    @Test
    void agreesWithTryingEveryFailureOnFlatAndWeightedQuorums() {
        Random random = new Random(7);
        for (int round = 0; round < 400; round++) {
            Map<String, String> settings = new TreeMap<>();
            List<Long> live = new ArrayList<>();
            int size = 1 + random.nextInt(7);
            for (long id = 1; id <= size; id++) {
                settings.put("server." + id, Views.member(id).spec());
                if (round % 2 == 0) {
                    settings.merge("group." + random.nextInt(3), "" + id, (a, b) -> a + ":" + b);
                    settings.put("weight." + id, "" + random.nextInt(4));
                }
                if (random.nextInt(5) > 0) {
                    live.add(id);
                }
            }
            Membership membership = Membership.parse(settings);
            assertThat(Tolerance.of(membership, live))
                    .as("%s with %s live", settings, live)
                    .isEqualTo(byTrying(membership, live));
        }
    }

    private static int byTrying(Membership membership, List<Long> live) {
        if (!membership.isQuorum(live)) {
            return -1;
        }
        int worst = Integer.MAX_VALUE;
        for (Long failed : live) {
            List<Long> rest = new ArrayList<>(live);
            rest.remove(failed);
            worst = Math.min(worst, 1 + byTrying(membership, rest));
        }
        return worst;
    }
}
