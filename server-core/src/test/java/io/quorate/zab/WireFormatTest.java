package io.quorate.zab;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.replica.ReplicaStatus.State;
import io.quorate.wire.WireWriter;
import io.quorate.wire.Zxid;
import io.quorate.zab.LoneReplica.Peer;
import java.util.ArrayList;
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
        WireWriter info = new WireWriter().writeLong(2).writeInt(0x10000).writeLong(0);
        Peer follower = node.connect(node.replica.acceptQuorum())
                .say(out -> Packet.write(out, PacketType.FOLLOWER_INFO, Zxid.of(1, 0), info))
                .say(out -> Packet.write(out, PacketType.ACK_EPOCH, 0, new WireWriter().writeInt(1)))
                .say(out -> Packet.write(out, PacketType.ACK, Zxid.of(2, 0)))
                .say(out -> {
                    for (int session = 1; session <= 2; session++) {
                        WireWriter open = new WireWriter().writeLong(session).writeInt(0);
                        Packet.write(
                                out, PacketType.REQUEST, -1, open.writeInt(-10).writeInt(10_000));
                    }
                });
        assertThat(types(follower))
                .containsExactly(
                        PacketType.LEADER_INFO,
                        PacketType.DIFF,
                        PacketType.NEW_LEADER,
                        PacketType.UP_TO_DATE,
                        PacketType.PROPOSAL,
                        PacketType.PROPOSAL,
                        PacketType.COMMIT,
                        PacketType.COMMIT);
    }

    @Test
    void idleCallersAndStrangersCannotLockOutALearner() {
        LoneReplica node = new LoneReplica(1);
        List<Peer> idle = Stream.generate(() -> node.connect(node.replica.acceptQuorum()))
                .limit(2000)
                .toList();
        List<Peer> strangers = LongStream.range(100, 200)
                .mapToObj(id -> node.connect(node.replica.acceptQuorum())
                        .say(new LearnerInfo(id, false, 1, 0, true, true, null, false)::write))
                .toList();
        assertThat(idle).filteredOn(peer -> !peer.closed).hasSizeLessThanOrEqualTo(256);
        assertThat(strangers)
                .filteredOn(peer -> !peer.closed)
                .hasSize(32)
                .allMatch(peer -> types(peer).equals(List.of(PacketType.LEADER_INFO)));
    }

    private static List<Integer> types(Peer peer) {
        List<Integer> types = new ArrayList<>();
        Packet packet = new Packet();
        for (int at = 0; packet.scan(peer.heard.array(), at, peer.heard.size(), 1 << 20); at = packet.end()) {
            types.add(packet.type());
        }
        return types;
    }
}
