package io.quorate.client;

import io.quorate.client.connection.ClientEvents;
import io.quorate.client.connection.ClientListener;
import io.quorate.client.connection.ClientListener.Drop;
import io.quorate.client.connection.ClientListener.Refusal;
import io.quorate.client.connection.Connection;
import io.quorate.client.connection.Connection.Wait;
import io.quorate.client.connection.Traffic;
import io.quorate.client.lease.Lease;
import io.quorate.client.lease.Renewals;
import io.quorate.client.limit.BufferBudget;
import io.quorate.client.limit.ClientSettings;
import io.quorate.client.limit.ConnectionLimit;
import io.quorate.client.limit.SessionMemory;
import io.quorate.client.limit.Shares;
import io.quorate.client.limit.Slices;
import io.quorate.client.limit.WriteBudget;
import io.quorate.client.request.Authentication;
import io.quorate.client.request.Caller;
import io.quorate.client.request.Intake;
import io.quorate.client.request.LeaderQuestions;
import io.quorate.client.request.Outbox;
import io.quorate.client.request.Outcome;
import io.quorate.client.request.Pipeline;
import io.quorate.client.request.Reads;
import io.quorate.client.request.Replies;
import io.quorate.client.request.RequestTap;
import io.quorate.client.request.WriteShape;
import io.quorate.client.session.Authenticator;
import io.quorate.client.session.Availability;
import io.quorate.client.session.Identities;
import io.quorate.client.session.Keyring;
import io.quorate.client.session.LocalSessions;
import io.quorate.client.session.PasswordSource;
import io.quorate.client.session.Session;
import io.quorate.client.session.SessionIds;
import io.quorate.client.throttle.Gate;
import io.quorate.client.throttle.LimitStore;
import io.quorate.client.throttle.Throttle;
import io.quorate.client.watch.WatchInfo;
import io.quorate.client.watch.WatchListings;
import io.quorate.client.watch.WatchTable;
import io.quorate.host.LinkHandler;
import io.quorate.host.Loop;
import io.quorate.replica.Downstream;
import io.quorate.replica.PasswordKeying;
import io.quorate.replica.Upstream;
import io.quorate.tree.DataTree;
import io.quorate.txn.Lapse;
import io.quorate.txn.Slice;
import io.quorate.txn.Txn;
import io.quorate.wire.OpCode;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Serves a node's clients, and keeps them through a change of leader. Every call is on the replica thread. */
public final class ClientService implements Downstream {
    private static final long DRAIN_LIMIT_MILLIS = 3000;
    private static final long DRAIN_CHECK_MILLIS = 5;
    private static final int CONNECTIONS_PER_SLICE = 1024;

    private final ClientSettings settings;
    private final Upstream upstream;
    private final Loop loop;
    private final Authenticator authenticator;
    private final Words words;
    private final ClientListener listener;

    private final Traffic traffic = new Traffic();
    private final RequestTap tap = new RequestTap();
    private final Clients clients = new Clients();
    private final ClientEvents events;
    private final SessionMemory sessionMemory;
    private final ConnectionLimit connectionLimit;
    private final Overflow overflow;
    private final BufferBudget bufferBudget;
    private final WriteBudget writeBudget;
    private final Shares shares;
    private final Availability availability;
    private final LocalSessions localSessions;
    private final WatchTable watches;
    private final WriteShape writeShape;
    private final LeaderQuestions questions;
    private final Renewals renewals;
    private final Outbox outbox;
    private final Throttle throttle;
    private final LimitStore limits;
    private final Grafting grafting;
    private final Keyring keyring;
    private final PasswordChange passwordChange;
    private final @Nullable PasswordKeying keying;
    private final Admission admission;
    private final Departures departures;
    private final Delivery delivery;
    private final Deadlines deadlines;

    /** The upstream is not called before {@link #resume}. */
    public ClientService(
            ClientSettings settings,
            DataTree tree,
            Upstream upstream,
            Loop loop,
            Authenticator authenticator,
            PasswordSource passwords,
            Words words,
            ClientListener listener) {
        this.settings = settings;
        this.upstream = upstream;
        this.loop = loop;
        this.authenticator = authenticator;
        this.words = words;
        this.listener = listener;
        events = new ClientEvents(listener);
        sessionMemory = new SessionMemory(settings);
        connectionLimit = new ConnectionLimit(settings, sessionMemory);
        overflow = new Overflow(loop, words);
        bufferBudget = new BufferBudget(loop, settings.bufferBytes());
        writeBudget = new WriteBudget(loop, upstream::writeRoomBytes);
        shares = new Shares(loop);
        availability = new Availability(settings, loop, tree);
        localSessions = new LocalSessions(loop);
        watches = new WatchTable(loop, availability, sessionMemory);
        writeShape = new WriteShape(availability, watches);
        questions = new LeaderQuestions(upstream);
        renewals = new Renewals(loop, upstream);
        outbox = new Outbox(upstream, availability, questions, writeBudget);
        throttle = new Throttle(
                settings.serverId(),
                loop,
                upstream,
                availability,
                () -> clients.open().forEach(client -> client.gate().dropIfBanned()));
        limits = new LimitStore(loop, upstream, availability, throttle);
        grafting = new Grafting(upstream, availability);
        keyring = new Keyring(passwords, availability);
        passwordChange = new PasswordChange(loop, upstream, availability, keyring, clients);
        keying = passwordChange.keying(passwords);
        SessionIds ids = new SessionIds(settings.serverId(), loop.wallMillis());
        admission = new Admission(
                settings, authenticator, loop, keyring, listener, availability, questions, ids, localSessions, clients);
        departures = new Departures(loop, connectionLimit, clients, admission);
        delivery = new Delivery(listener, availability, new Outcome(watches), clients, admission, departures);
        deadlines = new Deadlines(loop, listener, availability, renewals, localSessions, clients, departures, () -> {
            bufferBudget.reviewUnlessRoomy();
            writeBudget.wakeWaiters();
        });
        renewals.whenLate(deadlines::beginHolding);
    }

