package io.quorate.zab.leader;

import io.quorate.primary.Primary;
import io.quorate.replica.PasswordKeying;
import io.quorate.replica.PasswordState;
import io.quorate.replica.PasswordState.Phase;
import io.quorate.replica.ReplicaSettings;
import io.quorate.tree.SealedZnode;
import io.quorate.zab.election.Election;
import io.quorate.zab.leader.PasswordPolicy.Foreigners;
import io.quorate.zab.master.LearnerLink;
import io.quorate.zab.master.LearnerLinks;
import io.quorate.zab.master.WaitingRoom;
import io.quorate.zab.message.LearnerMessage.Observers;
import io.quorate.zab.role.Term;
import io.quorate.zab.state.History;
import io.quorate.zab.state.Memberships;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A leader's part in the session passwords. It keys them when every node can check them, and keeps a node that cannot
 * waiting until the clients have Apache's again, unless the quorum needs that node.
 */
final class PasswordKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(PasswordKeeper.class);

    /** A foreign learner that is no member counts for this long after it has gone, so that its restart moves no client. */
    private static final long STRANGER_MILLIS = 60_000;

    private final ReplicaSettings settings;
    private final Term term;
    private final LearnerLinks learners;
    private final Election election;
    private final History history;
    private final Memberships memberships;
    private final WaitingRoom waiting;
    private final Map<LearnerLink, Observers> observersByMaster = new LinkedHashMap<>();
    private @Nullable Broadcast broadcast;

    /** As of the end of the log. */
    private PasswordState state;

    private long writtenZxid;
    private long strangerUntilMillis = Long.MIN_VALUE;
    private long expectedUntilMillis = Long.MIN_VALUE;

    PasswordKeeper(
            ReplicaSettings settings,
            Term term,
            LearnerLinks learners,
            Election election,
            History history,
            Memberships memberships) {
        this.settings = settings;
        this.term = term;
        this.learners = learners;
        this.election = election;
        this.history = history;
        this.memberships = memberships;
        waiting = new WaitingRoom(settings, term);
        state = PasswordState.after(history.tree(), history.tail());
    }

    /** Whether a learner that has just introduced itself has to wait. If so, {@link #review} returns it in time. */
    boolean detains(LearnerLink learner) {
        boolean detained = history.keying() != null && isForeign(learner) && !isOpenToForeigners();
        if (detained) {
            waiting.add(learner);
        }
        return detained;
    }

    boolean isDetained(LearnerLink learner) {
        return waiting.holds(learner);
    }

    void heard(LearnerLink master, Observers observers) {
        observersByMaster.put(master, observers);
    }

    void forget(LearnerLink learner) {
        observersByMaster.remove(learner);
    }

    /** Acts for a while as if a foreign node were waiting. */
    void expectForeigner(long millis) {
        expectedUntilMillis = term.now() + millis;
    }

    /** Must come before any other proposal of the epoch. See {@link PasswordState#at}. */
    void begin(Broadcast established) {
        broadcast = established;
        state = PasswordState.of(history.tree());
        // The last leader may have had a foreign learner that is no member, whose clients may know no other node.
        if (!history.tree().sessions().isEmpty()) {
            strangerUntilMillis = term.now() + settings.syncMillis() + settings.tickMillis();
        }
        moveOn(state.keepsOutForeigners());
    }

    /** Moves the state on if that is due, and returns the learners whose wait is over. */
    List<LearnerLink> review() {
        if (term.hasEnded()) {
            return List.of();
        }
        moveOn(false);
        return waiting.release(learner -> term.isServing() ? isOpenToForeigners() : isNeeded(learner));
    }

    private boolean isOpenToForeigners() {
        return !state.keepsOutForeigners() && history.applied() >= writtenZxid;
    }

    /** A voter is not kept from establishing this leader if the others cannot do that, or are slow to. */
    private boolean isNeeded(LearnerLink learner) {
        List<Long> others = new ArrayList<>(memberships.voters());
        others.removeIf(voter -> voter != settings.id() && !election.isConnected(voter));
        others.removeAll(learners.ids(link -> waiting.holds(link) || !Prospects.mayEstablish(link)));
        return memberships.isVoter(learner.id())
                && (!memberships.isQuorum(others) || waiting.hasWaitedAMoment(learner));
    }

    private void moveOn(boolean writeAnyway) {
        PasswordKeying keying = history.keying();
        if (keying == null || broadcast == null || !broadcast.isProposing() || history.applied() < writtenZxid) {
            return;
        }
        Phase next = PasswordPolicy.next(state.phase(), foreigners(), keying.isHandedOut(state.step()));
        if (next == state.phase() && !writeAnyway) {
            return;
        }
        if (next != state.phase()) {
            LOG.info("Session passwords go from {} to {}", state.phase(), next);
        }
        state = state.enter(next, broadcast.epoch(), keying::newKey);
        for (var write : SealedZnode.PASSWORDS.writes(history.tree(), state.text())) {
            broadcast.request(write, Primary.SERVER);
        }
        writtenZxid = history.lastLogged();
    }

    private Foreigners foreigners() {
        Set<Long> foreign = new HashSet<>(learners.ids(PasswordKeeper::isForeign));
        observersByMaster.values().forEach(observers -> foreign.addAll(observers.foreign()));
        if (foreign.stream().anyMatch(id -> !memberships.isMember(id))) {
            strangerUntilMillis = term.now() + STRANGER_MILLIS;
        }
        // Apache can be started on the files of a standalone server at any time, with nobody to keep it waiting.
        if (settings.standalone()
                || !learners.ids(link -> isForeign(link) && !waiting.holds(link))
                        .isEmpty()) {
            return Foreigners.ADMITTED;
        }
        if (!foreign.isEmpty() || term.now() < expectedUntilMillis) {
            return Foreigners.WAITING;
        }
        return !state.keepsOutForeigners() && mayKey() ? Foreigners.NONE : Foreigners.POSSIBLE;
    }

    private boolean mayKey() {
        Set<Long> able = new HashSet<>(learners.ids(LearnerLink::isLive));
        able.add(settings.id());
        observersByMaster.values().forEach(observers -> able.addAll(observers.keying()));
        return memberships.pending() == null
                && able.containsAll(memberships.active().members().keySet())
                && memberships.voters().stream().allMatch(this::canBeSpared)
                && term.now() >= strangerUntilMillis
                && SealedZnode.PASSWORDS.wouldLast(history.tree());
    }

    private boolean canBeSpared(long voter) {
        return memberships.isQuorum(
                memberships.voters().stream().filter(other -> other != voter).toList());
    }

    private static boolean isForeign(LearnerLink learner) {
        return !learner.info().keysPasswords();
    }
}
