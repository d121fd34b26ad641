package io.quorate.client;

import io.quorate.client.connection.ClientListener;
import io.quorate.client.limit.ClientSettings;
import io.quorate.client.limit.Slices;
import io.quorate.client.session.Authenticator;
import io.quorate.client.session.PasswordSource;
import io.quorate.client.session.SessionPasswords;
import io.quorate.host.Loop;
import io.quorate.primary.Primary;
import io.quorate.primary.PrimarySettings;
import io.quorate.primary.Reconfigurer;
import io.quorate.replica.Upstream;
import io.quorate.security.Authenticators;
import io.quorate.tree.DataTree;
import io.quorate.tree.TreeSettings;
import io.quorate.txn.Slice;
import io.quorate.txn.Txn;
import io.quorate.txn.WriteRequest;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.Zxid;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;

/** A client service over a hand-cranked clock and leader. Writes become transactions only when a test says so. */
final class Rig implements Loop, Upstream, ClientListener {
    static final long THIS_NODE = 1;
    static final long OTHER_NODE = 2;
    static final int FRAME_BYTES = 0xfffff;

    private record Due(long millis, long order, Runnable task) {}

    final DataTree tree = new DataTree(TreeSettings.defaults());
    final ClientService service;
    final ArrayDeque<WriteRequest> submitted = new ArrayDeque<>();
    final List<Object> events = new ArrayList<>();
    final ArrayDeque<Slice> notes = new ArrayDeque<>();
    int syncsAsked;
    int revalidations;
    int renewalsAsked;

    /** False while signs of life and renewals are lost on the way. */
    boolean reachesLeader = true;

    /** False for a leader that behaves as Apache's does. The service reads it when it resumes. */
    boolean logsMoves = true;

    /** False if the test itself answers revalidations. */
    boolean answersRevalidations = true;

    /** True makes every look at the turn find a new one, so that no share is ever used up. */
    boolean hidesTurns;

    Runnable afterEachTurn = () -> {};

    private final ClientSettings settings;
    private final ArrayDeque<Txn> proposed = new ArrayDeque<>();
    private final ArrayDeque<Runnable> turnEnd = new ArrayDeque<>();
    private final ArrayDeque<Runnable> nextTurn = new ArrayDeque<>();
    private final PriorityQueue<Due> timers =
            new PriorityQueue<>(Comparator.comparingLong(Due::millis).thenComparingLong(Due::order));
    private Primary primary;
    private boolean serving;
    private long now;
    private long turn;
    private long timersMade;
    private long epoch;
    private long lastProposed;

    Rig() {
        this(ClientSettings.defaults());
    }

    Rig(ClientSettings settings) {
        this(settings, Authenticators.basic(), new PasswordSource.Fixed(SessionPasswords.derived()));
    }

    Rig(ClientSettings settings, Authenticator authenticator, PasswordSource passwords) {
        this.settings = settings;
        Words words = (word, reply) -> reply.end(word.equals("ruok") ? "imok" : null);
        service = new ClientService(settings, tree, this, this, authenticator, passwords, words, this);
        newLeader();
    }

    static ClientSettings limits(int perAddress, int total, long bufferBytes, long watchBytes) {
        return limits(perAddress, total, bufferBytes, watchBytes, 1 << 26);
    }

    static ClientSettings limits(int perAddress, int total, long bufferBytes, long watchBytes, long sessionBytes) {
        return new ClientSettings(
                1,
                6000,
                60_000,
                FRAME_BYTES,
                perAddress,
                total,
                false,
                false,
                false,
                2000,
                500,
                bufferBytes,
                watchBytes,
                sessionBytes);
    }

    static ClientSettings modes(boolean readOnly, boolean local, boolean upgrades) {
        return new ClientSettings(
                1, 6000, 60_000, FRAME_BYTES, 0, 0, readOnly, local, upgrades, 2000, 500, 1 << 26, 1 << 26, 1 << 26);
    }

    FakeClient socket() {
        return new FakeClient(this, "10.0.0.1");
    }

    /** A connection with a new session, whose connect reply has been read. */
    FakeClient connect() {
        FakeClient client = socket().hello(0, null, 0);
        commitAll();
        return client.readSession();
    }

    /** Turns the oldest requests into transactions, which are not delivered yet. */
    void propose(int count) {
        for (int i = 0; i < count; i++) {
            proposeVia(THIS_NODE, submitted.remove());
        }
    }

    void proposeVia(long node, WriteRequest request) {
        lastProposed = Math.max(lastProposed, Zxid.of(epoch, 0)) + 1;
        proposed.add(primary.prepare(request, node, lastProposed, now, now));
    }

    /** The session is resumed on another node. Whatever the leader logs for that is not delivered yet. */
    void moveTo(long node, long session) {
        primary.revalidate(session, 30_000, node, now);
        if (logsMoves) {
            proposeVia(node, WriteRequest.createSession(session, 30_000));
        }
    }

    void deliverProposed() {
        applyProposed();
        endTurn();
    }

    void applyProposed() {
        while (!proposed.isEmpty()) {
            service.deliver(proposed.remove());
        }
        primary.applied(tree.lastZxid());
    }

