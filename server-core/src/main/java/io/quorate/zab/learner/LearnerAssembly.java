package io.quorate.zab.learner;

import io.quorate.host.Dialer;
import io.quorate.host.Link;
import io.quorate.replica.ReplicaSettings;
import io.quorate.zab.comparison.OwnTree;
import io.quorate.zab.election.Backoff;
import io.quorate.zab.election.Election;
import io.quorate.zab.election.VotingRules;
import io.quorate.zab.master.LearnerLinks;
import io.quorate.zab.master.WaitingRoom;
import io.quorate.zab.message.LeaderMessage.LeaderInfo;
import io.quorate.zab.message.LeaderMessage.SyncStart;
import io.quorate.zab.role.Requester;
import io.quorate.zab.role.Role;
import io.quorate.zab.role.RoleChange;
import io.quorate.zab.role.Term;
import io.quorate.zab.state.Epochs;
import io.quorate.zab.state.History;
import io.quorate.zab.state.Memberships;
import io.quorate.zab.state.NodeLineage;
import io.quorate.zab.state.Reporter;
import io.quorate.zab.takeover.TakeOver;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** Builds the parts of a follower or observer for each term, and gives each part only what it needs. */
public final class LearnerAssembly {
    private final ReplicaSettings settings;
    private final Dialer dialer;
    private final RandomGenerator random;
    private final Epochs epochs;
    private final History history;
    private final NodeLineage lineage;
    private final OwnTree ownTree;
    private final Memberships memberships;
    private final Election election;
    private final VotingRules rules;
    private final Backoff backoff;
    private final TakeOver takeOver;
    private final Reporter reporter;
    private final Requester ownClients;

    public LearnerAssembly(
            ReplicaSettings settings,
            Dialer dialer,
            RandomGenerator random,
            Epochs epochs,
            History history,
            NodeLineage lineage,
            OwnTree ownTree,
            Memberships memberships,
            Election election,
            VotingRules rules,
            Backoff backoff,
            TakeOver takeOver,
            Reporter reporter,
            Requester ownClients) {
        this.settings = settings;
        this.dialer = dialer;
        this.random = random;
        this.epochs = epochs;
        this.history = history;
        this.lineage = lineage;
        this.ownTree = ownTree;
        this.memberships = memberships;
        this.election = election;
        this.rules = rules;
        this.backoff = backoff;
        this.takeOver = takeOver;
        this.reporter = reporter;
        this.ownClients = ownClients;
    }

    public Role following(Term term, RoleChange.Settle outcome) {
        Joining joining = new Joining(outcome.winner(), outcome.mayEstablish(), memberships.isObserver(settings.id()));
        LearnerLinks observers = new LearnerLinks(settings, term, epochs, history, lineage, memberships, reporter);
        ObserverMaster observerMaster = new ObserverMaster(
                settings,
                joining.leader(),
                observers,
                new WaitingRoom(settings, term),
                epochs,
                history,
                lineage,
                ownTree,
                memberships);
        LeaderRoute route = new LeaderRoute(settings, joining, dialer, random, election, memberships);
        Function<LeaderLink.Listener, LeaderLink> links = listener -> link(term, joining, observerMaster, listener);
        return new Following(
                settings,
                term,
                joining,
                route,
                links,
                observerMaster,
                (leader, contact) -> new LeaderWatch(term, leader, contact, takeOver, election, backoff, reporter),
                election,
                backoff,
                epochs,
                ownTree,
                memberships,
                reporter);
    }

    private LeaderLink link(Term term, Joining joining, ObserverMaster observerMaster, LeaderLink.Listener listener) {
        LeaderLink.Phases phases = new LeaderLink.Phases() {
            @Override
            public CatchUp catchUp(LeaderInfo leader, SyncStart start) {
                return new CatchUp(
                        settings,
                        term,
                        joining.leader(),
                        leader,
                        start,
                        epochs,
                        history,
                        lineage,
                        ownTree,
                        memberships,
                        reporter);
            }

            @Override
            public BroadcastReceiver receiver(LeaderInfo leader, Link link) {
                Forwarder forwarder = new Forwarder(settings, link, leader, history, ownClients);
                return new BroadcastReceiver(
                        settings.tuning(),
                        term,
                        joining.leader(),
                        leader,
                        link,
                        forwarder,
                        observerMaster,
                        history,
                        lineage,
                        memberships,
                        listener::membershipChanged);
            }
        };
        Promise promise = new Promise(settings.id(), joining, rules, epochs, history, lineage, memberships);
        return new LeaderLink(settings, term, promise, phases, listener);
    }
}
