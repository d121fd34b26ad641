package io.quorate.zab.leader;

import io.quorate.primary.Primary;
import io.quorate.replica.ReplicaSettings;
import io.quorate.zab.comparison.Inquiry;
import io.quorate.zab.comparison.OwnTree;
import io.quorate.zab.election.Backoff;
import io.quorate.zab.election.Election;
import io.quorate.zab.election.VotingRules;
import io.quorate.zab.master.ComparingLearners;
import io.quorate.zab.master.LearnerLinks;
import io.quorate.zab.role.Requester;
import io.quorate.zab.role.Term;
import io.quorate.zab.role.TermConsequences;
import io.quorate.zab.state.ClusterRoom;
import io.quorate.zab.state.Epochs;
import io.quorate.zab.state.History;
import io.quorate.zab.state.Memberships;
import io.quorate.zab.state.NodeLineage;
import io.quorate.zab.state.Reporter;
import io.quorate.zab.takeover.TakeOver;

/** Builds the parts of a leader for each term, and gives each part only what it needs. */
public final class LeaderAssembly {
    private final ReplicaSettings settings;
    private final Epochs epochs;
    private final History history;
    private final NodeLineage lineage;
    private final OwnTree ownTree;
    private final Memberships memberships;
    private final Election election;
    private final VotingRules rules;
    private final Backoff backoff;
    private final TakeOver takeOver;
    private final ClusterRoom room;
    private final Reporter reporter;
    private final Requester ownClients;

    public LeaderAssembly(
            ReplicaSettings settings,
            Epochs epochs,
            History history,
            NodeLineage lineage,
            OwnTree ownTree,
            Memberships memberships,
            Election election,
            VotingRules rules,
            Backoff backoff,
            TakeOver takeOver,
            ClusterRoom room,
            Reporter reporter,
            Requester ownClients) {
        this.settings = settings;
        this.epochs = epochs;
        this.history = history;
        this.lineage = lineage;
        this.ownTree = ownTree;
        this.memberships = memberships;
        this.election = election;
        this.rules = rules;
        this.backoff = backoff;
        this.takeOver = takeOver;
        this.room = room;
        this.reporter = reporter;
        this.ownClients = ownClients;
    }

    public Leading leading(Term term) {
        LearnerLinks learners = new LearnerLinks(settings, term, epochs, history, lineage, memberships, reporter);
        Prospects prospects =
                new Prospects(settings, term, learners, election, memberships, backoff, reporter, lineage.candidacy());
        PasswordKeeper passwords = new PasswordKeeper(settings, term, learners, election, history, memberships);
        Discovery discovery = new Discovery(
                settings.id(),
                term,
                learners,
                prospects,
                passwords::isDetained,
                rules,
                epochs,
                history,
                lineage,
                ownTree,
                memberships);
        Admission admission = new Admission(settings, term, learners, epochs, lineage, ownTree, memberships);
        ClusterIdSharing clusterId = new ClusterIdSharing(settings, learners, lineage, memberships);
        return new Leading(
                settings,
                term,
                learners,
                admission,
                discovery,
                prospects,
                clusterId,
                passwords,
                () -> established(term, learners),
                epochs,
                history,
                memberships);
    }

    private EstablishedLeader established(Term term, LearnerLinks learners) {
        Reconfigurations reconfigurations = new Reconfigurations(settings, learners, memberships);
        ZxidSequence zxids = new ZxidSequence(settings, epochs, history, lineage);
        zxids.leapIfRestored(term.wallMillis());
        Committer committer = new Committer(settings.id(), term, learners, history, memberships, reconfigurations);
        Primary primary = new Primary(history.tree(), settings.primary(), term.now(), reconfigurations);
        primary.postponeExpiries(takeOver.expiryDelayMillis());
        room.review();
        Broadcast broadcast = new Broadcast(
                settings, term, learners, primary, zxids, committer, epochs, history, memberships, room, ownClients);
        Inquiry inquiry = new Inquiry(ownTree, new ComparingLearners(learners), new TermConsequences(term, broadcast));
        HandOver handOver = new HandOver(
                settings, term, learners, broadcast, inquiry, history, memberships, backoff, takeOver, reporter);
        StepDownPolicy policy = new StepDownPolicy(
                settings, term, learners, broadcast, zxids, handOver, takeOver, history, memberships, reporter);
        return new EstablishedLeader(broadcast, reconfigurations, handOver, policy, inquiry);
    }
}
