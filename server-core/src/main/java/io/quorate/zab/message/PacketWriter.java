package io.quorate.zab.message;

import io.quorate.host.Link;
import io.quorate.txn.Slice;
import io.quorate.txn.Txn;
import io.quorate.txn.WriteRequest;
import io.quorate.wire.Identity;
import io.quorate.wire.WireWriter;
import io.quorate.wire.Zxid;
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
import java.util.List;

/** Encodes messages onto one quorum link. {@link PacketReader} is its mirror. */
public final class PacketWriter {
    /** What Apache puts into the zxid field of a packet that has no use for it. */
    private static final long NO_ZXID = -1;

    private final Link link;

    // Runs of requests come from one client, so their identities are encoded once.
    private List<Identity> lastIdentities = List.of();
    private final WireWriter lastAuth = new WireWriter().writeInt(0);

    public PacketWriter(Link link) {
        this.link = link;
    }

    /** The messages of every write are told apart from the rest, so that the compiler can inline this method. */
    public void toLearner(LeaderMessage message) {
        if (message instanceof Proposal proposal) {
            write(PacketType.PROPOSAL, proposal.txn());
        } else if (message instanceof Commit commit) {
            write(PacketType.COMMIT, commit.zxid());
        } else if (message instanceof Inform inform) {
            write(PacketType.INFORM, inform.txn());
        } else {
            writeRare(message);
        }
    }

    private void writeRare(LeaderMessage message) {
        if (message instanceof Ping ping) {
            write(PacketType.PING, ping.sequence());
        } else if (message instanceof LeaderMessage.LeasesRenewed) {
            write(PacketType.RENEW_LEASES, 0);
        } else if (message instanceof SyncAnswer) {
            write(PacketType.SYNC, 0);
        } else if (message instanceof Revalidated answer) {
            write(
                    PacketType.REVALIDATE,
                    NO_ZXID,
                    new WireWriter().writeLong(answer.session()).writeBool(answer.alive()));
        } else if (message instanceof CommitAndActivate commit) {
            write(PacketType.COMMIT_AND_ACTIVATE, commit.zxid(), new WireWriter().writeLong(commit.leader()));
        } else if (message instanceof InformAndActivate inform) {
            WireWriter data = new WireWriter()
                    .writeLong(inform.leader())
                    .writeRaw(inform.txn().bytes());
            write(PacketType.INFORM_AND_ACTIVATE, inform.txn().zxid(), data);
        } else if (message instanceof LeaderInfo info) {
            writeLeaderInfo(info);
        } else if (message instanceof SyncStart start) {
            write(typeOf(start.mode()), start.zxid(), start.membership());
        } else if (message instanceof NewLeader newLeader) {
            write(PacketType.NEW_LEADER, Zxid.of(newLeader.epoch(), 0), newLeader.membership());
        } else if (message instanceof UpToDate) {
            write(PacketType.UP_TO_DATE, NO_ZXID);
        } else if (message instanceof HandOverTo handOver) {
            write(PacketType.HAND_OVER, handOver.successor(), new WireWriter());
        } else if (message instanceof LeaderMessage.Note note) {
            writeNote(note.bytes());
        } else if (message instanceof LeaderMessage.Compare compare) {
            write(PacketType.COMPARE, NO_ZXID, compare.message().encode());
        } else if (message instanceof ClusterId id) {
            write(PacketType.CLUSTER, 0, ExtensionBlock.begin(new WireWriter(), id.cluster()));
        } else {
            write(((LeaderMessage.Unknown) message).type(), NO_ZXID);
        }
    }

    private void writeLeaderInfo(LeaderInfo info) {
        WireWriter data = new WireWriter().writeInt(PacketType.PROTOCOL_VERSION);
        if (info.dialect() == Dialect.QUORATE) {
            ExtensionBlock.begin(data, info.cluster()).writeBool(info.logsSessionMoves());
            Long unconfirmedUpTo = info.unconfirmedUpTo();
            data.writeBool(unconfirmedUpTo != null);
            if (unconfirmedUpTo != null) {
                data.writeLong(unconfirmedUpTo);
            }
        }
        write(PacketType.LEADER_INFO, Zxid.of(info.epoch(), 0), data);
    }

    private static int typeOf(SyncMode mode) {
        return switch (mode) {
            case DIFF -> PacketType.DIFF;
            case TRUNC -> PacketType.TRUNC;
            case SNAP -> PacketType.SNAP;
        };
    }

    /** Writes the mark that ends the image of a SNAP. */
    public void endImage() {
        link.out().writeString(PacketType.IMAGE_TRAILER);
    }

