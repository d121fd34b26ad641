package io.quorate.zab.leader;

import io.quorate.invariant.Invariant;
import io.quorate.replica.Cause;
import io.quorate.replica.ReplicaEvent.Kind;
import io.quorate.wire.Zxid;
import io.quorate.zab.comparison.OwnTree;
import io.quorate.zab.election.VotingRules;
import io.quorate.zab.master.LearnerLink;
import io.quorate.zab.master.LearnerLinks;
import io.quorate.zab.master.LearnerStage;
import io.quorate.zab.message.LearnerMessage.AckEpoch;
import io.quorate.zab.message.Vote;
import io.quorate.zab.role.Term;
import io.quorate.zab.state.Epochs;
import io.quorate.zab.state.History;
import io.quorate.zab.state.Memberships;
import io.quorate.zab.state.NodeLineage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Phase 1 at a would-be leader: it picks an epoch above all that a quorum has promised, and collects a quorum's promises
 * for it, from nodes whose history is not ahead of its own. That last check is what makes any election safe.
 */
final class Discovery {
    private enum Stage {
        /** Fewer than a quorum have said which epochs they have promised. */
        CHOOSING_EPOCH,
        COLLECTING_PROMISES,
        FINISHED
    }

    private final long id;
    private final Term term;
    private final LearnerLinks learners;
    private final Prospects prospects;
    private final Predicate<LearnerLink> detained;
    private final VotingRules rules;
    private final Epochs epochs;
    private final History history;
    private final NodeLineage lineage;
    private final OwnTree ownTree;
    private final Memberships memberships;
    private final Map<Long, Long> acceptedEpochs = new HashMap<>();
    private final Set<Long> promised = new HashSet<>();
    private Stage stage = Stage.CHOOSING_EPOCH;
    private Runnable done = () -> {};

    Discovery(
            long id,
            Term term,
            LearnerLinks learners,
            Prospects prospects,
            Predicate<LearnerLink> detained,
            VotingRules rules,
            Epochs epochs,
            History history,
            NodeLineage lineage,
            OwnTree ownTree,
            Memberships memberships) {
        this.id = id;
        this.term = term;
        this.learners = learners;
        this.prospects = prospects;
        this.detained = detained;
        this.rules = rules;
        this.epochs = epochs;
        this.history = history;
        this.lineage = lineage;
        this.ownTree = ownTree;
        this.memberships = memberships;
    }

    /** Runs {@code whenDone} once the new epoch is this node's currentEpoch, which is then on its way to the disk. */
    void start(Runnable whenDone) {

        Invariant.check(lineage.damage() == null, "a damaged node does not lead");
        done = whenDone;
        lineage.beforePromise(rules.isFounding());
        acceptedEpochs.put(id, epochs.accepted());
        chooseEpochIfQuorum();
    }

    void introduced(LearnerLink learner) {
        if (stage != Stage.CHOOSING_EPOCH) {
            offerEpoch();
        } else if (Prospects.mayEstablish(learner) && memberships.isVoter(learner.id())) {
            acceptedEpochs.put(learner.id(), learner.info().acceptedEpoch());
            chooseEpochIfQuorum();
        }
    }

    private void chooseEpochIfQuorum() {
        if (!memberships.isQuorum(acceptedEpochs.keySet())) {
            return;
        }
        if (lineage.cluster() == null && history.lastLogged() == 0) {
            lineage.foundCluster();
        }
        long aboveAllPromises = 1 + acceptedEpochs.values().stream().reduce(0L, Math::max);
        epochs.promise(Math.max(aboveAllPromises, lineage.leastNewEpoch(term.wallMillis())));
        Invariant.check(
                epochs.accepted() > Zxid.epoch(history.lastLogged()),
                "a new epoch lies above the whole log",
                epochs.accepted(),
                history.lastLogged());
        stage = Stage.COLLECTING_PROMISES;
        prospects.epochChosen();
        // The learners store their promises while this node stores its own, which counts only once it is on disk.
        offerEpoch();
        term.whenDurable(() -> {
            promised.add(id);
            finishIfPromised();
        });
    }

    /** A learner that may have lost history waits until the others have established this node. */
    private void offerEpoch() {
        for (LearnerLink learner : learners.at(LearnerStage.INTRODUCED)) {
            if (learner.info().mayEstablish() && !detained.test(learner)) {
                learners.offerEpoch(learner, true, ownTree.unconfirmedUpTo());
            }
        }
    }

    /** A promise that is not new does not count, since it may have gone to another would-be leader of this epoch. */
    void ackedEpoch(LearnerLink learner, AckEpoch ack) {
        if (stage == Stage.FINISHED || !Prospects.mayEstablish(learner) || promised.contains(learner.id())) {
            return;
        }
        Invariant.check(stage == Stage.COLLECTING_PROMISES, "promises follow the choice of an epoch");
        if (ack.isNewPromise()
                && prospects.candidacy().covers(new Vote(learner.id(), ack.currentEpoch(), ack.lastZxid()))) {
            promised.add(learner.id());
            finishIfPromised();
            return;
        }
        if (ack.isNewPromise()) {
            learner.drop(Kind.LINK_LOST, Cause.HISTORY_AHEAD, "its history is ahead of this node's");
        }
        prospects.refusedBy(learner.id());
    }

    private void finishIfPromised() {
        if (stage == Stage.COLLECTING_PROMISES && promised.contains(id) && memberships.isQuorum(promised)) {
            Invariant.check(
                    lineage.candidacy().equals(prospects.candidacy()),
                    "a leader's history is the one that the promises were checked against");
            stage = Stage.FINISHED;
            epochs.enter(epochs.accepted());
            lineage.markComplete();
            done.run();
        }
    }
}
