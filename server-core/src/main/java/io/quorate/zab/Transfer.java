package io.quorate.zab;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.host.Link;
import io.quorate.replica.ReplicaEvent.Kind;
import io.quorate.tree.TreeImage;
import io.quorate.txn.Txn;
import io.quorate.wire.WireWriter;
import io.quorate.wire.Zxid;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Phase 2 at the sender: DIFF, TRUNC or SNAP, the history as PROPOSAL and COMMIT pairs, then NEWLEADER. Whatever is
 * committed later waits until after UPTODATE, because Apache learners mishandle it any earlier.
 */
final class Transfer {
    private static final int PAIR_OVERHEAD_BYTES = 40;

    private final Self self;
    private final Link link;
    private final LearnerInfo learner;
    private final boolean apacheRunsAhead;
    private final int mode;
    private final long base;
    private final long lastZxid;
    private final List<Txn> inherited = new ArrayList<>();
    private final List<Txn> missed = new ArrayList<>();
    private @Nullable TreeImage image;
    private String config = "";
    private boolean sent;
    private long missedBytes;
    private long bytes;
    private long startedAt;

    /** Plans how to take a learner whose log ends at {@code theirs} to {@code lastZxid}. */
    Transfer(Self self, Link link, LearnerInfo learner, long theirs, long lastZxid) {
        this.self = self;
        this.link = link;
        this.learner = learner;
        this.lastZxid = lastZxid;
        long common = self.history.floor(Math.min(theirs, lastZxid));
        // Counter 0 is no transaction: it stands for all that the leader of that epoch began with.
        boolean isPrefix = common == theirs || (Zxid.counter(theirs) == 0 && common == self.history.floor(theirs));
        // Apache cuts its log unsafely, so an image is better. But it keeps its log under an image, and after a
        // restart would replay whatever lies beyond that. It can cut only to a zxid that names a transaction.
        apacheRunsAhead = !learner.quorate() && theirs > lastZxid;
        boolean mayCut = learner.quorate() || (apacheRunsAhead && Zxid.counter(common) != 0);
        mode = common >= 0 && isPrefix ? PacketType.DIFF : common >= 0 && mayCut ? PacketType.TRUNC : PacketType.SNAP;
        base = mode == PacketType.SNAP ? self.history.applied() : common;
    }

    static String name(int mode) {
        return mode == PacketType.DIFF ? "DIFF" : mode == PacketType.TRUNC ? "TRUNC" : "SNAP";
    }

    void start(String newLeaderConfig) {
        config = newLeaderConfig;
        startedAt = self.now();
        self.report(Kind.SYNC_STARTED, learner.id(), name(mode));
        long zxid = mode == PacketType.DIFF ? lastZxid : base;
        if (mode == PacketType.SNAP && apacheRunsAhead && Zxid.epoch(lastZxid) < self.credentials.currentEpoch()) {
            // Named as an Apache leader would name it, the image lies above all that the learner has logged.
            zxid = Zxid.of(self.credentials.currentEpoch(), 0);
        }
        if (learner.quorate()) {
            // NEWLEADER may carry a pending membership, which means little without the one that it changes.
            Packet.write(link.out(), mode, zxid, self.roster.activeText().getBytes(UTF_8));
        } else {
            Packet.write(link.out(), mode, zxid);
        }
        if (mode == PacketType.SNAP) {
            image = self.history.tree().freeze();
            self.history.forEach(base, lastZxid, inherited::add);
            sendMore();
        } else {
            self.history.forEach(base, lastZxid, this::sendPair);
            finish();
        }
    }

    /** Sends one chunk of the image, so that a slow learner holds neither memory nor the loop. */
    void sendMore() {
        if (image == null) {
            return;
        }
        WireWriter out = link.out();
        int before = out.size();
        boolean whole = image.writeSome(out, self.tuning.imageChunkBytes());
        bytes += out.size() - before;
        if (whole) {
            close();
            out.writeString(PacketType.IMAGE_TRAILER);
            inherited.forEach(this::sendPair);
            inherited.clear();
            finish();
        }
    }

    private void sendPair(Txn txn) {
        Packet.send(link, PacketType.PROPOSAL, txn);
        Packet.write(link.out(), PacketType.COMMIT, txn.zxid());
        bytes += txn.bytes().length + PAIR_OVERHEAD_BYTES;
    }

    private void finish() {
        long zxid = Zxid.of(self.credentials.currentEpoch(), 0);
        Packet.write(link.out(), PacketType.NEW_LEADER, zxid, config.getBytes(UTF_8));
        sent = true;
    }

    void committed(Txn txn) {
        if (txn.zxid() > lastZxid) {
            missed.add(txn);
            missedBytes += txn.bytes().length + PAIR_OVERHEAD_BYTES;
        }
    }

    void reportFinished() {
        self.report(Kind.SYNC_FINISHED, learner.id(), name(mode), bytes, self.now() - startedAt);
    }

    void close() {
        if (image != null) {
            image.close();
            image = null;
        }
    }

    boolean isImage() {
        return mode == PacketType.SNAP;
    }

    /** Whether NEWLEADER has gone out. */
    boolean sent() {
        return sent;
    }

    long lastZxid() {
        return lastZxid;
    }

    List<Txn> missed() {
        return missed;
    }

    long missedBytes() {
        return missedBytes;
    }

    double progress() {
        double sentShare = image == null ? 1 : (double) image.nodesWritten() / Math.max(1, image.nodeCount());
        return Math.min(sentShare, 0.99);
    }
}
