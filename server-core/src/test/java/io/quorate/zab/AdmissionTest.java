package io.quorate.zab;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.replica.ReplicaStatus.State;
import io.quorate.wire.Zxid;
import io.quorate.zab.LoneReplica.Peer;
import io.quorate.zab.message.Dialect;
import io.quorate.zab.message.Hello;
import io.quorate.zab.message.LeaderMessage.LeaderInfo;
import io.quorate.zab.message.LeaderMessage.Ping;
import io.quorate.zab.message.LeaderMessage.UpToDate;
import io.quorate.zab.message.LearnerMessage.Ack;
import io.quorate.zab.message.LearnerMessage.AckEpoch;
import io.quorate.zab.message.LearnerMessage.LearnerInfo;
import io.quorate.zab.message.LearnerMessage.PingReply;
import io.quorate.zab.message.Notification;
import io.quorate.zab.message.Vote;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Node 1 leads node 2 in epoch 2, and node 3 comes to join them. */
class AdmissionTest {

    private final LoneReplica node = new LoneReplica(3);
    private Peer follower;

    @BeforeEach
    void lead() {
        node.connect(node.replica.acceptElection()).say(out -> {
            new Hello(2, "n2:3888").write(out);
            new Notification(State.LOOKING, new Vote(1, 1, 0), 1, "", null).write(out);
        });
        node.pass(100);
        follower = introduce(2, 1, true).sayAsLearner(new AckEpoch(1, 0)).sayAsLearner(new Ack(Zxid.of(2, 0)));
        assertThat(follower.heard(UpToDate.class)).hasSize(1);
    }

    @Test
    void aSoundNodeIsOfferedTheEpochAtOnce() {
        assertThat(epochsOffered(introduce(3, 1, true))).containsExactly(2L);
    }

    @ParameterizedTest
    @CsvSource({"0, false", "2, false", "0, true"})
    void oneThatMayHaveForgottenAPromiseWaitsUntilTheOthersConfirmTheLeader(long acceptedEpoch, boolean mayEstablish) {
        node.pass(300);
        long earlierPing = lastPing();
        Peer wiped = introduce(3, acceptedEpoch, mayEstablish);

        follower.sayAsLearner(new PingReply(earlierPing, List.of()));
        assertThat(epochsOffered(wiped)).isEmpty();

        follower.sayAsLearner(new PingReply(lastPing(), List.of()));
        assertThat(epochsOffered(wiped)).containsExactly(2L);
    }

    @Test
    void oneThatHasPromisedALaterEpochBringsANewOneEvenIfItMayHaveLostHistory() {
        introduce(3, 7, false);

        assertThat(node.replica.status().state()).isEqualTo(State.LOOKING);
    }

    private Peer introduce(long id, long acceptedEpoch, boolean mayEstablish) {
        return node.connect(node.replica.acceptQuorum())
                .sayAsLearner(new LearnerInfo(
                        id, false, acceptedEpoch, 0, Dialect.QUORATE, mayEstablish, null, false, false, false));
    }

    private long lastPing() {
        List<Ping> pings = follower.heard(Ping.class);
        return pings.get(pings.size() - 1).sequence();
    }

    private static List<Long> epochsOffered(Peer peer) {
        return peer.heard(LeaderInfo.class).stream().map(LeaderInfo::epoch).toList();
    }
}
