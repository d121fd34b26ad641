package io.quorate.zab;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.replica.ReplicaStatus.State;
import io.quorate.wire.WireWriter;
import io.quorate.wire.Zxid;
import io.quorate.zab.LoneReplica.Peer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Node 1 leads node 2 in epoch 2, and node 3 comes to join them. */
class NewcomersTest {
    private static final long EPOCH = Zxid.of(2, 0);

    private final LoneReplica node = new LoneReplica(3);
    private Peer follower;

    @BeforeEach
    void lead() {
        node.connect(node.replica.acceptElection()).say(out -> {
            new Hello(2, "n2:3888").write(out);
            new Notification(State.LOOKING, new Vote(1, 1, 0), 1, "", null).write(out);
        });
        node.pass(100);
        follower = introduce(2, 1, true)
                .say(out -> Packet.write(out, PacketType.ACK_EPOCH, 0, new WireWriter().writeInt(1)))
                .say(out -> Packet.write(out, PacketType.ACK, EPOCH));
        assertThat(heard(follower, PacketType.UP_TO_DATE)).hasSize(1);
    }

    @Test
    void aSoundNodeIsOfferedTheEpochAtOnce() {
        assertThat(heard(introduce(3, 1, true), PacketType.LEADER_INFO)).containsExactly(EPOCH);
    }

    @ParameterizedTest
    @CsvSource({"0, false", "2, false", "0, true"})
    void oneThatMayHaveForgottenAPromiseWaitsUntilTheOthersConfirmTheLeader(long acceptedEpoch, boolean counts) {
        node.pass(300);
        long earlierPing = lastPing();
        Peer wiped = introduce(3, acceptedEpoch, counts);

        follower.say(out -> Packet.write(out, PacketType.PING, earlierPing));
        assertThat(heard(wiped, PacketType.LEADER_INFO)).isEmpty();

        follower.say(out -> Packet.write(out, PacketType.PING, lastPing()));
        assertThat(heard(wiped, PacketType.LEADER_INFO)).containsExactly(EPOCH);
    }

    @Test
    void oneThatHasPromisedALaterEpochBringsANewOneEvenIfItDoesNotCount() {
        introduce(3, 7, false);

        assertThat(node.replica.status().state()).isEqualTo(State.LOOKING);
    }

    private Peer introduce(long id, long acceptedEpoch, boolean counts) {
        return node.connect(node.replica.acceptQuorum())
                .say(new LearnerInfo(id, false, acceptedEpoch, 0, true, counts, null, false)::write);
    }

    private long lastPing() {
        List<Long> pings = heard(follower, PacketType.PING);
        return pings.get(pings.size() - 1);
    }

    /** The zxids of the packets of this type. */
    private static List<Long> heard(Peer peer, int type) {
        List<Long> zxids = new ArrayList<>();
        Packet packet = new Packet();
        for (int at = 0; packet.scan(peer.heard.array(), at, peer.heard.size(), 1 << 20); at = packet.end()) {
            if (packet.type() == type) {
                zxids.add(packet.zxid());
            }
        }
        return zxids;
    }
}