    /** The handler for one accepted socket. */
    public LinkHandler accept() {
        Connection connection = new Connection(loop, events);
        BufferBudget.Account memory = bufferBudget.new Account(connection);
        Shares.Share share = shares.new Share();
        Lease lease = new Lease(loop, renewals, connection, settings.leaseGraceMillis());
        Session session = new Session(lease, availability, localSessions);
        Identities identities = new Identities(authenticator, sessionMemory);
        Caller caller = new Caller(connection, session, identities);
        Replies replies = new Replies(loop, availability, traffic, connection, memory, tap, caller);
        WatchTable.Watcher watcher = watches.new Watcher(connection, session, identities, replies);
        Reads reads = new Reads(settings, availability, share, session, replies, watcher);
        Pipeline pipeline = new Pipeline(outbox, connection, memory, share, session, replies, reads);
        Authentication auth = new Authentication(authenticator, listener, connection, session, identities, replies);
        Intake intake = new Intake(
                settings,
                loop,
                writeBudget,
                writeShape,
                connection,
                memory,
                share,
                session,
                identities,
                auth,
                replies,
                reads,
                pipeline);
        Gate gate = new Gate(throttle, loop, connection, memory, session, identities, replies, intake);
        Client client = new Client(connection, memory, session, lease, identities, replies, watcher, gate, pipeline);
        return new FrameReader(settings.maxFrameBytes(), words, admission, this::opened, client);
    }

    private Overflow.@Nullable Visit opened(Client client) {
        Connection connection = client.connection();
        Refusal refusal = connectionLimit.take(connection.address().getAddress());
        if (refusal != null) {
            return overflow.turnAway(connection, refusal);
        }
        clients.add(client);
        client.memory().open();
        connection.afterClosing(() -> departures.clearAway(client));
        deadlines.ensureRunning();
        return null;
    }

    @Override
    public void deliver(Txn txn) {
        if (txn.type() == OpCode.CLOSE_SESSION) {
            tap.sessionEnding(txn.session(), availability.tree().ephemerals(txn.session()));
        }
        tap.committed(txn.zxid(), loop.nowNanos());
        delivery.deliver(txn);
        limits.applied(txn);
        grafting.applied(txn);
        passwordChange.applied(txn);
    }

    @Override
    public @Nullable PasswordKeying keying() {
        return keying;
    }

    @Override
    public void heardFromOtherNode(Slice note) {
        if (!passwordChange.heard(note)) {
            throttle.heard(note);
        }
    }

    @Override
    public void logged(long lastZxid) {
        tap.logged(lastZxid, loop.nowNanos());
    }

    @Override
    public void durable(long upToZxid) {
        tap.durable(upToZxid, loop.nowNanos());
    }

    @Override
    public void ending(Lapse lapse) {
        listener.sessionEnding(lapse);
    }

    /** Where to listen for finished requests. */
    public RequestTap tap() {
        return tap;
    }

    @Override
    public void syncAnswered() {
        questions.syncAnswered();
    }

    @Override
    public void leasesRenewed() {
        renewals.answered();
    }

    @Override
    public void revalidated(long session, boolean alive) {
        questions.revalidated(session, alive);
    }

    @Override
    public void suspend(long graceMillis) {
        availability.suspend(graceMillis);
        questions.forget();
        grafting.suspend();
        renewals.suspend();
        deadlines.beginHolding();
    }

    @Override
    public void resume(boolean higherEpoch) {
        endReadOnlyMode();
        if (higherEpoch) {
            dropSessionsInDoubt();
        } else {
            dropWritesInDoubt();
        }
        abandonWritesOfClosedConnections();
        availability.resume(upstream.epoch(), upstream.logsSessionMoves());
        limits.resumed();
        passwordChange.begin();
        renewWithTheNewLeader();
        clients.open().forEach(client -> client.pipeline().resend());
        clients.open().forEach(this::carryOn);
    }

