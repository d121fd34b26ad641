package io.quorate.zab.learner;

import io.quorate.host.LinkHandler;
import io.quorate.invariant.Invariant;
import io.quorate.replica.Cause;
import io.quorate.replica.PasswordState;
import io.quorate.replica.ReplicaEvent.Kind;
import io.quorate.replica.ReplicaSettings;
import io.quorate.replica.ReplicaStatus.Learner;
import io.quorate.tree.SealedZnode;
import io.quorate.txn.Slice;
import io.quorate.txn.Txn;
import io.quorate.txn.WriteRequest;
import io.quorate.wire.OpCode;
import io.quorate.wire.Zxid;
import io.quorate.zab.comparison.ComparisonMessage;
import io.quorate.zab.comparison.OwnTree;
import io.quorate.zab.master.ComparingLearners;
import io.quorate.zab.master.LearnerLink;
import io.quorate.zab.master.LearnerLinks;
import io.quorate.zab.master.WaitingRoom;
import io.quorate.zab.message.LeaderMessage;
import io.quorate.zab.message.LearnerMessage.AckEpoch;
import io.quorate.zab.message.LearnerMessage.LearnerInfo;
import io.quorate.zab.message.LearnerMessage.Observers;
import io.quorate.zab.role.Requester;
import io.quorate.zab.state.Epochs;
import io.quorate.zab.state.History;
import io.quorate.zab.state.Memberships;
import io.quorate.zab.state.NodeLineage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A follower as observer master: it sends observers what it commits, and passes their requests on to the leader. */
final class ObserverMaster implements LearnerLink.Master {
    private final ReplicaSettings settings;
    private final long leader;
    private final LearnerLinks observers;
    private final WaitingRoom waiting;
    private final Epochs epochs;
    private final History history;
    private final NodeLineage lineage;
    private final OwnTree ownTree;
    private final Memberships memberships;

    /** Null until this node is up to date, since until then its history may not be committed. */
    private @Nullable Forwarder forwarder;

    ObserverMaster(
            ReplicaSettings settings,
            long leader,
            LearnerLinks observers,
            WaitingRoom waiting,
            Epochs epochs,
            History history,
            NodeLineage lineage,
            OwnTree ownTree,
            Memberships memberships) {
        this.settings = settings;
        this.leader = leader;
        this.observers = observers;
        this.waiting = waiting;
        this.epochs = epochs;
        this.history = history;
        this.lineage = lineage;
        this.ownTree = ownTree;
        this.memberships = memberships;
    }

    void open(Forwarder toLeader) {
        Invariant.check(forwarder == null, "a learner goes live once");
        forwarder = toLeader;
    }

    /** Only a voter takes observers. That is asked for each caller, since a vote can be gained or lost on a live link. */
    @Nullable
    LinkHandler accept() {
        boolean takesObservers =
                forwarder != null && settings.observerMasterPort() != 0 && memberships.isVoter(settings.id());
        return takesObservers ? observers.open(this) : null;
    }

    void committed(Txn txn, long nextLeader) {
        if (history.keying() != null && SealedZnode.PASSWORDS.writtenBy(txn) != null) {
            // The leader may have begun to key the passwords before it heard of them. They call again.
            observers
                    .select(observer -> isForeign(observer) && !waiting.holds(observer))
                    .forEach(observer -> observer.drop(
                            Kind.LINK_LOST, Cause.PASSWORDS_CHANGED, "the session passwords have changed"));
        }
        observers.committed(txn, nextLeader);
        if (forwarder != null && txn.type() == OpCode.CLOSE_SESSION) {
            forwarder.sessionEnded(txn.session());
        }
    }

    /** Observers are at this node's zxid when the message reaches them, so they can judge themselves by it. */
    void passOn(ComparisonMessage message) {
        new ComparingLearners(observers).tell(message);
    }

    void passOn(Slice note) {
        observers.select(LearnerLink::isLive).forEach(observer -> observer.hear(note));
    }

