package io.quorate.zab;

import io.quorate.host.Dialer;
import io.quorate.host.Loop;
import io.quorate.replica.Recovered;
import io.quorate.replica.ReplicaEvent;
import io.quorate.replica.ReplicaStatus.State;
import io.quorate.replica.Store;
import io.quorate.wire.Zxid;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** The simulator's way into this package: replicas with small limits, and readers of what they claim on the wire. */
public final class Instruments {
    /** What a node tells others that it has on disk. Fields that a message does not speak of are 0. */
    public interface Claims {
        void claimed(String message, long acceptedEpoch, long currentEpoch, long zxid);
    }

    private Instruments() {}

    public static Replica replica(
            ReplicaSettings settings,
            int windowBytes,
            long lastCounter,
            Recovered recovered,
            Store store,
            Loop loop,
            Dialer dialer,
            RandomGenerator random,
            Consumer<ReplicaEvent> events) {
        Tuning tuning = new Tuning(windowBytes, 512, 256 << 10, 8 << 10, lastCounter);
        return new Replica(new Self(settings, tuning, recovered, store, loop, dialer, random, events));
    }

    /** Reads whole packets that a learner sends. */
    public static void readLearner(byte[] bytes, Claims claims) {
        Packet packet = new Packet();
        for (int at = 0; packet.scan(bytes, at, bytes.length, Integer.MAX_VALUE); at = packet.end()) {
            long zxid = packet.zxid();
            if (packet.type() == PacketType.ACK_EPOCH) {
                claims.claimed("ACKEPOCH", 0, packet.data().readInt(), zxid);
            } else if (packet.type() == PacketType.ACK && Zxid.counter(zxid) == 0) {
                claims.claimed("the ACK of NEWLEADER", Zxid.epoch(zxid), Zxid.epoch(zxid), 0);
            } else if (packet.type() == PacketType.ACK) {
                claims.claimed("ACK", 0, 0, zxid);
            }
        }
    }

    /** Reads whole election frames, after the hello if they begin with one. */
    public static void readVoter(byte[] bytes, long voter, Claims claims) {
        int at = bytes[0] < 0 ? Hello.end(bytes, 0, bytes.length) : 0;
        for (int end; (end = Notification.end(bytes, at, bytes.length)) > 0; at = end) {
            Notification notification = Notification.decode(bytes, at, end);
            if (notification.state() == State.LOOKING && notification.vote().candidate() == voter) {
                claims.claimed(
                        "a vote",
                        0,
                        notification.vote().epoch(),
                        notification.vote().zxid());
            }
        }
    }
}
