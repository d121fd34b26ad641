package io.quorate.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.quorate.config.ConfigException;
import io.quorate.membership.Member;
import java.nio.file.Path;
import java.util.List;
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

    @ParameterizedTest
    @CsvSource(textBlock = """
            zk-observer-0.zk-hs, zk-1.zk-hs,          true
            0.0.0.0,             ZK-1.zk-hs.prod.,    true
            zk-0.zk-hs,          0.0.0.0,             true
            0.0.0.0,             zk-0.zk-hs,          false
            zk-1.zk-hs,          zk-1.zk-hs.prod,     false
            zk-2,                zk-1,                false
            zk-1.zk-hs.prod,     zk-1.zk-hs.standby,  false
            0.0.0.0,             zk-1.zk,             false
            """)
    void aPodThatIsListedUnderAnotherIdIsRefused(String hostOfMyLine, String otherHost, boolean refused) {
        Member mine = Member.parse(1, hostOfMyLine + ":2888:3888");
        List<Member> members = List.of(mine, Member.parse(2, otherHost + ":2889:3889"));
        Throwable refusal = catchThrowable(
                () -> PodIdentity.require("zk-1.zk-hs.prod.svc.cluster.local", mine, members, Path.of("/data")));
        assertThat(refusal instanceof ConfigException).as("%s", refusal).isEqualTo(refused);
    }
}
