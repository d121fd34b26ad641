package io.quorate.zab;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.replica.ReplicaStatus.State;
import io.quorate.txn.WriteRequest;
import io.quorate.wire.WireWriter;
import io.quorate.wire.Zxid;
import io.quorate.zab.LoneReplica.Peer;
import io.quorate.zab.message.Dialect;
import io.quorate.zab.message.Hello;
import io.quorate.zab.message.LeaderMessage;
import io.quorate.zab.message.LeaderMessage.Commit;
import io.quorate.zab.message.LeaderMessage.LeaderInfo;
import io.quorate.zab.message.LeaderMessage.NewLeader;
import io.quorate.zab.message.LeaderMessage.Proposal;
import io.quorate.zab.message.LeaderMessage.SyncStart;
import io.quorate.zab.message.LeaderMessage.UpToDate;
import io.quorate.zab.message.LearnerMessage.Ack;
import io.quorate.zab.message.LearnerMessage.AckEpoch;
import io.quorate.zab.message.LearnerMessage.LearnerInfo;
import io.quorate.zab.message.LearnerMessage.Request;
import io.quorate.zab.message.Notification;
import io.quorate.zab.message.Vote;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What an Apache peer sends and expects, where simulated Quorate nodes would take a shortcut. */
class WireFormatTest {
    @Test
    void aHelloIsSpelledAsApacheSpellsIt() {
        WireWriter out = new WireWriter();
        new Hello(1, "127.0.0.1:24301").write(out);
        assertThat(HexFormat.of().formatHex(out.toByteArray()))
                .isEqualTo("ffffffffffff0000" + "0000000000000001" + "0000000f" + "3132372e302e302e313a3234333031");
    }

    @Test
    void theOldestNotificationTakesItsEpochFromTheZxid() {
        WireWriter out = new WireWriter().writeInt(28).writeInt(0).writeLong(2);
        byte[] frame = out.writeLong(Zxid.of(7, 3)).writeLong(4).toByteArray();
        assertThat(Notification.decode(frame, 0, Notification.end(frame, 0, frame.length)))
                .isEqualTo(new Notification(State.LOOKING, new Vote(2, 7, Zxid.of(7, 3)), 4, "", null));
    }

    @Test
    void aConfigWithoutVotersLeavesTheElectionWorking() {
        LoneReplica node = new LoneReplica(3);
        node.connect(node.replica.acceptElection()).say(out -> {
            new Hello(2, "n2:3888").write(out);
            new Notification(State.LOOKING, new Vote(2, 0, 0), 1, "version=99", null).write(out);
            new Notification(State.LEADING, new Vote(2, 1, 0), 1, "", null).write(out);
        });
        assertThat(node.replica.status().leader()).isEqualTo(2);
        assertThat(node.replica.status().active().voters()).containsExactly(1L, 2L, 3L);
    }

    @Test
    void anApacheFollowerIsSentOneCommitForEachProposal() {
        LoneReplica node = new LoneReplica(1);
        Peer follower = node.connect(node.replica.acceptQuorum())
                .sayAsLearner(new LearnerInfo(2, false, 1, 0, Dialect.APACHE, true, null, false, false, false))
                .sayAsLearner(new AckEpoch(1, 0))
                .sayAsLearner(new Ack(Zxid.of(2, 0)))
                .sayAsLearner(
                        new Request(WriteRequest.createSession(1, 10_000)),
                        new Request(WriteRequest.createSession(2, 10_000)));

        assertThat(follower.heard(LeaderMessage.class))
                .hasExactlyElementsOfTypes(
                        LeaderInfo.class,
                        SyncStart.class,
                        NewLeader.class,
                        UpToDate.class,
                        Proposal.class,
                        Proposal.class,
                        Commit.class,
                        Commit.class);
    }

    @Test
    void idleCallersAndStrangersCannotLockOutALearner() {
        LoneReplica node = new LoneReplica(1);
        List<Peer> idle = Stream.generate(() -> node.connect(node.replica.acceptQuorum()))
                .limit(2000)
                .toList();
        List<Peer> strangers = LongStream.range(100, 200)
                .mapToObj(id -> node.connect(node.replica.acceptQuorum())
                        .sayAsLearner(
                                new LearnerInfo(id, false, 1, 0, Dialect.QUORATE, true, null, false, false, false)))
                .toList();
        assertThat(idle).filteredOn(peer -> !peer.closed).hasSizeLessThanOrEqualTo(256);
        assertThat(strangers)
                .filteredOn(peer -> !peer.closed)
                .hasSize(32)
                .allSatisfy(peer ->
                        assertThat(peer.heard(LeaderMessage.class)).hasExactlyElementsOfTypes(LeaderInfo.class));
    }
}
