package io.quorate.zab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import io.quorate.replica.ReplicaStatus.State;
import io.quorate.tree.DataTree;
import io.quorate.tree.TreeSettings;
import io.quorate.wire.Acl;
import io.quorate.wire.WireWriter;
import io.quorate.wire.Zxid;
import io.quorate.zab.LoneReplica.Peer;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** Whatever arrives on an election or quorum link costs that link at most: nothing throws, and probes are answered. */
@Tag("fuzz")
class PeerFuzzTest {
    private static final List<String> TEXTS =
            List.of("", "/", "/a", "/zookeeper/config", "version=5", "server.2=n2:1:2;3\nversion=200000001");

    @FuzzTest(maxDuration = "90s")
    void aPeerCostsOnlyItsOwnLink(FuzzedDataProvider data) {
        int port = data.consumeInt(0, 2);
        LoneReplica node = new LoneReplica(port == 1 ? 1 : 3);
        Peer peer = port == 0 ? voter(node, data) : port == 1 ? learner(node, data) : leader(node, data);
        while (data.remainingBytes() > 0 && !peer.closed) {
            switch (data.consumeInt(0, 9)) {
                case 0 -> peer.say(out -> out.writeRaw(data.consumeBytes(data.consumeInt(1, 64))));
                case 1 -> node.pass(data.consumeInt(0, 12_000));
                default ->
                    peer.say(out -> {
                        if (port == 0) {
                            notification(data, out);
                        } else {
                            packet(data, out);
                        }
                    });
            }
        }
        Peer probe = node.connect(node.replica.acceptElection()).say(out -> {
            new Hello(1_000_000, "0.0.0.0:1").write(out);
            Notification.writeQuery(out);
        });
        assertThat(Notification.end(probe.heard.array(), 0, probe.heard.size())).isPositive();
    }

    private static Peer voter(LoneReplica node, FuzzedDataProvider data) {
        Peer peer = node.connect(node.replica.acceptElection());
        return data.consumeBoolean() ? peer : peer.say(new Hello(2, "n2:3888")::write);
    }

    /** The first so many steps of a proper handshake, so that garbage reaches every stage. */
    private static Peer learner(LoneReplica node, FuzzedDataProvider data) {
        int steps = data.consumeInt(0, 3);
        Peer peer = node.connect(node.replica.acceptQuorum());
        if (steps > 0) {
            peer.say(new LearnerInfo(2, data.consumeBoolean(), 1, 0, true, true, null, false)::write);
        }
        if (steps > 1) {
            peer.say(out -> Packet.write(out, PacketType.ACK_EPOCH, 0, new WireWriter().writeInt(1)));
        }
        return steps > 2 ? peer.say(out -> Packet.write(out, PacketType.ACK, Zxid.of(2, 0))) : peer;
    }

    private static Peer leader(LoneReplica node, FuzzedDataProvider data) {
        node.connect(node.replica.acceptElection()).say(out -> {
            new Hello(2, "n2:3888").write(out);
            new Notification(State.LEADING, new Vote(2, 1, 0), 1, "", null).write(out);
        });
        int steps = data.consumeInt(0, 4);
        Peer peer = node.connect(node.quorumCalls.remove());
        if (steps > 0) {
            peer.say(out ->
                    Packet.write(out, PacketType.LEADER_INFO, Zxid.of(2, 0), new WireWriter().writeInt(0x10000)));
        }
        if (steps > 1 && data.consumeBoolean()) {
            peer.say(out -> Packet.write(out, PacketType.DIFF, 0));
        } else if (steps > 1) {
            peer.say(out -> {
                Packet.write(out, PacketType.SNAP, zxid(data));
                new DataTree(TreeSettings.defaults()).freeze().writeSome(out, 1 << 20);
                out.writeString(PacketType.IMAGE_TRAILER);
            });
        }
        if (steps > 2) {
            peer.say(out -> Packet.write(out, PacketType.NEW_LEADER, Zxid.of(2, 0)));
        }
        return steps > 3 ? peer.say(out -> Packet.write(out, PacketType.UP_TO_DATE, -1)) : peer;
    }

    private static void notification(FuzzedDataProvider data, WireWriter out) {
        int frame = out.beginFrame();
        out.writeInt(data.consumeInt(0, 4)).writeLong(data.consumeInt(-1, 4)).writeLong(zxid(data));
        out.writeLong(data.consumeInt(-1, 3)).writeLong(data.consumeInt(-1, 3));
        fields(data, out);
        out.endFrame(frame);
    }

    private static void packet(FuzzedDataProvider data, WireWriter out) {
        int type = data.consumeInt(1, 21);
        long zxid = zxid(data);
        WireWriter body = new WireWriter();
        if (type == PacketType.REQUEST) {
            body.writeLong(data.consumeInt(0, 2)).writeInt(1).writeInt(data.consumeInt(-11, 22));
        } else if (type == PacketType.PROPOSAL || type == PacketType.INFORM) {
            body.writeLong(1).writeInt(1).writeLong(zxid).writeLong(1).writeInt(data.consumeInt(-11, 21));
        }
        fields(data, body);
        Packet.write(out, type > 19 ? PacketType.HAND_OVER + type - 20 : type, zxid, body);
    }

    private static long zxid(FuzzedDataProvider data) {
        return data.consumeInt(0, 9) == 0 ? data.consumeLong() : Zxid.of(data.consumeInt(0, 3), data.consumeInt(0, 3));
    }

    private static void fields(FuzzedDataProvider data, WireWriter out) {
        for (int left = data.consumeInt(0, 8); left > 0; left--) {
            switch (data.consumeInt(0, 6)) {
                case 0 -> out.writeString(data.pickValue(TEXTS));
                case 1 -> out.writeRaw(data.pickValue(TEXTS).getBytes(UTF_8));
                case 2 -> out.writeInt(data.consumeInt(-1, 3));
                case 3 -> out.writeLong(zxid(data));
                case 4 -> out.writeAcls(Acl.OPEN);
                case 5 -> ExtensionBlock.begin(out, null);
                default -> out.writeRaw(data.consumeBytes(data.consumeInt(1, 12)));
            }
        }
    }
}
