package io.quorate.zab.state;

import io.quorate.invariant.Invariant;
import io.quorate.replica.Downstream;
import io.quorate.replica.PasswordKeying;
import io.quorate.replica.Recovered;
import io.quorate.replica.Store;
import io.quorate.replica.Tuning;
import io.quorate.tree.DataTree;
import io.quorate.txn.Lapse;
import io.quorate.txn.Txn;
import io.quorate.wire.MalformedException;
import io.quorate.wire.Zxid;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A node's transactions: those applied to the tree, then a tail that is logged but not known to be committed. The tail
 * stays unapplied through elections, so a truncation touches neither the tree nor a client.
 */
public final class History {
    private static final Logger LOG = LoggerFactory.getLogger(History.class);

    private final Store store;
    private final Tuning tuning;
    private final ArrayDeque<Txn> tail = new ArrayDeque<>();
    private @Nullable Downstream clients;
    private DataTree tree;
    private RecentTxns recent;
    private long applied;
    private long lastLogged;
    private long tailBytes;
    private long largestTxnBytes;
    private boolean lacksTree;

    public History(Recovered recovered, Store store, Tuning tuning) {
        this.store = store;
        this.tuning = tuning;
        tree = recovered.tree();
        applied = tree.lastZxid();
        lastLogged = applied;
        recent = new RecentTxns(tuning.windowBytes(), applied);
        for (Txn txn : recovered.tail()) {
            // Apache logs an undecodable request as an error that repeats the zxid before it.
            if (txn.zxid() > lastLogged) {
                tail.add(txn);
                tailBytes += txn.heapBytes();
                largestTxnBytes = Math.max(largestTxnBytes, txn.bytes().length);
                lastLogged = txn.zxid();
            }
        }
    }

    /** Names the client service, which applies transactions to the tree so that it can fire their watches. */
    public void deliverTo(Downstream downstream) {
        Invariant.check(clients == null, "a replica is started once");
        clients = downstream;
    }

    /** See {@link Downstream#keying}. */
    public @Nullable PasswordKeying keying() {
        return clients().keying();
    }

    public DataTree tree() {
        return tree;
    }

    public long applied() {
        return applied;
    }

    public long lastLogged() {
        return lastLogged;
    }

    public Iterable<Txn> tail() {
        return tail;
    }

    /** The memory that the tail takes. */
    public long tailBytes() {
        return tailBytes;
    }

    /** A backlog that any learner may have, since a transaction is sent whole however little room there is. */
    public long leastBacklogBytes() {
        return 2 * largestTxnBytes;
    }

    /** For what is committed while learners synchronise. Images have the rest of the slack. */
    public long catchUpRoomBytes() {
        return tuning.slackBytes(tree.footprintBytes()) / 4;
    }

    /** The oldest transaction of the tail, unless that is above {@code limit}. */
    public @Nullable Txn nextUpTo(long limit) {
        Txn next = tail.peek();
        return next != null && next.zxid() <= limit ? next : null;
    }

    public void append(Txn txn) {
        Invariant.check(Zxid.follows(lastLogged, txn.zxid()), "the log has no holes", lastLogged, txn.zxid());
        tail.add(txn);
        tailBytes += txn.heapBytes();
        lastLogged = txn.zxid();
        largestTxnBytes = Math.max(largestTxnBytes, txn.bytes().length);
        store.append(txn);
    }

    /** Lets the client service time the disk, as does {@link #batchDurable}. */
    public void batchLogged() {
        clients().logged(lastLogged);
    }

    public void batchDurable(long upToZxid) {
        clients().durable(upToZxid);
    }

    public void ending(Lapse lapse) {
        clients().ending(lapse);
    }

    /** Commits the oldest transaction of the tail. */
    public void applyNext() {
        Txn txn = Invariant.present(tail.poll(), "only a logged transaction is applied");
        long zxid = txn.zxid();
        Invariant.check(zxid > applied, "transactions are applied in zxid order", applied, zxid);
        Invariant.check(zxid <= lastLogged, "applied never passes logged", zxid, lastLogged);
        Invariant.check(!lacksTree, "transactions are applied to the whole tree");
        tailBytes -= txn.heapBytes();
        recent.add(txn);
        applied = zxid;
        try {
            clients().deliver(txn);
        } catch (MalformedException e) {
            // As a MalformedException it would only cost the link on which the commit arrived.
            throw new IllegalStateException("the committed " + txn + " cannot be applied: " + e.getMessage(), e);
        }
        Invariant.check(tree.lastZxid() == zxid, "a delivered transaction reaches the tree", tree.lastZxid(), zxid);
        if (tree.giveUpImagesOver(3 * catchUpRoomBytes()) > 0) {
            LOG.warn(
                    "Gave up a snapshot, backup or synchronisation, since the writes made during it left no memory for its image. If that recurs, give the node more heap.");
        }
    }

