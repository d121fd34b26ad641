package io.quorate.zab;

import io.quorate.replica.ReplicaEvent.Kind;
import io.quorate.tree.DataTree;
import io.quorate.tree.TreeListener;
import io.quorate.tree.TreeLoader;
import io.quorate.txn.Txn;
import io.quorate.wire.MalformedException;
import io.quorate.wire.WireReader;
import io.quorate.wire.Zxid;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Phase 2 at a learner. What the leader sends is only collected until NEWLEADER, so a sync that breaks off changes
 * nothing, and transactions that the leader cuts and then sends again never leave the disk.
 */
final class CatchUp {
    private static final int TRAILER_BYTES = Integer.BYTES + PacketType.IMAGE_TRAILER.length();

    private final Self self;
    private final long leader;
    private final int mode;
    private final long base;
    private final long startedAt;
    private final List<Txn> txns = new ArrayList<>();
    private final @Nullable TreeLoader loader;
    private boolean inImage;
    private long committed;
    private long bytes;

    CatchUp(Self self, long leader, int mode, long zxid) {
        if (mode != PacketType.DIFF && zxid < 0) {
            throw new MalformedException("a sync from the zxid " + zxid);
        }
        this.self = self;
        this.leader = leader;
        this.mode = mode;
        base = mode == PacketType.DIFF ? self.history.lastLogged() : zxid;
        committed = base;
        loader = mode == PacketType.SNAP ? new TreeLoader(self.settings.tree()) : null;
        inImage = loader != null;
        startedAt = self.now();
        self.report(Kind.SYNC_STARTED, leader, Transfer.name(mode));
    }

    /** Whether the input is an image, which is not framed as packets. */
    boolean inImage() {
        return inImage;
    }

    /** Returns the offset up to which it has consumed. */
    int readImage(byte[] input, int from, int to) {
        int at = loader == null || loader.done() ? from : loader.feed(input, from, to);
        bytes += at - from;
        if (loader != null && loader.done() && to - at >= TRAILER_BYTES) {
            if (!PacketType.IMAGE_TRAILER.equals(new WireReader(input, at, at + TRAILER_BYTES).readString())) {
                throw new MalformedException("an image without its trailer");
            }
            inImage = false;
            return at + TRAILER_BYTES;
        }
        return at;
    }

    void proposed(Txn txn) {
        bytes += txn.bytes().length;
        // Apache's pairs may start below the zxid of its image.
        if (txn.zxid() > base || !txns.isEmpty()) {
            Following.requireSuccessor(end(), txn);
            txns.add(txn);
        }
    }

    void committed(long zxid) {
        if (zxid > end()) {
            throw new MalformedException("a COMMIT for " + Zxid.hex(zxid) + ", which was not proposed");
        }
        committed = Math.max(committed, zxid);
    }

    private long end() {
        return txns.isEmpty() ? base : txns.get(txns.size() - 1).zxid();
    }

    long committed() {
        return committed;
    }

    List<Txn> uncommitted() {
        return txns.stream().filter(txn -> txn.zxid() > committed).toList();
    }

    /** Whether the leader's history takes this node's as it is, and has nothing else under the same epoch. */
    boolean onlyAddsLaterEpochs() {
        return mode == PacketType.DIFF
                && (txns.isEmpty() || Zxid.epoch(txns.get(0).zxid()) > Zxid.epoch(base));
    }

    boolean isImage() {
        return loader != null;
    }

    /** False if the log would have to be cut below the tree, or to a zxid that it lacks; only an image helps then. */
    boolean isPossible() {
        return loader != null || commonZxid() >= 0;
    }

    private long commonZxid() {
        History history = self.history;
        long common = base;
        for (Txn txn : txns) {
            if (txn.zxid() <= history.applied()) {
                common = txn.zxid();
            }
        }
        long held = history.floor(common);
        if (held < history.applied() || (held != common && Zxid.counter(common) != 0)) {
            return -1;
        }
        int next = 0;
        for (Txn own : history.tail()) {
            while (next < txns.size() && txns.get(next).zxid() <= held) {
                next++;
            }
            if (own.zxid() > held) {
                if (next == txns.size() || txns.get(next).zxid() != own.zxid()) {
                    break;
                }
                held = own.zxid();
            }
        }
        return held;
    }

    /** Makes the leader's history this node's own. */
    void adopt(boolean exactImage) {
        History history = self.history;
        if (loader == null) {
            history.truncateAfter(commonZxid());
        } else {
            // Apache's image is consistent only with the pairs behind it, and they may repeat acknowledged writes of
            // the log that it replaces. So they become durable in one step.
            DataTree tree = loader.finish(base, exactImage ? 0 : end() + 1);
            txns.stream().filter(txn -> txn.zxid() <= committed).forEach(txn -> tree.apply(txn, TreeListener.NONE));
            history.replace(tree);
            self.clients().replaceTree(tree);
        }
        txns.stream().filter(txn -> txn.zxid() > history.lastLogged()).forEach(history::append);
    }

    void reportFinished() {
        self.report(Kind.SYNC_FINISHED, leader, Transfer.name(mode), bytes, self.now() - startedAt);
    }
}
