package io.quorate.zab;

import io.quorate.wire.MalformedException;
import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;
import io.quorate.wire.Zxid;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * FOLLOWERINFO or OBSERVERINFO, with which a learner introduces itself.
 *
 * @param quorate whether it speaks Quorate's extensions; the fields after this one are such extensions
 * @param counts false if it may have lost state, and must not help to establish the leader
 * @param bound whether it has a history to defend in the name of {@code cluster}
 */
record LearnerInfo(
        long id,
        boolean observer,
        long acceptedEpoch,
        long configVersion,
        boolean quorate,
        boolean counts,
        @Nullable UUID cluster,
        boolean bound) {

    void write(WireWriter out) {
        WireWriter data = new WireWriter()
                .writeLong(id)
                .writeInt(PacketType.PROTOCOL_VERSION)
                .writeLong(configVersion);
        ExtensionBlock.begin(data, cluster).writeBool(counts).writeBool(bound);
        Packet.write(
                out, observer ? PacketType.OBSERVER_INFO : PacketType.FOLLOWER_INFO, Zxid.of(acceptedEpoch, 0), data);
    }

    static LearnerInfo decode(Packet packet) {
        boolean observer = packet.type() == PacketType.OBSERVER_INFO;
        if (!observer && packet.type() != PacketType.FOLLOWER_INFO) {
            throw packet.unexpected();
        }
        WireReader in = packet.data();
        long id = in.readLong();
        long epoch = Zxid.epoch(packet.zxid());
        if (in.readInt() < PacketType.PROTOCOL_VERSION || epoch < 0 || epoch == Integer.MAX_VALUE) {
            throw new MalformedException("a learner from before ZooKeeper 3.4, or with an impossible epoch");
        }
        long configVersion = in.remaining() >= Long.BYTES ? in.readLong() : 0;
        if (!ExtensionBlock.isNext(in)) {
            return new LearnerInfo(id, observer, epoch, configVersion, false, true, null, false);
        }
        UUID cluster = ExtensionBlock.readCluster(in);
        return new LearnerInfo(id, observer, epoch, configVersion, true, in.readBool(), cluster, in.readBool());
    }

    @Nullable
    UUID boundCluster() {
        return bound ? cluster : null;
    }
}
