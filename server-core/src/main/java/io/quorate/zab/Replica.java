package io.quorate.zab;

import io.quorate.host.Dialer;
import io.quorate.host.Link;
import io.quorate.host.LinkCause;
import io.quorate.host.LinkHandler;
import io.quorate.host.Loop;
import io.quorate.membership.Membership;
import io.quorate.replica.Cause;
import io.quorate.replica.Downstream;
import io.quorate.replica.Recovered;
import io.quorate.replica.ReplicaControl;
import io.quorate.replica.ReplicaControl.Reconfiguration;
import io.quorate.replica.ReplicaControl.Transfer;
import io.quorate.replica.ReplicaEvent;
import io.quorate.replica.ReplicaSettings;
import io.quorate.replica.ReplicaStatus;
import io.quorate.replica.ReplicaStatus.State;
import io.quorate.replica.Store;
import io.quorate.replica.Upstream;
import io.quorate.tree.DataTree;
import io.quorate.txn.Slice;
import io.quorate.txn.WriteRequest;
import io.quorate.zab.comparison.OwnTree;
import io.quorate.zab.election.Backoff;
import io.quorate.zab.election.Election;
import io.quorate.zab.election.Looking;
import io.quorate.zab.election.VotingRules;
import io.quorate.zab.leader.EstablishedLeader;
import io.quorate.zab.leader.LeaderAssembly;
import io.quorate.zab.leader.Leading;
import io.quorate.zab.learner.LearnerAssembly;
import io.quorate.zab.message.Vote;
import io.quorate.zab.role.Obstacle;
import io.quorate.zab.role.Role;
import io.quorate.zab.state.ClusterRoom;
import io.quorate.zab.state.ComparedState;
import io.quorate.zab.state.Epochs;
import io.quorate.zab.state.History;
import io.quorate.zab.state.Memberships;
import io.quorate.zab.state.NodeLineage;
import io.quorate.zab.state.Reporter;
import io.quorate.zab.takeover.TakeOver;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One node's part in ZAB, through all its roles. It puts the parts together, and is the only way in. */
public final class Replica implements Upstream, ReplicaControl {
    private static final int RETIRE_ATTEMPTS = 3;
    private static final long RETIRE_RETRY_MILLIS = 200;

    /** Turns away a caller of a port that the present role does not serve, so that it need not wait. */
    private static final class HangUp implements LinkHandler {
        @Override
        public void opened(Link link) {
            link.close();
        }

        @Override
        public int received(byte[] bytes, int from, int to) {
            return to;
        }

        @Override
        public void closed(LinkCause cause, String reason) {}
    }

    private final ReplicaSettings settings;
    private final Loop loop;
    private final Epochs epochs;
    private final History history;
    private final NodeLineage lineage;
    private final Memberships memberships;
    private final OwnTree ownTree;
    private final TakeOver takeOver;
    private final ClientGate clients;
    private final RoleSwitch roles;
    private final Election election;
    private final ClusterRoom room;
    private final Succession succession;

    public Replica(
            ReplicaSettings settings,
            Recovered recovered,
            Store store,
            Loop loop,
            Dialer dialer,
            RandomGenerator random,
            Consumer<ReplicaEvent> events) {
        this.settings = settings;
        this.loop = loop;
        long id = settings.id();
        epochs = new Epochs(recovered, store);
        history = new History(recovered, store, settings.tuning());
        lineage = new NodeLineage(id, recovered, store, epochs, history, random);
        Reporter reporter = new Reporter(events, epochs, history);
        memberships = new Memberships(settings, store, loop, history, reporter);

        ownTree = new OwnTree(
                new ComparedState(id, loop, store, history, memberships, reporter),
                recovered.treeOrigin(),
                history.lastLogged());
        takeOver = new TakeOver(settings, loop, memberships, reporter);
        clients = new ClientGate(id, loop, epochs);
        roles = new RoleSwitch(settings, loop, store, clients);
        election = new Election(settings, roles, loop, dialer, lineage, memberships, takeOver, reporter);
        room = new ClusterRoom(id, settings.tuning().room(), election::rooms, history, memberships);
        VotingRules rules = new VotingRules(id, epochs, lineage, memberships);
        Backoff backoff = new Backoff(loop, random);
        Dialer leaderDialer =
                (protocol, addresses, handler) -> dialer.dial(protocol, addresses, roles.asEvents(handler));
        succession = new Succession(
                settings,
                term -> new Looking(
                        id, term, election, rules, backoff, takeOver, lineage, memberships, reporter, random),
                new LeaderAssembly(
                        settings,
                        epochs,
                        history,
                        lineage,
                        ownTree,
                        memberships,
                        election,
                        rules,
                        backoff,
                        takeOver,
                        room,
                        reporter,
                        clients),
                new LearnerAssembly(
                        settings,
                        leaderDialer,
                        random,
                        epochs,
                        history,
                        lineage,
                        ownTree,
                        memberships,
                        election,
                        rules,
                        backoff,
                        takeOver,
                        reporter,
                        clients),
                election,
                backoff,
                lineage,
                ownTree,
                memberships,
                room,
                reporter);
    }