    void tick() {
        waiting.release(this::mayJoin).forEach(this::offerEpoch);
        observers.tick();
        observers.synchronise();
        if (forwarder != null && history.keying() != null) {
            forwarder.report(new Observers(
                    observers.ids(observer -> observer.isLive() && !isForeign(observer)),
                    observers.ids(ObserverMaster::isForeign)));
        }
    }

    private static boolean isForeign(LearnerLink observer) {
        return !observer.info().keysPasswords();
    }

    /** A leader that keys passwords writes their state as its epoch begins. Under any other, waiting is no use. */
    private boolean mayJoin(LearnerLink foreigner) {
        PasswordState state = PasswordState.of(history.tree());
        return !state.keepsOutForeigners()
                || (state.epoch() != epochs.current() && waiting.hasWaitedAMoment(foreigner));
    }

    void close() {
        observers.close();
    }

    List<Learner> status() {
        return observers.status();
    }

    @Override
    public boolean isLeader() {
        return false;
    }

    @Override
    public void introduced(LearnerLink observer) {
        LearnerInfo info = observer.info();
        boolean foreign = lineage.isForeignLearner(info.boundCluster());
        if (foreign || !info.observer() || memberships.isVoter(info.id())) {
            observer.drop(
                    Kind.CONFIG_MISMATCH,
                    foreign ? Cause.FOREIGN_CLUSTER : Cause.NOT_AN_OBSERVER,
                    "only observers of this cluster may use the observer master port");
        } else if (observers.admit(observer)) {
            if (history.keying() != null && isForeign(observer) && !mayJoin(observer)) {
                waiting.add(observer);
            } else {
                offerEpoch(observer);
            }
        }
    }

    private void offerEpoch(LearnerLink observer) {
        observers.offerEpoch(
                observer,
                forwarder().logsSessionMoves(),
                forwarder().leaderComparesTrees() ? ownTree.unconfirmedUpTo() : null);
    }

    @Override
    public void ackedEpoch(LearnerLink observer, AckEpoch ack) {
        if (ack.lastZxid() > history.applied() && Zxid.epoch(ack.lastZxid()) == epochs.current()) {
            // What the observer has beyond this follower is committed, and a synchronisation would cut it off.
            observer.drop(Kind.LINK_LOST, Cause.HISTORY_AHEAD, "it is ahead of this follower");
        } else {
            observers.synchronise();
        }
    }

    @Override
    public void synchronised(LearnerLink observer) {
        observers.goLive(observer, leader);
        if (forwarder().leaderComparesTrees() && ComparingLearners.takesPart(observer)) {
            observer.tell(new LeaderMessage.Compare(ownTree.questionOutOfRound()));
        }
    }

    /** Observers are no witnesses, so nobody needs their answers. */
    @Override
    public void compared(LearnerLink observer, ComparisonMessage message) {}

    @Override
    public void progressed() {}

    @Override
    public void request(WriteRequest request, Requester from) {
        if (!forwarder().forward(request, from)) {
            // Only the leader can refuse a write, and an observer would wait for the answer for good.
            observers
                    .select(observer -> observer.id() == from.id())
                    .forEach(observer -> observer.drop(
                            Kind.LINK_LOST, Cause.SESSION_MOVED, "it sent a write for a session that has left it"));
        }
    }

    @Override
    public void syncRequest(WriteRequest request, Requester from) {
        // Under some leaders an observer renews its leases this way, and its signs of life must arrive first.
        forwarder().reportTouches();
        forwarder().syncRequest(request, from);
    }

    @Override
    public void renewLeases(Requester from) {
        forwarder().renewLeases(from);
    }

    @Override
    public void revalidate(long session, int timeoutMillis, Requester from) {
        forwarder().revalidate(session, timeoutMillis, from);
    }

    @Override
    public void touch(long session, int timeoutMillis) {
        forwarder().touch(session, timeoutMillis);
    }

    /** It comes back from the leader, for this node and the other observers. */
    @Override
    public void note(Slice note) {
        forwarder().tellOtherNodes(note);
    }

    @Override
    public void lost(LearnerLink observer) {
        observers.remove(observer);
    }

    private Forwarder forwarder() {
        return Invariant.present(forwarder, "observers are taken only once this node is up to date");
    }
}
