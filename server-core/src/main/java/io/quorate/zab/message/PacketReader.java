package io.quorate.zab.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.txn.Slice;
import io.quorate.txn.Txn;
import io.quorate.txn.WriteRequest;
import io.quorate.wire.MalformedException;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireReader;
import io.quorate.wire.Zxid;
import io.quorate.zab.comparison.ComparisonMessage;
import io.quorate.zab.message.LeaderMessage.ClusterId;
import io.quorate.zab.message.LeaderMessage.Commit;
import io.quorate.zab.message.LeaderMessage.CommitAndActivate;
import io.quorate.zab.message.LeaderMessage.HandOverTo;
import io.quorate.zab.message.LeaderMessage.Inform;
import io.quorate.zab.message.LeaderMessage.InformAndActivate;
import io.quorate.zab.message.LeaderMessage.LeaderInfo;
import io.quorate.zab.message.LeaderMessage.NewLeader;
import io.quorate.zab.message.LeaderMessage.Ping;
import io.quorate.zab.message.LeaderMessage.Proposal;
import io.quorate.zab.message.LeaderMessage.Revalidated;
import io.quorate.zab.message.LeaderMessage.SyncAnswer;
import io.quorate.zab.message.LeaderMessage.SyncStart;
import io.quorate.zab.message.LeaderMessage.UpToDate;
import io.quorate.zab.message.LearnerMessage.Ack;
import io.quorate.zab.message.LearnerMessage.AckEpoch;
import io.quorate.zab.message.LearnerMessage.LearnerInfo;
import io.quorate.zab.message.LearnerMessage.PingReply;
import io.quorate.zab.message.LearnerMessage.Request;
import io.quorate.zab.message.LearnerMessage.Revalidate;
import io.quorate.zab.message.LearnerMessage.SyncRequest;
import io.quorate.zab.message.LearnerMessage.Touch;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Decodes the packets of one quorum link. {@link PacketWriter} is its mirror. */
public final class PacketReader {
    private static final int REQUEST_HEADER_BYTES = 16;
    private static final int TRAILER_BYTES = Integer.BYTES + PacketType.IMAGE_TRAILER.length();

    private final Packet packet = new Packet();

    /** Moves to the packet at {@code from}, and returns false if it has not all arrived. */
    public boolean scan(byte[] input, int from, int to, int maxBytes) {
        return packet.scan(input, from, to, maxBytes);
    }

    /** The offset at which the present packet ends. */
    public int end() {
        return packet.end();
    }

    /** What to throw if the present packet has no place in the link's stage. */
    public MalformedException outOfTurn() {
        return new MalformedException("a quorum packet of type " + packet.type() + " came out of turn");
    }

    /** The offset at which the mark behind an image ends, or -1 if it has not all arrived. */
    public static int endOfImageTrailer(byte[] input, int from, int to) {
        if (to - from < TRAILER_BYTES) {
            return -1;
        }
        if (!PacketType.IMAGE_TRAILER.equals(new WireReader(input, from, from + TRAILER_BYTES).readString())) {
            throw new MalformedException("an image without its trailer");
        }
        return from + TRAILER_BYTES;
    }

    /** The present packet, as one that a leader has sent. */
    public LeaderMessage fromLeader() {
        long zxid = packet.zxid();
        return switch (packet.type()) {
            case PacketType.PROPOSAL -> new Proposal(txn(0));
            case PacketType.COMMIT -> new Commit(zxid);
            case PacketType.INFORM -> new Inform(txn(0));
            case PacketType.COMMIT_AND_ACTIVATE ->
                new CommitAndActivate(zxid, packet.data().readLong());
            case PacketType.INFORM_AND_ACTIVATE ->
                new InformAndActivate(txn(Long.BYTES), packet.data().readLong());
            case PacketType.PING -> new Ping(zxid);
            case PacketType.SYNC -> new SyncAnswer();
            case PacketType.NOTE -> new LeaderMessage.Note(Slice.of(packet.dataAfter(0)));
            case PacketType.RENEW_LEASES -> new LeaderMessage.LeasesRenewed();
            case PacketType.REVALIDATE -> revalidated(packet.data());
            case PacketType.LEADER_INFO -> leaderInfo(packet.data());
            case PacketType.DIFF -> new SyncStart(SyncMode.DIFF, zxid, text());
            case PacketType.TRUNC -> new SyncStart(SyncMode.TRUNC, zxid, text());
            case PacketType.SNAP -> new SyncStart(SyncMode.SNAP, zxid, text());
            // Apache too takes a single byte for no membership.
            case PacketType.NEW_LEADER ->
                new NewLeader(Zxid.epoch(zxid), packet.data().remaining() > 1 ? text() : "");
            case PacketType.UP_TO_DATE -> new UpToDate();
            case PacketType.HAND_OVER -> new HandOverTo(zxid);
            case PacketType.CLUSTER -> clusterId(packet.data());
            case PacketType.COMPARE -> new LeaderMessage.Compare(ComparisonMessage.decode(packet.data()));
            default -> new LeaderMessage.Unknown(packet.type());
        };
    }

