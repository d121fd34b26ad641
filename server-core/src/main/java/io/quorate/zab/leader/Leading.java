package io.quorate.zab.leader;

import io.quorate.host.LinkHandler;
import io.quorate.invariant.Invariant;
import io.quorate.replica.Cause;
import io.quorate.replica.ReplicaSettings;
import io.quorate.replica.ReplicaStatus.Learner;
import io.quorate.replica.ReplicaStatus.Phase;
import io.quorate.replica.ReplicaStatus.State;
import io.quorate.replica.RestartNeededException;
import io.quorate.txn.Slice;
import io.quorate.txn.WriteRequest;
import io.quorate.zab.comparison.ComparisonMessage;
import io.quorate.zab.comparison.Inquiry;
import io.quorate.zab.master.LearnerLink;
import io.quorate.zab.master.LearnerLinks;
import io.quorate.zab.master.LearnerStage;
import io.quorate.zab.message.LearnerMessage.AckEpoch;
import io.quorate.zab.message.LearnerMessage.Observers;
import io.quorate.zab.message.Notification;
import io.quorate.zab.message.Vote;
import io.quorate.zab.role.Obstacle;
import io.quorate.zab.role.Requester;
import io.quorate.zab.role.Role;
import io.quorate.zab.role.Term;
import io.quorate.zab.state.Epochs;
import io.quorate.zab.state.History;
import io.quorate.zab.state.Memberships;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The leader's role: it establishes an epoch with a quorum, and keeps it only while a quorum follows. */
public final class Leading implements Role {
    private final ReplicaSettings settings;
    private final Term term;
    private final LearnerLinks learners;
    private final Admission admission;
    private final Discovery discovery;
    private final Prospects prospects;
    private final ClusterIdSharing clusterId;
    private final PasswordKeeper passwords;
    private final Supplier<EstablishedLeader> establishment;
    private final Epochs epochs;
    private final History history;
    private final Memberships memberships;
    private final LearnerEvents learnerEvents = new LearnerEvents();
    private final long electedAtZxid;
    private @Nullable EstablishedLeader established;
    private long outOfTouchMillis;

    Leading(
            ReplicaSettings settings,
            Term term,
            LearnerLinks learners,
            Admission admission,
            Discovery discovery,
            Prospects prospects,
            ClusterIdSharing clusterId,
            PasswordKeeper passwords,
            Supplier<EstablishedLeader> establishment,
            Epochs epochs,
            History history,
            Memberships memberships) {
        this.settings = settings;
        this.term = term;
        this.learners = learners;
        this.admission = admission;
        this.discovery = discovery;
        this.prospects = prospects;
        this.clusterId = clusterId;
        this.passwords = passwords;
        this.establishment = establishment;
        this.epochs = epochs;
        this.history = history;
        this.memberships = memberships;
        electedAtZxid = history.lastLogged();
    }

    @Override
    public void start() {
        if (history.lacksTree()) {
            throw new RestartNeededException(
                    "This node was elected after it had let go of its tree to make room for a leader's, which never arrived in full. Its files are sound, and it reads them when it starts again.");
        }
        term.enter(Phase.DISCOVERY);
        if (settings.standalone()) {
            establish();
        } else {
            discovery.start(this::discovered);
        }
    }

    private void discovered() {
        term.enter(Phase.SYNCHRONIZATION);
        prospects.discoveryFinished();
        memberships.versionInitial(epochs.current());
        learners.synchronise();
        term.whenDurable(this::establishIfSynchronised);
    }

    private void synchroniseLearners() {
        if (term.phase() != Phase.DISCOVERY && !term.hasEnded()) {
            learners.synchronise();
        }
    }

    /** Runs behind an fsync, because this node is part of the quorum and its currentEpoch must be on disk too. */
    private void establishIfSynchronised() {
        if (!term.isServing()
                && learners.areQuorum(
                        learner -> learner.stage() == LearnerStage.SYNCHRONISED && Prospects.mayEstablish(learner))) {
            establish();
        }
    }

    /** A quorum holds this node's whole log, which is thereby committed, with any membership change in it. */
    private void establish() {
        Invariant.check(
                history.lastLogged() == electedAtZxid,
                "a leader logs nothing before it is established",
                electedAtZxid,
                history.lastLogged());
        Invariant.check(
                settings.standalone() || epochs.current() == epochs.accepted(),
                "a leader is established in the epoch that it promised",
                epochs.current(),
                epochs.accepted());
        while (history.applied() < history.lastLogged()) {
            history.applyNext();
        }
        boolean stays = Reconfigurations.keepsLeader(memberships.active(), memberships.newest(), settings.id());
        memberships.commitPending();
        learners.at(LearnerStage.SYNCHRONISED).forEach(learner -> learners.goLive(learner, settings.id()));
        if (!stays) {
            term.giveUp(Cause.MEMBERSHIP_CHANGED, "the membership change that it completed ends its leadership");
            return;
        }
        established = establishment.get();
        learners.select(learner -> learner.stage() == LearnerStage.INTRODUCED && !passwords.isDetained(learner))
                .forEach(admission::offerEpochWhenSafe);
        clusterId.share();
        term.beginBroadcast();
        passwords.begin(established().broadcast());
        established().inquiry().start();
    }