    /** Its clients go, so that they come back for a session that can write. */
    private void endReadOnlyMode() {
        for (Client client : clients.open()) {
            if (client.session().isReadOnly()) {
                client.connection().close();
            }
        }
        if (!settings.localSessions()) {
            localSessions.clear();
        }
    }

    /**
     * A new leader gives each session to the first node that writes for it. If a client has left this node unnoticed, a
     * write that it sent here could thus commit long after it had looked and found nothing. So a connection is kept only
     * if the history, which has just been delivered, would have shown the move.
     */
    private void dropSessionsInDoubt() {
        if (availability.historyShowsMovesUntil(upstream.epoch())) {
            return;
        }
        for (Client client : clients.open()) {
            if (client.session().isEstablished() && !client.session().isLocal()) {
                client.connection().drop(Drop.SESSION_IN_DOUBT);
            }
        }
    }

    /** The leader is the same as before, so a write that went out may be lost, or may still be waiting there. */
    private void dropWritesInDoubt() {
        for (Client client : clients.open()) {
            if (client.pipeline().hasWritesInFlight()) {
                client.connection().drop(Drop.OUTCOME_UNKNOWN);
            }
        }
    }

    private void renewWithTheNewLeader() {
        renewals.resume();
        for (Client client : clients.open()) {
            client.lease().leaderChanged();
            client.session().touch();
        }
    }

    /** Nobody waits for their replies, and they are never sent again. */
    private void abandonWritesOfClosedConnections() {
        clients.closed().forEach(departures::abandon);
    }

    /** Goes on with what was held for want of a leader: a connect request, an auth packet, or queued reads. */
    private void carryOn(Client client) {
        admission.proceed(client);
        client.connection().wake(Wait.LEADER);
        client.pipeline().advance();
    }

    @Override
    public void replaceTree(DataTree tree) {
        availability.replaceTree(tree);
        keyring.reload();
        keyring.restart();
        for (Client client : clients.open()) {
            if (client.session().isRequested()) {
                client.connection().drop(Drop.OUTCOME_UNKNOWN);
            }
        }
        abandonWritesOfClosedConnections();
    }

    /**
     * For a node about to stop: takes no more sessions or requests, answers those in flight, and lets each client go.
     * {@code done} runs within three seconds, and not during this call. Four-letter words are still answered.
     */
    public void drain(Runnable done) {
        availability.drain();
        for (Client client : clients.open()) {
            if (client.session().isRequested()) {
                client.pipeline().finish();
            }
        }
        awaitDrained(loop.nowMillis() + DRAIN_LIMIT_MILLIS, done);
    }

    private void awaitDrained(long deadlineMillis, Runnable done) {
        loop.after(DRAIN_CHECK_MILLIS, () -> {
            List<Client> busy = clients.open().stream()
                    .filter(client -> !client.pipeline().isEmpty())
                    .toList();
            if (busy.isEmpty() || loop.nowMillis() >= deadlineMillis) {
                busy.forEach(client -> client.connection().close());
                done.run();
            } else {
                awaitDrained(deadlineMillis, done);
            }
        });
    }

    /** Whether the node has no leader, and serves the clients that accept a read-only server. */
    public boolean readOnly() {
        return availability.readOnly();
    }

    public PasswordStatus passwords() {
        return new PasswordStatus(keyring.isFixed(), keyring.state().phase(), keyring.sessionsBehind());
    }

    public LimitStore limits() {
        return limits;
    }

    public Grafting grafting() {
        return grafting;
    }

    public Throttle throttle() {
        return throttle;
    }

    public ClientStats stats() {
        return new ClientStats(
                traffic.stats(),
                connectionLimit.connections(),
                localSessions.size(),
                outbox.outstanding(),
                watches.watches(),
                watches.paths(),
                watches.connections(),
                events.authFailures(),
                events.refusals(),
                events.drops());
    }

    public SessionDirectory sessions() {
        return new SessionDirectory(upstream, availability, localSessions, clients, listener);
    }

    /** Those that are open now, oldest first. */
    public Slices<ConnectionInfo> connectionsInSlices() {
        Iterator<Client> left = clients.open().iterator();
        return into -> {
            for (int count = 0; count < CONNECTIONS_PER_SLICE && left.hasNext(); count++) {
                into.add(left.next().info());
            }
            return left.hasNext();
        };
    }

    public Slices<WatchInfo> watchesByPath() {
        return WatchListings.byPath(watches);
    }

    public Slices<WatchInfo> watchesBySession() {
        return WatchListings.bySession(watches);
    }

    /** The most work that clients' requests have been charged in one turn. */
    long mostWorkInATurn() {
        return shares.mostInATurn();
    }

    /** Restarts the counts of the node's traffic. */
    public void resetStats() {
        traffic.reset();
    }

    /** Restarts the counts of each connection's traffic. */
    public void resetConnectionStats() {
        clients.open().forEach(client -> client.replies().resetStats());
    }
}