    public void toLeader(LearnerMessage message) {
        if (message instanceof Request request) {
            writeRequest(request.request());
        } else if (message instanceof Ack ack) {
            write(PacketType.ACK, ack.zxid());
        } else {
            writeRare(message);
        }
    }

    private void writeRare(LearnerMessage message) {
        if (message instanceof SyncRequest sync) {
            writeRequest(sync.request());
        } else if (message instanceof PingReply reply) {
            WireWriter data = new WireWriter();
            reply.touches().forEach(touch -> data.writeLong(touch.session()).writeInt(touch.timeoutMillis()));
            write(PacketType.PING, reply.sequence(), data);
        } else if (message instanceof LearnerMessage.RenewLeases) {
            write(PacketType.RENEW_LEASES, 0);
        } else if (message instanceof Revalidate question) {
            write(
                    PacketType.REVALIDATE,
                    NO_ZXID,
                    new WireWriter().writeLong(question.session()).writeInt(question.timeoutMillis()));
        } else if (message instanceof LearnerInfo info) {
            writeLearnerInfo(info);
        } else if (message instanceof LearnerMessage.Note note) {
            writeNote(note.bytes());
        } else if (message instanceof LearnerMessage.Compare compare) {
            write(PacketType.COMPARE, NO_ZXID, compare.message().encode());
        } else if (message instanceof LearnerMessage.Observers observers) {
            WireWriter data = new WireWriter();
            for (List<Long> ids : List.of(observers.keying(), observers.foreign())) {
                data.writeInt(ids.size());
                ids.forEach(data::writeLong);
            }
            write(PacketType.OBSERVERS, NO_ZXID, data);
        } else if (message instanceof AckEpoch ack) {
            write(PacketType.ACK_EPOCH, ack.lastZxid(), new WireWriter().writeInt((int) ack.currentEpoch()));
        } else {
            write(((LearnerMessage.Unknown) message).type(), NO_ZXID);
        }
    }

    private void writeNote(Slice note) {
        WireWriter out = begin(PacketType.NOTE, NO_ZXID);
        note.writeTo(out);
        out.writeInt(Packet.ABSENT);
    }

    private void writeLearnerInfo(LearnerInfo info) {
        WireWriter data = new WireWriter()
                .writeLong(info.id())
                .writeInt(PacketType.PROTOCOL_VERSION)
                .writeLong(info.configVersion());
        if (info.dialect() == Dialect.QUORATE) {
            ExtensionBlock.begin(data, info.cluster())
                    .writeBool(info.mayEstablish())
                    .writeBool(info.bound())
                    .writeBool(info.comparesTrees())
                    .writeBool(info.keysPasswords());
        }
        write(
                info.observer() ? PacketType.OBSERVER_INFO : PacketType.FOLLOWER_INFO,
                Zxid.of(info.acceptedEpoch(), 0),
                data);
    }

    private void writeRequest(WriteRequest request) {
        if (!request.identities().equals(lastIdentities)) {
            lastAuth.truncate(0);
            lastAuth.writeInt(request.identities().size());
            request.identities().forEach(lastAuth::writeIdentity);
        }
        lastIdentities = request.identities();
        WireWriter out = begin(PacketType.REQUEST, NO_ZXID);
        int data = out.beginFrame();
        out.writeLong(request.session())
                .writeInt(request.cxid())
                .writeInt(request.opcode())
                .writeRaw(request.body())
                .endFrame(data);
        link.flushIfLarge(out.writeRaw(lastAuth.array(), 0, lastAuth.size()));
    }

    /** A large transaction goes to the socket from where it lies, without a copy into the link's buffer. */
    private void write(int type, Txn txn) {
        WireWriter out = begin(type, txn.zxid());
        byte[] data = txn.bytes();
        if (data.length < Link.LARGE_OUTPUT_BYTES) {
            link.flushIfLarge(out.writeBuffer(data).writeInt(Packet.ABSENT));
        } else {
            int at = out.writeInt(data.length).size();
            out.writeInt(Packet.ABSENT);
            link.flushWith(at, data, 0, data.length);
        }
    }

    private void write(int type, long zxid) {
        begin(type, zxid).writeInt(Packet.ABSENT).writeInt(Packet.ABSENT);
    }

    private void write(int type, long zxid, String text) {
        begin(type, zxid).writeString(text.isEmpty() ? null : text).writeInt(Packet.ABSENT);
    }

    private void write(int type, long zxid, WireWriter data) {
        begin(type, zxid).writeBuffer(data.array(), 0, data.size()).writeInt(Packet.ABSENT);
    }

    private WireWriter begin(int type, long zxid) {
        return link.out().writeInt(type).writeLong(zxid);
    }
}
