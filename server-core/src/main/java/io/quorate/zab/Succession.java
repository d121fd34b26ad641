package io.quorate.zab;

import io.quorate.replica.ReplicaEvent.Kind;
import io.quorate.replica.ReplicaStatus.State;
import io.quorate.replica.Upstream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one door between roles. It also tells the client service when there is a leader. */
final class Succession {
    private final Self self;
    private final Election election;
    private final List<Runnable> awaitingLeader = new ArrayList<>();
    private Role role;
    private @Nullable Upstream upstream;
    private long servedEpoch = -1;
    private long leaderlessSince;

    Succession(Self self) {
        this.self = self;
        election = new Election(self, this);
        role = new Looking(self, this, election);
    }

    void start() {
        leaderlessSince = self.now();
        if (self.settings.standalone()) {
            become(new Leading(self, this, election));
        } else {
            self.credentials.nameStandaloneHistory();
            self.roster.publish();
            look("the node started");
        }
    }

    Role role() {
        return role;
    }

    Election election() {
        return election;
    }

    Upstream upstream() {
        if (upstream == null) {
            throw new IllegalStateException("a client request was passed on while there is no leader");
        }
        return upstream;
    }

    void look(String reason) {
        self.report(Kind.LOOKING, null, reason);
        become(new Looking(self, this, election));
    }

    /**
     * Leads or follows.
     *
     * @param counts false if the node may have lost state that the winner lacks, and so must not help to establish it
     */
    void settle(Vote winner, boolean counts) {
        become(
                winner.candidate() == self.id
                        ? new Leading(self, this, election)
                        : new Following(self, this, election, winner, counts));
    }

    /** Goes on to the heir that the last leader named, without an election. */
    void handedOver(long heir, String reason) {
        if (!self.roster.quorums().isVoter(heir)) {
            look(reason);
            return;
        }
        self.report(Kind.HANDED_OVER, heir, reason);
        settle(new Vote(heir, self.credentials.currentEpoch(), self.history.lastLogged()), true);
    }

    private void become(Role next) {
        long graceMillis = self.settings.syncMillis() - role.outOfTouchMillis();
        role.end();
        role = next;
        if (upstream != null) {
            upstream = null;
            leaderlessSince = self.now();
            self.clients().suspend(graceMillis);
        }
        next.start();
        if (!next.ended() && !(next instanceof Looking)) {
            election.announce();
        }
    }

    /** The present role has applied its leader's history, and carries clients' requests from now on. */
    void serve(Upstream toLeader) {
        upstream = toLeader;
        self.grudges.forgive();
        if (!self.settings.standalone()) {
            self.credentials.shared();
            self.roster.publish();
        }
        Kind kind = role.state() == State.LEADING
                ? Kind.LEADING
                : role.state() == State.OBSERVING ? Kind.OBSERVING : Kind.FOLLOWING;
        String detail = self.settings.standalone() ? "standalone" : "";
        self.report(kind, role.vote().candidate(), detail, 0, self.now() - leaderlessSince);
        election.announce();
        boolean higherEpoch = self.credentials.currentEpoch() > servedEpoch;
        servedEpoch = self.credentials.currentEpoch();
        self.clients().resume(higherEpoch);
        List<Runnable> waiting = List.copyOf(awaitingLeader);
        awaitingLeader.clear();
        waiting.forEach(Runnable::run);
    }

    /** Calls back with the leader under which the node next serves, or with null if that takes too long. */
    void awaitLeader(long timeoutMillis, Consumer<@Nullable Long> done) {
        Runnable served = () -> done.accept(role.vote().candidate());
        awaitingLeader.add(served);
        self.loop.after(timeoutMillis, () -> {
            if (awaitingLeader.remove(served)) {
                done.accept(null);
            }
        });
    }
}