    void commitAll() {
        do {
            propose(submitted.size());
            deliverProposed();
        } while (!submitted.isEmpty());
    }

    /** What was submitted and not proposed dies with the leader. */
    void loseLeader() {
        serving = false;
        submitted.clear();
        service.suspend(Long.MAX_VALUE);
        endTurn();
    }

    /** An epoch comes and goes without this node. */
    void missEpoch() {
        epoch++;
    }

    /** It has all that was proposed. */
    void newLeader() {
        if (primary != null) {
            deliverProposed();
        }
        epoch++;
        PrimarySettings rules = new PrimarySettings(
                2000,
                2 * FRAME_BYTES,
                Set.of("digest", "ip"),
                settings.localSessions(),
                true,
                false,
                true,
                1000,
                100,
                0);
        primary = new Primary(tree, rules, now, new NoReconfig());
        resume(true);
    }

    void resume(boolean higherEpoch) {
        serving = true;
        service.resume(higherEpoch);
        endTurn();
    }

    /** As {@link #pass}, with a leader that looks for overdue sessions. */
    void passExpiring(long millis) {
        for (long left = millis; left > 0; left -= 100) {
            pass(Math.min(left, 100));
            expireSessions();
        }
    }

    private void expireSessions() {
        primary.due(now, now).forEach(request -> proposeVia(Primary.SERVER, request));
        deliverProposed();
    }

    void pass(long millis) {
        long end = now + millis;
        while (!timers.isEmpty() && timers.peek().millis() <= end) {
            Due due = timers.remove();
            now = due.millis();
            due.task().run();
            endTurn();
        }
        now = end;
    }

    /** Goes on until no job has a slice left. */
    void endTurn() {
        do {
            endOneTurn();
        } while (!turnEnd.isEmpty());
    }

    void endOneTurn() {
        while (!turnEnd.isEmpty()) {
            turnEnd.remove().run();
        }
        afterEachTurn.run();
        turn++;
        turnEnd.addAll(nextTurn);
        nextTurn.clear();
    }

    @Override
    public long turn() {
        return hidesTurns ? ++turn : turn;
    }

    @Override
    public void inNextTurn(Runnable task) {
        nextTurn.add(task);
    }

    /** The watched paths, session by session. */
    List<String> watchedPaths() {
        return all(service.watchesBySession()).stream()
                .map(watch -> watch.path().toString())
                .toList();
    }

    static <T> List<T> all(Slices<T> slices) {
        List<T> all = new ArrayList<>();
        for (boolean more = true; more; ) {
            more = slices.next(all);
        }
        return all;
    }

    int timers() {
        return timers.size();
    }

    @Override
    public long nowMillis() {
        return now;
    }

    @Override
    public long wallMillis() {
        return 1_800_000_000_000L + now;
    }

    @Override
    public Timer after(long delayMillis, Runnable task) {
        Due due = new Due(now + delayMillis, timersMade++, task);
        timers.add(due);
        return () -> timers.remove(due);
    }

    @Override
    public void atTurnEnd(Runnable task) {
        turnEnd.add(task);
    }

    @Override
    public void submit(WriteRequest request) {
        requireLeader();
        submitted.add(request);
    }

    @Override
    public long lastLoggedZxid() {
        requireLeader();
        return lastProposed;
    }

    @Override
    public long epoch() {
        requireLeader();
        return epoch;
    }

    @Override
    public void sync(long session, int cxid, String path) {
        requireLeader();
        syncsAsked++;
    }

    @Override
    public void revalidate(long session, int timeoutMillis) {
        requireLeader();
        revalidations++;
        boolean alive = primary.revalidate(session, timeoutMillis, THIS_NODE, now);
        if (answersRevalidations) {
            atTurnEnd(() -> {
                if (logsMoves) {
                    applyProposed();
                }
                service.revalidated(session, alive);
            });
        }
    }

    @Override
    public boolean logsSessionMoves() {
        return logsMoves;
    }

    @Override
    public void renewLeases() {
        requireLeader();
        renewalsAsked++;
        if (reachesLeader) {
            atTurnEnd(service::leasesRenewed);
        }
    }

    @Override
    public void tellOtherNodes(Slice note) {
        requireLeader();
        notes.add(note);
    }

    @Override
    public void touch(long session, int timeoutMillis) {
        requireLeader();
        if (reachesLeader) {
            primary.touch(session, timeoutMillis, now);
        }
    }

    @Override
    public void sessionExpired(long session) {
        events.add(session);
    }

    @Override
    public void connectionRefused(InetSocketAddress address, Refusal why) {
        events.add(why);
    }

    @Override
    public void connectionDropped(InetSocketAddress address, Drop why) {
        events.add(why);
    }

    private void requireLeader() {
        if (!serving) {
            throw new AssertionError("the upstream was used while suspended");
        }
    }

    private static final class NoReconfig implements Reconfigurer {
        @Override
        public boolean enabled() {
            return false;
        }

        @Override
        public Verdict judge(String joining, String leaving, String newMembers, long fromVersion, long zxid) {
            return new Verdict(ErrorCode.RECONFIG_DISABLED, "");
        }
    }
}
