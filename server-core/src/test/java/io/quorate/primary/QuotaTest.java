package io.quorate.primary;

import static io.quorate.primary.Write.createNode;
import static io.quorate.primary.Write.delete;
import static io.quorate.primary.Write.setData;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.tree.QuotaText;
import io.quorate.tree.SealedZnode;
import io.quorate.wire.ErrorCode;
import org.junit.jupiter.api.Test;

class QuotaTest {
    private final Standalone server = new Standalone();

    @Test
    void usageIsCountedWhenTheQuotaIsSetAndThenFollowsEachWrite() {
        server.run(createNode("/app", "12", 0), createNode("/app/old", "345", 0), createNode("/apple", "6", 0));
        setQuota("/app", new QuotaText(1, 1, -1, -1));
        assertThat(usage("/app")).isEqualTo("count=2,bytes=5");

        server.run(createNode("/app/new", "6789", Write.EPHEMERAL), setData("/app", null, -1), delete("/app/old", -1));
        assertThat(usage("/app")).isEqualTo("count=2,bytes=4");

        server.run(Write.closeSession());
        assertThat(usage("/app")).isEqualTo("count=1,bytes=0");
    }

    @Test
    void onlyTheNearestHardLimitRefuses() {
        server.run(createNode("/app"), createNode("/app/inner"));
        setQuota("/app", new QuotaText(-1, -1, 2, 3));
        setQuota("/app/inner", new QuotaText(-1, -1, 5, -1));

        assertThat(server.attempt(createNode("/app/third"))).isEqualTo(ErrorCode.QUOTA_EXCEEDED);
        assertThat(server.attempt(setData("/app", "1234", -1))).isEqualTo(ErrorCode.QUOTA_EXCEEDED);
        server.run(setData("/app", "123", -1), createNode("/app/inner/free", "123456", 0));
        server.run(delete("/zookeeper/quota/app/zookeeper_limits", -1), createNode("/app/third"));
    }

    @Test
    void refusesTheQuotaNodesThatWouldStopAnApachePeer() {
        server.run(createNode("/app"));
        setQuota("/app", QuotaText.UNSET);

        assertThat(server.attempt(createNode("/zookeeper/quota/zookeeper_limits")))
                .isEqualTo(ErrorCode.BAD_ARGUMENTS);
        assertThat(server.attempt(createNode("/zookeeper/zookeeper_limits"))).isEqualTo(ErrorCode.BAD_ARGUMENTS);
        assertThat(server.attempt(setData("/zookeeper/quota/app/zookeeper_stats", "junk", -1)))
                .isEqualTo(ErrorCode.BAD_ARGUMENTS);
    }

    @Test
    void noQuotaKeepsTheServerFromStoringItsOwnState() {
        setQuota("/zookeeper", new QuotaText(-1, -1, 1, -1));
        assertThat(server.attempt(createNode("/zookeeper/other"))).isEqualTo(ErrorCode.QUOTA_EXCEEDED);

        SealedZnode.PASSWORDS.writes(server.tree, "text").forEach(write -> server.propose(write, Primary.SERVER));
        server.commit();
        assertThat(SealedZnode.PASSWORDS.read(server.tree)).isEqualTo("text");
    }

    @Test
    void unreadableLimitsLimitNothing() {
        server.run(createNode("/app"));
        setQuota("/app", new QuotaText(-1, -1, 1, -1));
        server.run(setData("/zookeeper/quota/app/zookeeper_limits", "count=many", -1), createNode("/app/child"));

        assertThat(usage("/app")).isEqualTo("count=2,bytes=0");
    }

    private void setQuota(String path, QuotaText limits) {
        String top = "/zookeeper/quota" + path;
        server.run(createNode(top), createNode(top + "/zookeeper_limits", limits.format(), 0));
        server.run(createNode(top + "/zookeeper_stats"));
    }

    private String usage(String path) {
        return new String(
                server.tree
                        .find("/zookeeper/quota" + path + "/zookeeper_stats")
                        .data()
                        .toByteArray(),
                UTF_8);
    }
}
