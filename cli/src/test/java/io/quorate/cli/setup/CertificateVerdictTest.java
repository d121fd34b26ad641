package io.quorate.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.agent.api.ApacheView;
import io.quorate.agent.api.ApacheView.NameChecks;
import io.quorate.agent.api.ApacheView.Peer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Apache on node 1 would make of node 2, which is zk2 at 10.0.0.2. */
class CertificateVerdictTest {
    @ParameterizedTest(name = "{0} with {1}, reverse record {2}")
    @CsvSource(delimiter = '|', textBlock = """
            zk2           | fips callers reverse | zk2      | Add fips-mode=false
            zk2 127.0.0.1 | fips callers reverse | zk2      | Add fips-mode=false
            zk2           | callers reverse      | zk2      | taken
            zk2           | callers              | zk2      | Add that address
            zk2           | callers reverse      | pod-2    | Add that address
            zk2           | fips callers reverse | 10.0.0.2 | Add that address
            zk2           | fips                 | pod-2    | taken
            zk2 10.0.0.2  | fips callers         | pod-2    | taken
            10.0.0.2      | fips callers         | pod-2    | Add fips-mode=false
            10.0.0.2      | callers              | pod-2    | taken
            pod-2         | callers reverse      | pod-2    | Issue one for zk2
            zk2 10.1.0.2  | fips callers         | zk2      | unchecked
            """)
    void verdicts(String names, String checks, String reverseName, String verdict) {
        ApacheView judge = new ApacheView(
                List.of(),
                List.of(),
                List.of(),
                new NameChecks(checks.contains("fips"), checks.contains("callers"), checks.contains("reverse")),
                List.of(new Peer(2, "zk2", "10.0.0.2", reverseName)));
        ApacheView peer = new ApacheView(List.of(), List.of(), List.of(names.split(" ")), null, List.of());
        WayBack way = WayBack.judge(Map.of(1L, judge, 2L, peer));
        assertThat(way.obstacles().stream().findFirst().orElse(way.unchecked().isEmpty() ? "taken" : "unchecked"))
                .contains(verdict);
        assertThat(WayBack.judge(Map.of(1L, judge)).unchecked()).hasSize(1);
    }
}
