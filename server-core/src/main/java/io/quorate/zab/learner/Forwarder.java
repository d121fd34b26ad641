package io.quorate.zab.learner;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.cursors.LongIntCursor;
import io.quorate.host.Link;
import io.quorate.replica.ReplicaSettings;
import io.quorate.replica.Upstream;
import io.quorate.txn.Slice;
import io.quorate.txn.Txn;
import io.quorate.txn.WriteRequest;
import io.quorate.wire.MalformedException;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;
import io.quorate.zab.message.LeaderMessage.LeaderInfo;
import io.quorate.zab.message.LearnerMessage;
import io.quorate.zab.message.LearnerMessage.PingReply;
import io.quorate.zab.message.LearnerMessage.Request;
import io.quorate.zab.message.LearnerMessage.Revalidate;
import io.quorate.zab.message.LearnerMessage.SyncRequest;
import io.quorate.zab.message.LearnerMessage.Touch;
import io.quorate.zab.message.PacketWriter;
import io.quorate.zab.role.Requester;
import io.quorate.zab.state.History;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries requests from a learner to its leader, and the leader's answers back to whoever asked. */
final class Forwarder implements Upstream {
    private final int maxTouches;
    private final PacketWriter writer;
    private final LeaderInfo leader;
    private final History history;
    private final Requester ownClients;
    private final boolean feedsObservers;
    private final SessionRoutes routes = new SessionRoutes();

    // The leader answers each kind of question in the order in which it was asked.
    private final ArrayDeque<Runnable> syncRequests = new ArrayDeque<>();
    private final ArrayDeque<Runnable> renewals = new ArrayDeque<>();
    private final ArrayDeque<Requester> revalidations = new ArrayDeque<>();

    /** The timeouts of the sessions that were active since the last ping. */
    private final LongIntHashMap touched = new LongIntHashMap();

    private Runnable onRequest = () -> {};
    private @Nullable WriteRequest unproposed;
    private long lastPing;
    private LearnerMessage.Observers reportedObservers = LearnerMessage.Observers.NONE;

    Forwarder(ReplicaSettings settings, Link link, LeaderInfo leader, History history, Requester ownClients) {
        this.leader = leader;
        this.history = history;
        this.ownClients = ownClients;
        maxTouches = PingReply.maxTouches(settings.maxPacketBytes());
        feedsObservers = settings.observerMasterPort() != 0;
        writer = new PacketWriter(link);
    }

    @Override
    public void submit(WriteRequest request) {
        // If the session has left, nobody waits for an answer: its old connection closes or falls silent.
        forward(request, ownClients);
    }

    /** Sends a write on, unless its session has since been resumed on this node or another of its observers. */
    boolean forward(WriteRequest request, Requester from) {
        // An operator may expire a session through any node.
        boolean expiry = request.opcode() == OpCode.CLOSE_SESSION && request.cxid() == 0;
        boolean current = expiry || !routes.hasLeft(request.session(), from.id());
        if (current) {
            writer.toLeader(new Request(request));
            unproposed = request;
            onRequest.run();
        }
        return current;
    }

    void sessionEnded(long session) {
        routes.ended(session);
    }

    /** Sets what is to run for each write or sync request that goes to the leader. */
    void onRequest(Runnable task) {
        onRequest = task;
    }

    /** The leader handles requests in order, so the last one stands for all. */
    void proposed(Txn txn) {
        WriteRequest last = unproposed;
        if (last != null && txn.cxid() == last.cxid() && txn.session() == last.session()) {
            unproposed = null;
        }
    }

    boolean awaitsAnswer() {
        return unproposed != null || !syncRequests.isEmpty() || !renewals.isEmpty() || !revalidations.isEmpty();
    }

    /** A sync request of this node's own. Its answer shows that the leader has dealt with everything before it. */
    void probe(Runnable answered) {
        WriteRequest last = unproposed;
        ask(syncOf(0, 0, "/"), () -> {
            unproposed = last == null || !last.equals(unproposed) ? unproposed : null;
            answered.run();
        });
    }

    @Override
    public void sync(long session, int cxid, String path) {
        syncRequest(syncOf(session, cxid, path), ownClients);
    }

    private static WriteRequest syncOf(long session, int cxid, String path) {
        byte[] body = new WireWriter().writeString(path).toByteArray();
        return new WriteRequest(session, cxid, OpCode.SYNC, body, List.of());
    }

    void syncRequest(WriteRequest request, Requester from) {
        ask(request, from::syncAnswered);
        onRequest.run();
    }

    private void ask(WriteRequest syncRequest, Runnable answered) {
        syncRequests.add(answered);
        writer.toLeader(new SyncRequest(syncRequest));
    }

    @Override
    public void renewLeases() {
        renewLeases(ownClients);
    }

    void renewLeases(Requester from) {
        reportTouches();
        if (leader.renewsLeases()) {
            renewals.add(from::leasesRenewed);
            writer.toLeader(new LearnerMessage.RenewLeases());
        } else {
            probe(from::leasesRenewed);
        }
    }

    /** Sends the signs of life without waiting for a ping. The reply repeats the last echo, so it confirms nothing new. */
    void reportTouches() {
        if (!touched.isEmpty()) {
            answerPing(lastPing);
        }
    }

    @Override
    public void revalidate(long session, int timeoutMillis) {
        revalidate(session, timeoutMillis, ownClients);
    }

    void revalidate(long session, int timeoutMillis, Requester from) {
        if (feedsObservers) {
            routes.resumed(session, from.id());
        }
        revalidations.add(from);
        writer.toLeader(new Revalidate(session, timeoutMillis));
    }

    @Override
    public void tellOtherNodes(Slice note) {
        if (leader.dialect().takesNotes()) {
            writer.toLeader(new LearnerMessage.Note(note));
        }
    }

    /** Tells the leader of this node's observers, if they are not what it was told last. */
    void report(LearnerMessage.Observers observers) {
        if (leader.dialect().takesNotes() && !observers.equals(reportedObservers)) {
            reportedObservers = observers;
            writer.toLeader(observers);
        }
    }

    void heard(Slice note) {
        ownClients.hear(note);
    }

    boolean leaderComparesTrees() {
        return leader.unconfirmedUpTo() != null;
    }

    void syncAnswered() {
        next(syncRequests).run();
    }

    void leasesRenewed() {
        next(renewals).run();
    }

    void revalidated(long session, boolean alive) {
        if (!alive) {
            routes.ended(session);
        }
        next(revalidations).revalidated(session, alive);
    }

    private static <T> T next(ArrayDeque<T> waiting) {
        if (waiting.isEmpty()) {
            throw new MalformedException("the leader answered a question that was not asked");
        }
        return waiting.remove();
    }

    @Override
    public boolean logsSessionMoves() {
        return leader.logsSessionMoves();
    }

    @Override
    public void touch(long session, int timeoutMillis) {
        touched.put(session, timeoutMillis);
    }

    /** Echoes a ping, with the sessions that were active since the last one, in as many packets as they need. */
    void answerPing(long sequence) {
        lastPing = sequence;
        List<Touch> touches = new ArrayList<>();
        if (!touched.isEmpty()) {
            for (LongIntCursor touch : touched) {
                if (touches.size() == maxTouches) {
                    writer.toLeader(new PingReply(sequence, touches));
                    touches = new ArrayList<>();
                }
                touches.add(new Touch(touch.key, touch.value));
            }
            touched.clear();
        }
        writer.toLeader(new PingReply(sequence, touches));
    }

    @Override
    public long lastLoggedZxid() {
        return history.lastLogged();
    }

    @Override
    public long epoch() {
        return leader.epoch();
    }
}
