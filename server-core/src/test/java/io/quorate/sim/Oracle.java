package io.quorate.sim;

import io.quorate.txn.Txn;
import io.quorate.wire.Zxid;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What is true of the cluster as a whole, checked at the step at which a node acts on it. */
final class Oracle {
    private record Proposal(Txn txn, long previous) {}

    final SessionLedger sessions = new SessionLedger();
    final PasswordLedger passwords = new PasswordLedger();
    private final Map<Long, Proposal> proposals = new HashMap<>();
    private final Set<Long> committed = new HashSet<>(Set.of(0L));
    private final Map<Long, Long> digests = new HashMap<>();
    private final Map<Long, Long> leaders = new HashMap<>();

    /** For each epoch, the last transaction of the history that its leader began with. */
    private final Map<Long, Long> beginnings = new HashMap<>();

    private long head;
    private long headEpoch;

    /** A node has stored this currentEpoch. The first to do so is the epoch's leader. */
    void entered(long epoch, long lastZxid) {
        beginnings.putIfAbsent(epoch, resolve(lastZxid));
    }

    /** The start of an epoch is no transaction, but Apache names images after it. It stands for the last one before it. */
    long resolve(long zxid) {
        return Zxid.counter(zxid) == 0 ? beginnings.getOrDefault(Zxid.epoch(zxid), zxid) : zxid;
    }

    /** I4, and that a zxid always names the same transaction after the same history. */
    void logged(long node, long lastZxid, Txn txn) {
        long previous = resolve(lastZxid);
        if (!Zxid.follows(previous, txn.zxid())) {
            throw new Violation("I4 no holes: node " + node + " logs " + txn + " after " + Zxid.hex(previous));
        }
        Proposal first = proposals.putIfAbsent(txn.zxid(), new Proposal(txn, previous));
        if (first != null && (first.previous != previous || !Forgery.areAlike(first.txn, txn))) {
            throw new Violation("I2 one history: node " + node + " logs another " + txn + ", or after another history");
        }
    }

    /** I1 and I5: what a node shows to clients or saves in a snapshot must extend, or lie within, all that was shown. */
    void shown(long node, long epoch, long lastZxid) {
        long zxid = resolve(lastZxid);
        ArrayDeque<Long> added = new ArrayDeque<>();
        long at = zxid;
        for (; !committed.contains(at); at = proposals.get(at).previous) {
            added.addFirst(at);
        }
        if (!added.isEmpty() && at != head) {
            throw new Violation("I1 durability: node " + node + " shows " + Zxid.hex(zxid) + ", whose history lacks "
                    + Zxid.hex(head) + ", which was shown before");
        }
        if (!added.isEmpty()) {
            committed.addAll(added);
            added.forEach(each -> sessions.committed(committed(each)));
            added.forEach(each -> passwords.committed(committed(each)));
            head = zxid;
            headEpoch = Math.max(headEpoch, epoch);
        }
    }

    /** I2. */
    void applied(long node, long zxid, long digest) {
        Long first = digests.putIfAbsent(resolve(zxid), digest);
        if (first != null && first != digest) {
            throw new Violation("I2 one history: node " + node + " has another tree at " + Zxid.hex(zxid));
        }
    }

    /** I6, and I1 for the leader's history. */
    void established(long node, long epoch, long zxid) {
        Long earlier = leaders.put(epoch, node);
        if (earlier != null) {
            throw new Violation("I6 one leader: nodes " + earlier + " and " + node + " both led epoch " + epoch);
        }
        if (epoch > headEpoch && resolve(zxid) < head) {
            throw new Violation("I1 durability: node " + node + " leads without " + Zxid.hex(head));
        }
    }

    /** I5. */
    void snapshotted(long node, long zxid) {
        if (!committed.contains(resolve(zxid))) {
            throw new Violation("I5 committed only: node " + node + " takes a snapshot at " + Zxid.hex(zxid));
        }
    }

    /** Null unless the transaction is committed. */
    Txn committed(long zxid) {
        Proposal proposal = committed.contains(zxid) ? proposals.get(zxid) : null;
        return proposal == null ? null : proposal.txn;
    }

    /** The transactions that lead up to a zxid, oldest first, whether or not they are committed. */
    List<Txn> historyUpTo(long zxid) {
        ArrayDeque<Txn> history = new ArrayDeque<>();
        for (long at = resolve(zxid); at != 0; at = proposals.get(at).previous) {
            history.addFirst(proposals.get(at).txn);
        }
        return List.copyOf(history);
    }

    /** Whether a node at this zxid has all that was ever shown, and nothing more. */
    boolean isHead(long zxid) {
        return resolve(zxid) == head;
    }

    boolean hasLeaderAfter(long epoch) {
        return leaders.keySet().stream().anyMatch(led -> led > epoch);
    }

    int commits() {
        return committed.size() - 1;
    }

    int epochs() {
        return leaders.size();
    }
}
