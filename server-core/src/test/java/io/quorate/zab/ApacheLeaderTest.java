package io.quorate.zab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.membership.Membership;
import io.quorate.membership.MembershipChange;
import io.quorate.replica.ReplicaStatus.State;
import io.quorate.tree.DataTree;
import io.quorate.tree.TreeImage;
import io.quorate.tree.TreeSettings;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;
import io.quorate.wire.Zxid;
import io.quorate.zab.LoneReplica.Peer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Node 1 as a learner of node 3, which speaks as Apache does, in epoch 2. */
class ApacheLeaderTest {
    private static final long EPOCH = Zxid.of(2, 0);
    private static final Membership THREE = LoneReplica.members(3);

    @Test
    void anObserverThatMissesAReconfigWhileItSyncsIsToldTheRealLeader() {
        LoneReplica node = new LoneReplica(THREE);
        Peer leader = follow(node);
        Peer observer = introduceObserver(node);
        Membership next = MembershipChange.apply(THREE, "server.5=n5:2888:3888:observer;2181", null, null);
        leader.say(out -> {
            Packet.write(out, PacketType.PROPOSAL, EPOCH + 1, reconfig(next));
            Packet.write(out, PacketType.COMMIT_AND_ACTIVATE, EPOCH + 1, new WireWriter().writeLong(3));
        });
        observer.say(out -> Packet.write(out, PacketType.ACK, EPOCH));

        List<Long> designated = new ArrayList<>();
        Packet packet = new Packet();
        for (int at = 0; packet.scan(observer.heard.array(), at, observer.heard.size(), 1 << 20); at = packet.end()) {
            if (packet.type() == PacketType.INFORM_AND_ACTIVATE) {
                designated.add(packet.data().readLong());
            }
        }
        assertThat(designated).containsExactly(3L);
    }

    @Test
    void anImageFromBeyondTheLeadersEpochIsRefused() {
        LoneReplica node = new LoneReplica(THREE);
        Peer leader = offerEpoch(node).say(out -> {
            Packet.write(out, PacketType.SNAP, Zxid.of(9, 1));
            try (TreeImage empty = new DataTree(TreeSettings.defaults()).freeze()) {
                assertThat(empty.writeSome(out, 1 << 20)).isTrue();
            }
            out.writeString(PacketType.IMAGE_TRAILER);
            Packet.write(out, PacketType.NEW_LEADER, EPOCH);
        });
        assertThat(leader.closed).isTrue();
        assertThat(node.replica.lastLoggedZxid()).isZero();
    }

    @Test
    void aDemotedNodeFeedsNoNewObservers() {
        LoneReplica node = new LoneReplica(THREE);
        Membership next = MembershipChange.apply(THREE, "server.1=n1:2888:3888:observer;2181", null, null);
        follow(node).say(out -> {
            Packet.write(out, PacketType.PROPOSAL, EPOCH + 1, reconfig(next));
            Packet.write(out, PacketType.COMMIT_AND_ACTIVATE, EPOCH + 1, new WireWriter().writeLong(3));
        });
        assertThat(introduceObserver(node).closed).isTrue();
    }

    @Test
    void aNodeThatGainsItsVoteOnALiveLinkFeedsObservers() {
        LoneReplica node = new LoneReplica(MembershipChange.apply(THREE, "server.4=n4:2888:3888;2181", "1", null));
        Peer leader = follow(node);
        assertThat(introduceObserver(node).closed).isTrue();
        leader.say(out -> {
            Packet.write(out, PacketType.PROPOSAL, EPOCH + 1, reconfig(THREE));
            Packet.write(out, PacketType.COMMIT_AND_ACTIVATE, EPOCH + 1, new WireWriter().writeLong(3));
        });
        assertThat(leader.closed).isFalse();
        assertThat(introduceObserver(node).closed).isFalse();
    }

    private static Peer offerEpoch(LoneReplica node) {
        for (long voter = 2; voter <= 3; voter++) {
            Hello hello = new Hello(voter, "n" + voter + ":3888");
            State state = voter == 3 ? State.LEADING : State.FOLLOWING;
            node.connect(node.replica.acceptElection()).say(out -> {
                hello.write(out);
                new Notification(state, new Vote(3, 2, 0), 1, "", null).write(out);
            });
        }
        WireWriter version = new WireWriter().writeInt(PacketType.PROTOCOL_VERSION);
        return node.connect(node.quorumCalls.remove())
                .say(out -> Packet.write(out, PacketType.LEADER_INFO, EPOCH, version));
    }

    private static Peer follow(LoneReplica node) {
        return offerEpoch(node)
                .say(out -> {
                    Packet.write(out, PacketType.DIFF, 0);
                    Packet.write(out, PacketType.NEW_LEADER, EPOCH);
                })
                .say(out -> Packet.write(out, PacketType.UP_TO_DATE, -1));
    }

    /** Takes observer 9 as far as NEWLEADER. */
    private static Peer introduceObserver(LoneReplica node) {
        WireWriter info = new WireWriter().writeLong(9).writeInt(PacketType.PROTOCOL_VERSION);
        return node.connect(node.replica.acceptObserver())
                .say(out -> Packet.write(out, PacketType.OBSERVER_INFO, 0, info.writeLong(0)))
                .say(out -> Packet.write(out, PacketType.ACK_EPOCH, 0, new WireWriter().writeInt(0)));
    }

    /** The epoch's first transaction. */
    private static WireWriter reconfig(Membership next) {
        return new WireWriter()
                .writeLong(7)
                .writeInt(1)
                .writeLong(EPOCH + 1)
                .writeLong(0)
                .writeInt(OpCode.RECONFIG)
                .writeString("/zookeeper/config")
                .writeBuffer(next.withVersion(EPOCH + 1).text().getBytes(UTF_8))
                .writeInt(-1);
    }
}
