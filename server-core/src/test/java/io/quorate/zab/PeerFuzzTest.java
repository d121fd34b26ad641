package io.quorate.zab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import io.quorate.replica.ReplicaStatus.State;
import io.quorate.wire.Acl;
import io.quorate.wire.WireWriter;
import io.quorate.wire.Zxid;
import io.quorate.zab.LoneReplica.Peer;
import io.quorate.zab.message.Dialect;
import io.quorate.zab.message.Hello;
import io.quorate.zab.message.LeaderMessage.LeaderInfo;
import io.quorate.zab.message.LeaderMessage.NewLeader;
import io.quorate.zab.message.LeaderMessage.SyncStart;
import io.quorate.zab.message.LeaderMessage.UpToDate;
import io.quorate.zab.message.LearnerMessage.Ack;
import io.quorate.zab.message.LearnerMessage.AckEpoch;
import io.quorate.zab.message.LearnerMessage.LearnerInfo;
import io.quorate.zab.message.Notification;
import io.quorate.zab.message.SyncMode;
import io.quorate.zab.message.Vote;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** Whatever arrives on an election or quorum link costs that link at most: nothing throws, and probes are answered. */
@Tag("fuzz")
class PeerFuzzTest {
    private static final int REQUEST = 1;
    private static final int PROPOSAL = 2;
    private static final int INFORM = 8;
    private static final int LAST_OF_APACHE = 19;
    private static final int FIRST_OF_QUORATE = 0x5101;
    private static final int EXTENSION_TAG = 0x5152_5431;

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
        assertThat(Notification.end(probe.out().array(), 0, probe.out().size())).isPositive();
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
            peer.sayAsLearner(
                    new LearnerInfo(2, data.consumeBoolean(), 1, 0, Dialect.QUORATE, true, null, false, false, false));
        }
        if (steps > 1) {
            peer.sayAsLearner(new AckEpoch(1, 0));
        }
        return steps > 2 ? peer.sayAsLearner(new Ack(Zxid.of(2, 0))) : peer;
    }

    private static Peer leader(LoneReplica node, FuzzedDataProvider data) {
        node.connect(node.replica.acceptElection()).say(out -> {
            new Hello(2, "n2:3888").write(out);
            new Notification(State.LEADING, new Vote(2, 1, 0), 1, "", null).write(out);
        });
        int steps = data.consumeInt(0, 4);
        Peer peer = node.connect(node.quorumCalls.remove());
        if (steps > 0) {
            peer.sayAsLeader(new LeaderInfo(2, Dialect.APACHE, null, false, null));
        }
        if (steps > 1 && data.consumeBoolean()) {
            peer.sayAsLeader(new SyncStart(data.consumeBoolean() ? SyncMode.DIFF : SyncMode.TRUNC, zxid(data), ""));
        } else if (steps > 1) {
            peer.sayImage(zxid(data));
        }
        if (steps > 2) {
            peer.sayAsLeader(new NewLeader(2, ""));
        }
        return steps > 3 ? peer.sayAsLeader(new UpToDate()) : peer;
    }

    private static void notification(FuzzedDataProvider data, WireWriter out) {
        int frame = out.beginFrame();
        out.writeInt(data.consumeInt(0, 4)).writeLong(data.consumeInt(-1, 4)).writeLong(zxid(data));
        out.writeLong(data.consumeInt(-1, 3)).writeLong(data.consumeInt(-1, 3));
        fields(data, out);
        out.endFrame(frame);
    }

    private static void packet(FuzzedDataProvider data, WireWriter out) {
        int type = data.consumeInt(1, LAST_OF_APACHE + 3);
        long zxid = zxid(data);
        WireWriter body = new WireWriter();
        if (type == REQUEST) {
            body.writeLong(data.consumeInt(0, 2)).writeInt(1).writeInt(data.consumeInt(-11, 22));
        } else if (type == PROPOSAL || type == INFORM) {
            body.writeLong(1).writeInt(1).writeLong(zxid).writeLong(1).writeInt(data.consumeInt(-11, 21));
        }
        fields(data, body);
        out.writeInt(type > LAST_OF_APACHE ? FIRST_OF_QUORATE + type - LAST_OF_APACHE - 1 : type);
        out.writeLong(zxid).writeBuffer(body.toByteArray()).writeInt(-1);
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
                case 5 -> out.writeInt(EXTENSION_TAG).writeBool(false);
                default -> out.writeRaw(data.consumeBytes(data.consumeInt(1, 12)));
            }
        }
    }
}