    /** Only for a node that serves, whose tree is then known to hold committed state alone. */
    public void snapshotIfDue() {
        if (store.wantsSnapshot()) {
            Invariant.check(tree.lastZxid() == applied, "a snapshot is of the applied state", tree.lastZxid(), applied);
            store.snapshot(tree.freeze());
        }
    }

    public void truncateAfter(long zxid) {
        Invariant.check(zxid >= applied, "what is applied is never truncated", zxid, applied);
        if (zxid < lastLogged) {
            while (!tail.isEmpty() && tail.getLast().zxid() > zxid) {
                tailBytes -= tail.removeLast().heapBytes();
            }
            lastLogged = tail.isEmpty() ? applied : tail.getLast().zxid();
            Invariant.check(lastLogged == zxid, "a log is cut at a zxid that it holds", lastLogged, zxid);
            store.truncateAfter(zxid);
        }
    }

    /** Replaces the whole history by a leader's image. */
    public void replace(DataTree image) {
        Invariant.check(image.lastZxid() >= 0, "an image has a zxid", image.lastZxid());
        store.install(image.freeze());
        restartFrom(image);
    }

    /** Gives up a history that is wrong. Its files stay until an image replaces them, but no client sees it again. */
    void abandon() {
        store.markAstray();
        restartFrom(new DataTree(tree.settings()));
    }

    /**
     * Lets go of the tree, unless an image that has reached this footprint fits beside it. The log and the files stay, so
     * the node still votes as before, but only an image or a new start lets it serve or lead.
     */
    public void makeRoomForImage(long imageBytes) {
        long treeBytes = tree.footprintBytes();
        if (!lacksTree && treeBytes > tuning.copyBytes() && imageBytes > tuning.slackBytes(treeBytes)) {
            LOG.info("The leader's tree does not fit beside this node's own, which is let go of until it has arrived");
            lacksTree = true;
            tree.giveUpImagesOver(-1);
            tree = new DataTree(tree.settings());
            clients().replaceTree(tree);
        }
    }

    /** See {@link #makeRoomForImage}. */
    public boolean lacksTree() {
        return lacksTree;
    }

    private void restartFrom(DataTree image) {
        // An open image of the old tree would keep all of it alive.
        tree.giveUpImagesOver(-1);
        tree = image;
        lacksTree = false;
        tail.clear();
        tailBytes = 0;
        applied = image.lastZxid();
        lastLogged = applied;
        recent = new RecentTxns(tuning.windowBytes(), applied);
        clients().replaceTree(image);
    }

    /** The highest zxid of this history that is not above {@code zxid}, or -1 if that is too far back to know. */
    public long floor(long zxid) {
        if (zxid < recent.base()) {
            return -1;
        }
        long floor = recent.floor(zxid);
        for (Txn txn : tail) {
            if (txn.zxid() > zxid) {
                break;
            }
            floor = txn.zxid();
        }
        return floor;
    }

    /** Visits the transactions above {@code after}, which {@link #floor} has returned, up to {@code last}. */
    public void forEach(long after, long last, Consumer<Txn> action) {
        Invariant.check(after >= recent.base(), "history is read only as far back as it is kept", after, recent.base());
        Invariant.check(last >= applied, "a learner is brought at least to the applied zxid", last, applied);
        recent.forEachAfter(after, action);
        for (Txn txn : tail) {
            if (txn.zxid() > after && txn.zxid() <= last) {
                action.accept(txn);
            }
        }
    }

    /** How many ephemeral znodes the tree holds for a session. */
    public int ephemeralCount(long session) {
        return tree.ephemerals(session).size();
    }

    private Downstream clients() {
        return Invariant.present(clients, "history changes only once the replica has started");
    }
}