    public void start(Downstream downstream) {
        history.deliverTo(downstream);
        clients.attach(downstream);
        roles.start(succession);
    }

    /** The handler for a socket accepted on the election port. */
    public LinkHandler acceptElection() {
        return election.accept();
    }

    /** The handler for a socket accepted on the quorum port, to be opened in the same turn. */
    public LinkHandler acceptQuorum() {
        return orHangUp(roles.role().acceptLearner());
    }

    /** The handler for a socket accepted on the observer master port, to be opened in the same turn. */
    public LinkHandler acceptObserver() {
        return orHangUp(roles.role().acceptObserver());
    }

    private LinkHandler orHangUp(@Nullable LinkHandler handler) {
        return handler != null ? roles.asEvents(handler) : new HangUp();
    }

    @Override
    public ReplicaStatus status() {
        Role role = roles.role();
        Vote vote = role.vote();
        Obstacle obstacle = roles.obstacle();
        boolean standalone = settings.standalone();
        return new ReplicaStatus(
                settings.id(),
                role.state(),
                roles.phase(),
                standalone,
                roles.sinceWallMillis(),
                obstacle == null ? Cause.NONE : obstacle.cause(),
                obstacle == null ? null : obstacle.words(),
                standalone || lineage.isIntact(),
                epochs.accepted(),
                epochs.current(),
                history.lastLogged(),
                history.applied(),
                role.state() == State.LOOKING ? null : vote.candidate(),
                new ReplicaStatus.Ballot(vote.candidate(), vote.epoch(), vote.zxid(), election.round()),
                standalone ? Membership.NONE : memberships.active(),
                memberships.pending(),
                lineage.cluster(),
                role.learners(),
                election.advertisements(),
                ownTree.status(),
                takeOver.status(obstacle == null ? vote.candidate() : null),
                room.status(obstacle == null ? vote.candidate() : null));
    }

    @Override
    public DataTree tree() {
        return history.tree();
    }

    @Override
    public void advertise(String text) {
        election.advertise(text);
    }

    @Override
    public void transferLeadership(@Nullable Long successor, Consumer<Transfer> done) {
        EstablishedLeader leader = establishedLeader();
        if (leader == null) {
            done.accept(new Transfer(Transfer.Outcome.REFUSED, status().leader(), "this node is not the leader"));
        } else {
            leader.handOver(successor, Cause.OPERATOR_REQUEST, "an operator asked for it", done);
        }
    }

    @Override
    public void reconfigure(
            @Nullable String joining,
            @Nullable String leaving,
            @Nullable String newMembers,
            long fromVersion,
            Consumer<Reconfiguration> done) {
        EstablishedLeader leader = establishedLeader();
        if (leader == null) {
            done.accept(new Reconfiguration(null, "this node is not the leader"));
        } else {
            leader.reconfigure(joining, leaving, newMembers, fromVersion, done);
        }
    }

    @Override
    public boolean unkeyPasswords(long millis) {
        if (roles.role() instanceof Leading leading && leading.ifEstablished() != null) {
            leading.unkeyPasswords(millis);
            return true;
        }
        return false;
    }

    @Override
    public void retire(Runnable done) {
        retire(RETIRE_ATTEMPTS, done);
    }

    private void retire(int attemptsLeft, Runnable done) {
        EstablishedLeader leader = establishedLeader();
        if (leader == null || attemptsLeft == 0 || memberships.active().voters().size() == 1) {
            done.run();
            return;
        }
        leader.handOver(null, Cause.NODE_STOPPING, "the node is about to stop", result -> {
            // A refusal comes at once, so the next attempt waits a moment for its cause to go away.
            boolean refused = establishedLeader() != null && result.outcome() != Transfer.Outcome.FAILED;
            loop.after(refused ? RETIRE_RETRY_MILLIS : 0, () -> retire(attemptsLeft - 1, done));
        });
    }

    private @Nullable EstablishedLeader establishedLeader() {
        return roles.role() instanceof Leading leading ? leading.ifEstablished() : null;
    }

    @Override
    public void submit(WriteRequest request) {
        clients.upstream().submit(request);
    }

    @Override
    public long lastLoggedZxid() {
        return history.lastLogged();
    }

    @Override
    public long writeRoomBytes() {
        return room.smallest().requestBytes() / room.members();
    }

    @Override
    public long epoch() {
        return epochs.current();
    }

    @Override
    public void sync(long session, int cxid, String path) {
        clients.upstream().sync(session, cxid, path);
    }

    @Override
    public void revalidate(long session, int timeoutMillis) {
        clients.upstream().revalidate(session, timeoutMillis);
    }

    @Override
    public boolean logsSessionMoves() {
        return clients.upstream().logsSessionMoves();
    }

    @Override
    public void renewLeases() {
        clients.upstream().renewLeases();
    }

    @Override
    public void touch(long session, int timeoutMillis) {
        clients.upstream().touch(session, timeoutMillis);
    }

    @Override
    public void tellOtherNodes(Slice note) {
        clients.upstream().tellOtherNodes(note);
    }
}