    private Txn txn(int skip) {
        Txn txn = new Txn(packet.dataAfter(skip));
        if (txn.zxid() != packet.zxid()) {
            throw new MalformedException(txn + " in a packet for " + Zxid.hex(packet.zxid()));
        }
        // What could not be applied must not be logged, or it would stop every later start.
        txn.decode();
        return txn;
    }

    private String text() {
        return new String(packet.dataAfter(0), UTF_8);
    }

    private static Revalidated revalidated(WireReader in) {
        return new Revalidated(in.readLong(), in.readBool());
    }

    private LeaderInfo leaderInfo(WireReader in) {
        in.skip(Integer.BYTES); // The protocol version has not changed since ZooKeeper 3.4.
        if (!ExtensionBlock.isNext(in)) {
            return new LeaderInfo(epoch(), Dialect.APACHE, null, false, null);
        }
        UUID cluster = ExtensionBlock.readCluster(in);
        boolean logsSessionMoves = in.remaining() > 0 && in.readBool();
        Long unconfirmedUpTo = in.remaining() > 0 && in.readBool() ? in.readLong() : null;
        return new LeaderInfo(epoch(), Dialect.QUORATE, cluster, logsSessionMoves, unconfirmedUpTo);
    }

    /** The highest epoch is refused too, since no later one would fit into a zxid. */
    private long epoch() {
        long epoch = Zxid.epoch(packet.zxid());
        if (epoch < 0 || epoch == Integer.MAX_VALUE) {
            throw new MalformedException("the impossible epoch " + epoch);
        }
        return epoch;
    }

    private static ClusterId clusterId(WireReader in) {
        UUID cluster = ExtensionBlock.isNext(in) ? ExtensionBlock.readCluster(in) : null;
        if (cluster == null) {
            throw new MalformedException("a packet for the cluster id that holds none");
        }
        return new ClusterId(cluster);
    }

    /** The present packet, as one that a learner has sent. */
    public LearnerMessage fromLearner() {
        return switch (packet.type()) {
            case PacketType.REQUEST -> request(packet.data());
            case PacketType.ACK -> new Ack(packet.zxid());
            case PacketType.PING -> pingReply(packet.data());
            case PacketType.REVALIDATE -> revalidate(packet.data());
            case PacketType.NOTE -> new LearnerMessage.Note(Slice.of(packet.dataAfter(0)));
            case PacketType.RENEW_LEASES -> new LearnerMessage.RenewLeases();
            case PacketType.OBSERVERS -> observers(packet.data());
            case PacketType.FOLLOWER_INFO -> learnerInfo(packet.data(), false);
            case PacketType.OBSERVER_INFO -> learnerInfo(packet.data(), true);
            case PacketType.ACK_EPOCH -> new AckEpoch(packet.data().readInt(), packet.zxid());
            case PacketType.COMPARE -> new LearnerMessage.Compare(ComparisonMessage.decode(packet.data()));
            default -> new LearnerMessage.Unknown(packet.type());
        };
    }

    private LearnerMessage request(WireReader in) {
        WriteRequest request = new WriteRequest(
                in.readLong(), in.readInt(), in.readInt(), packet.dataAfter(REQUEST_HEADER_BYTES), packet.identities());
        return request.opcode() == OpCode.SYNC ? new SyncRequest(request) : new Request(request);
    }

    private PingReply pingReply(WireReader in) {
        List<Touch> touches = new ArrayList<>();
        while (in.remaining() > 0) {
            touches.add(new Touch(in.readLong(), in.readInt()));
        }
        return new PingReply(packet.zxid(), touches);
    }

    private static LearnerMessage.Observers observers(WireReader in) {
        return new LearnerMessage.Observers(ids(in), ids(in));
    }

    private static List<Long> ids(WireReader in) {
        List<Long> ids = new ArrayList<>();
        for (int left = in.readLength(); left > 0; left--) {
            ids.add(in.readLong());
        }
        return ids;
    }

    private static Revalidate revalidate(WireReader in) {
        return new Revalidate(in.readLong(), in.readInt());
    }

    private LearnerInfo learnerInfo(WireReader in, boolean observer) {
        long id = in.readLong();
        if (in.readInt() < PacketType.PROTOCOL_VERSION) {
            throw new MalformedException("a learner from before ZooKeeper 3.4");
        }
        long configVersion = in.remaining() >= Long.BYTES ? in.readLong() : 0;
        if (!ExtensionBlock.isNext(in)) {
            return new LearnerInfo(
                    id, observer, epoch(), configVersion, Dialect.APACHE, true, null, false, false, false);
        }
        UUID cluster = ExtensionBlock.readCluster(in);
        boolean mayEstablish = in.readBool();
        boolean bound = in.readBool();
        boolean comparesTrees = in.remaining() > 0 && in.readBool();
        boolean keysPasswords = in.remaining() > 0 && in.readBool();
        return new LearnerInfo(
                id,
                observer,
                epoch(),
                configVersion,
                Dialect.QUORATE,
                mayEstablish,
                cluster,
                bound,
                comparesTrees,
                keysPasswords);
    }
}
