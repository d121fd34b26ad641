package io.quorate.sim;

import io.quorate.txn.Txn;
import io.quorate.wire.OpCode;
import io.quorate.wire.Zxid;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What is true of the cluster as a whole, checked at the step at which a node acts on it. */
final class Oracle {
    private record Proposal(Txn txn, long previous) {}

    private final Map<Long, Proposal> proposals = new HashMap<>();
    private final Set<Long> committed = new HashSet<>(Set.of(0L));
    private final Map<Long, Long> digests = new HashMap<>();
    private final Map<Long, Long> leaders = new HashMap<>();
    private final Set<Long> endedSessions = new HashSet<>();
    private long head;
    private long headEpoch;

    /** I4, and that a zxid always names the same transaction after the same history. */
    void logged(long node, long previous, Txn txn) {
        if (!Zxid.follows(previous, txn.zxid())) {
            throw new Violation("I4 no holes: node " + node + " logs " + txn + " after " + Zxid.hex(previous));
        }
        Proposal first = proposals.putIfAbsent(txn.zxid(), new Proposal(txn, previous));
        if (first != null && (first.previous != previous || !Arrays.equals(first.txn.bytes(), txn.bytes()))) {
            throw new Violation("I2 one history: node " + node + " logs another " + txn + ", or after another history");
        }
    }

    /** I1 and I5: what a node shows to clients or saves in a snapshot must extend, or lie within, all that was shown. */
    void shown(long node, long epoch, long zxid) {
        ArrayDeque<Long> added = new ArrayDeque<>();
        long at = zxid;
        for (; !committed.contains(at); at = proposals.get(at).previous) {
            added.add(at);
        }
        if (!added.isEmpty() && at != head) {
            throw new Violation("I1 durability: node " + node + " shows " + Zxid.hex(zxid) + ", whose history lacks "
                    + Zxid.hex(head) + ", which was shown before");
        }
        if (!added.isEmpty()) {
            committed.addAll(added);
            added.stream()
                    .map(this::committed)
                    .filter(txn -> txn.type() == OpCode.CLOSE_SESSION)
                    .forEach(txn -> endedSessions.add(txn.session()));
            head = zxid;
            headEpoch = Math.max(headEpoch, epoch);
        }
    }

    /** I2. */
    void applied(long node, long zxid, long digest) {
        Long first = digests.putIfAbsent(zxid, digest);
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
        if (epoch > headEpoch && zxid < head) {
            throw new Violation("I1 durability: node " + node + " leads without " + Zxid.hex(head));
        }
    }

    /** I5. */
    void snapshotted(long node, long zxid) {
        if (!committed.contains(zxid)) {
            throw new Violation("I5 committed only: node " + node + " takes a snapshot at " + Zxid.hex(zxid));
        }
    }

    /** Null unless the transaction is committed. */
    Txn committed(long zxid) {
        Proposal proposal = committed.contains(zxid) ? proposals.get(zxid) : null;
        return proposal == null ? null : proposal.txn;
    }

    boolean hasEnded(long session) {
        return endedSessions.contains(session);
    }

    long head() {
        return head;
    }

    int commits() {
        return committed.size() - 1;
    }

    int epochs() {
        return leaders.size();
    }
}
