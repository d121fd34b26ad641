package io.quorate.zab;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import io.quorate.membership.MembershipException;
import io.quorate.membership.Quorums;
import io.quorate.replica.ReplicaEvent.Kind;
import io.quorate.txn.Txn;
import io.quorate.wire.MalformedException;
import io.quorate.wire.WireReader;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The active and the pending membership, kept on disk. With reconfiguration off they never change. */
final class Roster {
    private final Self self;
    private Quorums quorums;
    private String activeText;
    private @Nullable Member own;

    Roster(Self self, Membership active, @Nullable Membership pending) {
        this.self = self;
        boolean isPending = self.settings.reconfigEnabled() && pending != null && pending.version() > active.version();
        quorums = new Quorums(active, isPending ? pending : null);
        activeText = active.text();
        own = self.settings.own();
    }

    Quorums quorums() {
        return quorums;
    }

    Membership active() {
        return quorums.active();
    }

    String activeText() {
        return activeText;
    }

    /** This node's latest addresses, which it keeps when it is not, or no longer, a member. */
    Member own() {
        return Objects.requireNonNull(own, "a standalone server has no peer addresses");
    }

    boolean isVoter() {
        return quorums.isVoter(self.id);
    }

    boolean isObserver() {
        return !isVoter() && quorums.member(self.id) != null;
    }

    /** Makes {@code next} the pending change, in place of any other; one that is no newer leaves none pending. */
    void propose(Membership next) {
        change(new Quorums(active(), next.version() > active().version() ? next : null));
    }

    /** Takes on a membership that is known to be committed, and returns whether it was news. */
    boolean activate(Membership committed) {
        Membership before = active();
        if (committed.version() <= before.version() || !self.settings.reconfigEnabled()) {
            return false;
        }
        Membership pending = quorums.pending();
        change(new Quorums(committed, pending != null && pending.version() > committed.version() ? pending : null));
        if (!committed.sameMembers(before)) {
            String fate = committed.member(self.id) != null ? "" : "; this node is not a member, and has no vote";
            self.report(Kind.MEMBERSHIP_CHANGED, null, "the voters are now " + committed.voters() + fate);
        }
        return true;
    }

    void activatePending() {
        activate(quorums.newest());
    }

    /** Shows the active membership in {@code /zookeeper/config}, which no history can be relied on to do. */
    void publish() {
        self.history.tree().setConfig(activeText, active().version(), self.loop.wallMillis());
    }

    private void change(Quorums changed) {
        if (self.settings.reconfigEnabled() && !changed.equals(quorums)) {
            quorums = changed;
            activeText = changed.active().text();
            Member listed = changed.member(self.id);
            own = listed != null ? listed : own;
            self.store.saveMembership(changed.active(), changed.pending());
        }
    }

    /** The membership that a reconfig transaction proposes. */
    static Membership proposedBy(Txn reconfig) {
        WireReader body = reconfig.body();
        body.readString();
        byte[] text = body.readBuffer();
        return parse(text == null ? "" : new String(text, UTF_8));
    }

    /** Parses a membership that a peer has sent. */
    static Membership parse(String text) {
        try {
            Membership membership = Membership.parse(text);
            if (membership.voters().isEmpty()) {
                throw new MalformedException("a membership without voters");
            }
            return membership;
        } catch (MembershipException e) {
            throw new MalformedException("an unusable membership: " + e.getMessage());
        }
    }
}
