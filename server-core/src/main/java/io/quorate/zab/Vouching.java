package io.quorate.zab;

import io.quorate.replica.ReplicaStatus.State;
import io.quorate.zab.Notification.Extension;
import io.quorate.zab.Notification.Standing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which candidates this node may back. A sound voter backs any that is not behind it. An empty one cannot tell "new"
 * from "wiped", and may once have acknowledged writes that a candidate lacks. So it backs a candidate only if nobody
 * has any history, or if it has heard every voter and none is ahead of that candidate.
 */
final class Vouching {
    private final Self self;
    private final Map<Long, Vote> histories = new HashMap<>();
    private boolean heardOfHistory;

    Vouching(Self self) {
        this.self = self;
    }

    void newElection() {
        histories.clear();
    }

    void heard(long voter, Notification notification) {
        Extension extension = notification.extension();
        // An Apache node shows only whom it backs, but that candidate is at least as far as it is itself.
        Vote history = extension != null ? extension.own() : notification.vote();
        boolean unsure = extension != null && extension.standing() == Standing.UNSURE;
        heardOfHistory |= history.hasHistory() || notification.vote().hasHistory() || isDamaged(notification);
        if (notification.state() == State.LOOKING && !unsure) {
            histories.put(voter, history);
        }
    }

    private static boolean isDamaged(Notification notification) {
        Extension extension = notification.extension();
        return extension != null
                && extension.standing() == Standing.UNSURE
                && !extension.own().backsSomeone();
    }

    /** Whether, for all that this node knows, the cluster is starting for the first time. */
    boolean isFounding() {
        return !heardOfHistory
                && !self.credentials.lacksHistory()
                && !self.candidacy().hasHistory();
    }

    boolean mayBack(Vote candidate) {
        if (self.credentials.damage() != null || !candidate.covers(self.candidacy())) {
            return false;
        }
        if (self.credentials.vouches() || isFounding()) {
            return true;
        }
        return unheard().isEmpty() && histories.values().stream().allMatch(candidate::covers);
    }

    private List<Long> unheard() {
        return self.roster.quorums().voters().stream()
                .filter(voter -> voter != self.id && !histories.containsKey(voter))
                .toList();
    }

    /** Why this node does not vote, or null if it does. */
    @Nullable
    String objection() {
        String damage = self.credentials.damage();
        if (damage != null) {
            return "the other voters to form a quorum that it can resynchronise from, since its files are damaged: "
                    + damage;
        }
        if (self.credentials.vouches() || isFounding() || unheard().isEmpty()) {
            return null;
        }
        return "voters " + unheard() + " or an established leader: this node is empty and may have been wiped, so"
                + " its vote could elect a leader that lacks acknowledged writes. Start them, or if they are lost"
                + " for good, use 'quorate recover'";
    }
}
