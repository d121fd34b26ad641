package io.quorate.zab;

import io.quorate.replica.Downstream;
import io.quorate.replica.Recovered;
import io.quorate.replica.Store;
import io.quorate.tree.DataTree;
import io.quorate.txn.Txn;
import io.quorate.wire.MalformedException;
import io.quorate.wire.Zxid;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A node's transactions: those applied to the tree, then a tail that is logged but not known to be committed. The tail
 * stays unapplied through elections, so a truncation touches neither the tree nor a client.
 */
final class History {
    private final Store store;
    private final int windowBytes;
    private final ArrayDeque<Txn> tail = new ArrayDeque<>();
    private DataTree tree;
    private Window window;
    private long applied;
    private long lastLogged;

    History(Recovered recovered, Store store, int windowBytes) {
        this.store = store;
        this.windowBytes = windowBytes;
        tree = recovered.tree();
        applied = tree.lastZxid();
        lastLogged = applied;
        window = new Window(windowBytes, applied);
        for (Txn txn : recovered.tail()) {
            // Apache logs an undecodable request as an error that repeats the zxid before it.
            if (txn.zxid() > lastLogged) {
                tail.add(txn);
                lastLogged = txn.zxid();
            }
        }
    }

    DataTree tree() {
        return tree;
    }

    long applied() {
        return applied;
    }

    long lastLogged() {
        return lastLogged;
    }

    Iterable<Txn> tail() {
        return tail;
    }

    /** The oldest transaction of the tail, unless that is above {@code limit}. */
    @Nullable
    Txn nextUpTo(long limit) {
        Txn next = tail.peek();
        return next != null && next.zxid() <= limit ? next : null;
    }

    void append(Txn txn) {
        if (!Zxid.follows(lastLogged, txn.zxid())) {
            throw new IllegalStateException(txn + " would leave a hole after " + Zxid.hex(lastLogged));
        }
        tail.add(txn);
        lastLogged = txn.zxid();
        store.append(txn);
    }

    /** Commits the oldest transaction of the tail. */
    void applyNext(Downstream clients) {
        Txn txn = tail.remove();
        window.add(txn);
        applied = txn.zxid();
        try {
            clients.deliver(txn);
        } catch (MalformedException e) {
            throw new IllegalStateException("the committed " + txn + " cannot be applied: " + e.getMessage(), e);
        }
    }

    /** Only for a node that serves, whose tree is then known to hold committed state alone. */
    void snapshotIfDue() {
        if (store.wantsSnapshot()) {
            store.snapshot(tree.freeze());
        }
    }

    void truncateAfter(long zxid) {
        if (zxid < applied) {
            throw new IllegalStateException(
                    "cannot cut to " + Zxid.hex(zxid) + " with " + Zxid.hex(applied) + " applied");
        }
        if (zxid < lastLogged) {
            tail.removeIf(txn -> txn.zxid() > zxid);
            lastLogged = tail.isEmpty() ? applied : tail.getLast().zxid();
            store.truncateAfter(zxid);
        }
    }

    void replace(DataTree image) {
        tree = image;
        tail.clear();
        applied = image.lastZxid();
        lastLogged = applied;
        window = new Window(windowBytes, applied);
        store.install(image.freeze());
    }

    /** The highest zxid of this history that is not above {@code zxid}, or -1 if that is too far back to know. */
    long floor(long zxid) {
        if (zxid < window.base()) {
            return -1;
        }
        long floor = window.floor(zxid);
        for (Txn txn : tail) {
            if (txn.zxid() > zxid) {
                break;
            }
            floor = txn.zxid();
        }
        return floor;
    }

    /** Visits the transactions above {@code after}, which {@link #floor} has returned, up to {@code last}. */
    void forEach(long after, long last, Consumer<Txn> action) {
        window.forEachAfter(after, action);
        for (Txn txn : tail) {
            if (txn.zxid() > after && txn.zxid() <= last) {
                action.accept(txn);
            }
        }
    }
}
