package io.quorate.agent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodIdentityTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            zk-0.zk-hs.prod.svc.cluster.local,  true
            zk-0.zk-hs.prod.svc.cluster.local., true
            ZK-11.zk-hs.prod,                   true
            zk-2.zk-hs,                         true
            zk-1.zk-hs.prod.svc.cluster.local,  false
            zk-1.zk-hs,                         false
            zk-2,                               false
            zk-2.prod.svc.cluster.local,        false
            zk-2.zk,                            false
            zk-0.zk-hs.test.svc.cluster.local,  false
            zk-observer-0.zk-hs,                false
            zk-2.example.com,                   false
            0.0.0.0,                            false
            """)
    void onlyAnotherPodOfTheSameSetContradicts(String hostOfMyLine, boolean contradicts) {
        assertThat(PodIdentity.areSiblings("zk-1.zk-hs.prod.svc.cluster.local", hostOfMyLine))
                .isEqualTo(contradicts);
    }
}