    @Override
    public void tick() {
        reviewPasswords();
        learners.tick();
        synchroniseLearners();
        if (term.hasEnded()) {
            return;
        }
        if (established == null) {
            prospects.tick();
        } else if (learners.areQuorum(LearnerLink::votes)) {
            established.tick();
            compareIfLeading(Inquiry::tick);
        } else {
            term.giveUp(Cause.QUORUM_LOST, "no quorum follows");
        }
    }

    private void reviewPasswords() {
        passwords.review().forEach(this::takeOn);
    }

    /** An earlier learner of the same batch may have ended the role, or had this one offered the epoch too. */
    private void takeOn(LearnerLink learner) {
        if (term.hasEnded() || learner.stage() != LearnerStage.INTRODUCED) {
            return;
        }
        if (term.isServing()) {
            admission.joinEstablishedEpoch(learner);
        } else {
            discovery.introduced(learner);
        }
    }

    private void compareIfLeading(Consumer<Inquiry> step) {
        if (!term.hasEnded()) {
            step.accept(established().inquiry());
        }
    }

    @Override
    public void heard(long voter, Notification notification) {
        prospects.heard(voter, notification);
    }

    @Override
    public LinkHandler acceptLearner() {
        return learners.open(learnerEvents);
    }

    /** What takes an operator's orders, or null while this node does not serve as leader. */
    public @Nullable EstablishedLeader ifEstablished() {
        return term.hasEnded() ? null : established;
    }

    /** See {@link io.quorate.replica.ReplicaControl#unkeyPasswords}. */
    public void unkeyPasswords(long millis) {
        passwords.expectForeigner(millis);
    }

    private EstablishedLeader established() {
        return Invariant.present(established, "only an established leader has live learners");
    }

    @Override
    public void release() {
        learners.close();
        if (established != null) {
            established.abandonOrders();
        }
    }

    @Override
    public long outOfTouchMillis() {
        return outOfTouchMillis;
    }

    @Override
    public State state() {
        return State.LEADING;
    }

    /** Apache matches settled nodes by leader and epoch, so all of them quote the new epoch once they serve. */
    @Override
    public Vote vote() {
        return term.isServing() ? new Vote(settings.id(), epochs.current(), electedAtZxid) : prospects.candidacy();
    }

    @Override
    public Obstacle obstacle() {
        String connected = "; connected are " + learners.ids(learner -> true);
        return term.phase() == Phase.DISCOVERY
                ? new Obstacle(Cause.EPOCH_PENDING, "a quorum to accept its epoch" + connected)
                : new Obstacle(Cause.SYNCHRONISATION_PENDING, "a quorum to take over its history" + connected);
    }

    @Override
    public List<Learner> learners() {
        return learners.status();
    }

    /** Routes what learners say to the part that the present phase calls for. */
    private final class LearnerEvents implements LearnerLink.Master {
        @Override
        public boolean isLeader() {
            return true;
        }

        @Override
        public void introduced(LearnerLink learner) {
            if (!admission.screen(learner)) {
                return;
            }
            if (passwords.detains(learner)) {
                reviewPasswords();
            } else {
                takeOn(learner);
            }
        }

        @Override
        public void ackedEpoch(LearnerLink learner, AckEpoch ack) {
            discovery.ackedEpoch(learner, ack);
            synchroniseLearners();
        }

        @Override
        public void synchronised(LearnerLink learner) {
            if (term.isServing()) {
                learners.goLive(learner, settings.id());
                clusterId.share();
                reviewPasswords();
                synchroniseLearners();
                progressed();
                compareIfLeading(Inquiry::ask);
            } else {
                term.whenDurable(Leading.this::establishIfSynchronised);
            }
        }

        @Override
        public void progressed() {
            if (established != null) {
                admission.offerEpochToConfirmed();
                established.progressed();
            }
        }

        @Override
        public void request(WriteRequest request, Requester from) {
            established().request(request, from);
        }

        @Override
        public void syncRequest(WriteRequest request, Requester from) {
            established().syncRequest(from);
        }

        @Override
        public void renewLeases(Requester from) {
            established().renewLeases(from);
        }

        @Override
        public void revalidate(long session, int timeoutMillis, Requester from) {
            established().revalidate(session, timeoutMillis, from);
        }

        @Override
        public void touch(long session, int timeoutMillis) {
            established().touch(session, timeoutMillis);
        }

        @Override
        public void note(Slice note) {
            established().note(note);
        }

        @Override
        public void compared(LearnerLink learner, ComparisonMessage message) {
            compareIfLeading(inquiry -> inquiry.heard(learner.id(), message));
        }

        @Override
        public void feeds(LearnerLink learner, Observers observers) {
            passwords.heard(learner, observers);
        }

        @Override
        public void lost(LearnerLink learner) {
            learners.remove(learner);
            passwords.forget(learner);
            admission.forget(learner);
            if (term.isServing()
                    && !term.hasEnded()
                    && learner.isIntroduced()
                    && !learners.areQuorum(LearnerLink::votes)) {
                outOfTouchMillis = learner.silentMillis();
                term.giveUp(Cause.QUORUM_LOST, "lost node " + learner.id() + ", and with it the quorum");
            }
        }
    }
}
