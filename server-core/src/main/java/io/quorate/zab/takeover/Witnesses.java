package io.quorate.zab.takeover;

import io.quorate.replica.ReplicaStatus.State;
import io.quorate.zab.message.Notification;
import io.quorate.zab.message.Notification.HistoryStatus;
import io.quorate.zab.message.Stance;
import io.quorate.zab.message.Vote;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What the other members last said on the election port, in whatever role this node was at the time. */
final class Witnesses {
    private final Map<Long, Notification> latest = new HashMap<>();

    /** Members that keep leases and take part in take-overs. It outlasts a link, since a silent leader may lose that. */
    private final Set<Long> able = new HashSet<>();

    void heard(long member, Notification theirs) {
        latest.put(member, theirs);
        if (theirs.stance() == null) {
            able.remove(member);
        } else {
            able.add(member);
        }
    }

    void disconnected(long member) {
        latest.remove(member);
    }

    void forgetAbsent(Predicate<Long> stranger) {
        able.removeIf(node -> !isConnected(node) && stranger.test(node));
    }

    boolean isAble(long member) {
        return able.contains(member);
    }

    boolean isConnected(long member) {
        return latest.containsKey(member);
    }

    boolean keepsPausing(long member) {
        Notification theirs = latest.get(member);
        Stance stance = theirs == null ? null : theirs.stance();
        return stance != null && stance.keepsPausing();
    }

    /** Whether the member has missed this leader, has no leader at all, or has moved on to a later one. */
    boolean misses(long member, Vote leader) {
        Notification theirs = latest.get(member);
        Stance stance = theirs == null ? null : theirs.stance();
        if (theirs == null || stance == null) {
            return false;
        }
        if (theirs.state() == State.LOOKING) {
            // A member that may have lost its history could not help to elect another.
            return theirs.extension() != null && theirs.extension().status() == HistoryStatus.INTACT;
        }
        return theirs.backs(leader.candidate())
                ? stance.doubt() == Stance.Doubt.MISSED
                : theirs.vote().epoch() >= leader.epoch();
    }
}
