package io.quorate.membership;

import java.util.Collection;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The configurations in force. While a change is pending, a quorum is one in both. */
public record Quorums(Membership active, @Nullable Membership pending) {
    public boolean isQuorum(Collection<Long> ids) {
        return active.isQuorum(ids) && (pending == null || pending.isQuorum(ids));
    }

    public boolean isVoter(long id) {
        return active.isVoter(id) || (pending != null && pending.isVoter(id));
    }

    public SortedSet<Long> voters() {
        SortedSet<Long> voters = new TreeSet<>(active.voters());
        if (pending != null) {
            voters.addAll(pending.voters());
        }
        return voters;
    }

    public @Nullable Member member(long id) {
        Member member = active.member(id);
        return member != null || pending == null ? member : pending.member(id);
    }

    public Membership newest() {
        return pending == null ? active : pending;
    }
}
