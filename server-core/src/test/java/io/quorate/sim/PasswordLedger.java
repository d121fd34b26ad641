package io.quorate.sim;

import io.quorate.tree.SealedZnode;
import io.quorate.txn.Txn;
import io.quorate.wire.Zxid;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What has been committed about the session passwords, which I12 and I13 are checked against. */
final class PasswordLedger {
    private final List<String> phases = new ArrayList<>();
    private final List<Long> guessesInFlight = new ArrayList<>();
    private final Set<Long> perhapsStolen = new HashSet<>();
    private long writtenInEpoch;
    private long keyedSince;
    private boolean foreignerInElection;

    void committed(Txn txn) {
        String text = SealedZnode.PASSWORDS.writtenBy(txn);
        if (text != null) {
            String phase = text.substring(0, text.indexOf(','));
            if (!phase.equals(phase())) {
                phases.add(phase);
            }
            writtenInEpoch = Zxid.epoch(txn.zxid());
        }
        if (!phase().equals("KEYED") || writtenInEpoch != Zxid.epoch(txn.zxid())) {
            keyedSince = 0;
            perhapsStolen.addAll(guessesInFlight);
            guessesInFlight.clear();
        } else if (keyedSince == 0) {
            keyedSince = txn.zxid();
        }
    }

    String phase() {
        return phases.isEmpty() ? "OPEN" : phases.get(phases.size() - 1);
    }

    List<String> phases() {
        return phases;
    }

    /** The zxid since which only keyed passwords have been good, or 0. */
    long keyedSince() {
        return keyedSince;
    }

    void guessSent(long session) {
        guessesInFlight.add(session);
    }

    void guessRefused(long session) {
        guessesInFlight.remove(session);
    }

    /** A leader has come to be with a foreign voter as itself or among those that established it. */
    void foreignerWasNeeded() {
        foreignerInElection = true;
    }

    /** I12 makes no promise for a stolen session, nor for a foreign node that could not be kept waiting. */
    boolean excusesRefusal(long session, boolean byForeignNode) {
        return perhapsStolen.contains(session) || (byForeignNode && foreignerInElection);
    }
}
