package io.quorate.zab.learner;

import io.quorate.invariant.Invariant;
import io.quorate.replica.Cause;
import io.quorate.zab.election.VotingRules;
import io.quorate.zab.message.Dialect;
import io.quorate.zab.message.LeaderMessage.LeaderInfo;
import io.quorate.zab.message.LearnerMessage.AckEpoch;
import io.quorate.zab.message.LearnerMessage.LearnerInfo;
import io.quorate.zab.state.Epochs;
import io.quorate.zab.state.History;
import io.quorate.zab.state.Memberships;
import io.quorate.zab.state.NodeLineage;
import org.jspecify.annotations.Nullable;

/** Phase 1 at a learner: what it says of itself, and whether it promises the epoch that it is offered. */
final class Promise {
    private final long id;
    private final Joining joining;
    private final VotingRules rules;
    private final Epochs epochs;
    private final History history;
    private final NodeLineage lineage;
    private final Memberships memberships;

    Promise(
            long id,
            Joining joining,
            VotingRules rules,
            Epochs epochs,
            History history,
            NodeLineage lineage,
            Memberships memberships) {
        this.id = id;
        this.joining = joining;
        this.rules = rules;
        this.epochs = epochs;
        this.history = history;
        this.lineage = lineage;
        this.memberships = memberships;
    }

    LearnerInfo introduction() {
        return new LearnerInfo(
                id,
                joining.asObserver(),
                epochs.accepted(),
                memberships.active().version(),
                Dialect.QUORATE,
                joining.mayEstablish(),
                lineage.cluster(),
                lineage.boundCluster() != null && !lineage.isInUnusedLife(),
                true,
                history.keying() != null);
    }

    /** Why this node must not follow the leader that makes this offer, or null if it may. */
    @Nullable
    Refusal objectionTo(LeaderInfo offer) {
        if (lineage.isForeign(offer.cluster())) {
            return new Refusal(Cause.FOREIGN_CLUSTER, "node " + joining.leader() + " leads another cluster");
        }
        if (offer.epoch() < Math.max(1, epochs.accepted())) {
            return new Refusal(
                    Cause.HIGHER_EPOCH_PROMISED,
                    "node " + joining.leader() + " offers the epoch " + offer.epoch() + ", but this node has promised "
                            + epochs.accepted());
        }
        return null;
    }

    /** Stores the promise, and returns the answer, which may be sent only once the promise is on disk. */
    AckEpoch make(long epoch, boolean needsImage) {
        Invariant.check(epoch >= epochs.accepted(), "a learner keeps its promise", epochs.accepted(), epoch);
        lineage.beforePromise(joining.mayEstablish() && rules.isFounding());
        boolean isNew = epoch > epochs.accepted();
        if (isNew) {
            Invariant.check(
                    epochs.current() < epoch,
                    "a new promise is for an epoch that has not been entered",
                    epochs.current(),
                    epoch);
            epochs.promise(epoch);
        }
        return new AckEpoch(
                isNew ? epochs.current() : AckEpoch.PROMISED_BEFORE,
                needsImage || lineage.damage() != null ? AckEpoch.NEEDS_IMAGE : history.lastLogged());
    }
}
