package io.quorate.primary;

import io.quorate.tree.DataTree;
import io.quorate.txn.Graft;
import io.quorate.txn.Lapse;
import io.quorate.txn.Txn;
import io.quorate.txn.TxnBody;
import io.quorate.txn.WriteRequest;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.MalformedException;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Turns each request into one transaction, judging it against the tree and every transaction still in flight. It is
 * made when a server starts to lead, with all history applied, and every transaction that it prepares must be proposed.
 */
public final class Primary {
    /** The owner of the requests that {@link #due} makes. */
    public static final long SERVER = -1;

    /** The answer to a write that would grow a full tree. Every client since 3.4 knows it, unlike the one for quotas. */
    public static final ErrorCode TREE_FULL = ErrorCode.SYSTEM_ERROR;

    /** The shares of the heap grow together, and this is more sessions than five nodes have connections for. */
    private static final int TREE_BYTES_PER_SESSION = 1536;

    private static final int LEAST_MAX_SESSIONS = 10_000;
    private static final byte[] NO_BODY = {};

    private final DataTree tree;
    private final PrimarySettings settings;
    private final Reconfigurer reconfigurer;
    private final Draft draft = new Draft();
    private final PendingTree pending;
    private final Sessions sessions;
    private final Sweeper sweeper;
    private final NodeWrites writes;
    private final GraftWrites grafts;
    private final SessionCloser closer;
    private final Growth growth;
    private long treeLimitBytes = Long.MAX_VALUE;
    private Runnable onRefusal = () -> {};

    public Primary(DataTree tree, PrimarySettings settings, long nowMillis, Reconfigurer reconfigurer) {
        this.tree = tree;
        this.settings = settings;
        this.reconfigurer = reconfigurer;
        this.growth = new Growth(tree);
        this.pending = new PendingTree(tree, draft, growth);
        this.sessions = new Sessions(tree, settings, nowMillis);
        this.sweeper = new Sweeper(tree, pending, settings, nowMillis);
        this.writes = new NodeWrites(tree, pending, sessions, settings, draft);
        this.grafts = new GraftWrites(tree, pending, writes, settings, draft);
        this.closer = new SessionCloser(tree, pending, sessions, settings, draft);
    }

    /** Once the tree's footprint has reached this, clients' writes that would add to it are refused. */
    public void limitTree(long limitBytes, Runnable refused) {
        treeLimitBytes = limitBytes;
        onRefusal = refused;
    }

    /** What is held to judge requests against the transactions in flight. */
    public long heldBytes() {
        return growth.heldBytes();
    }

    /** For a new leader: gives every session this much longer than its timeout. */
    public void postponeExpiries(long millis) {
        sessions.postponeAll(millis);
    }

    /**
     * Never throws on bad input, which becomes an error transaction. Session 0 is the server's own, and always valid.
     *
     * @param ownerSid the server through which the request came
     */
    public Txn prepare(WriteRequest request, long ownerSid, long zxid, long nowMillis, long wallMillis) {
        draft.begin(request, ownerSid, zxid, nowMillis, wallMillis);
        pending.begin();
        ErrorCode error;
        try {
            error = writeBody(request.opcode(), request.reader());
        } catch (MalformedException e) {
            error = ErrorCode.MARSHALLING_ERROR;
        }
        if (error == ErrorCode.OK && isTooLong()) {
            error = ErrorCode.BAD_ARGUMENTS;
        }
        if (error == ErrorCode.OK && request.opcode() != OpCode.RECONFIG && outgrowsLimit()) {
            onRefusal.run();
            error = TREE_FULL;
        }
        if (error != ErrorCode.OK) {
            pending.rollBack();
            return draft.refuse(error);
        }
        growth.finish(zxid);
        if (tree.settings().digestEnabled()) {
            draft.out().writeInt(TxnBody.DIGEST_VERSION).writeLong(pending.digest());
        }
        return draft.finish();
    }

    /** Makes the error transaction for a request that is not even looked at. */
    public Txn refuse(WriteRequest request, ErrorCode error, long zxid, long nowMillis, long wallMillis) {
        draft.begin(request, SERVER, zxid, nowMillis, wallMillis);
        return draft.refuse(error);
    }

    /** The server's own writes go on, since the operations that would cure a full tree need them. */
    private boolean outgrowsLimit() {
        return growsFullTree() && draft.session() != 0;
    }

    private boolean growsFullTree() {
        return growth.ofDraft() > 0 && growth.footprintBytes() >= treeLimitBytes;
    }

    /** The tree now holds everything up to {@code zxid}. */
    public void applied(long zxid) {
        pending.retire(zxid);
        sessions.retire(zxid);
    }

    public void touch(long session, int timeoutMillis, long nowMillis) {
        sessions.touch(session, timeoutMillis, nowMillis);
    }

    /** Renews a session and gives it to {@code ownerSid}. False if it has ended. */
    public boolean revalidate(long session, int timeoutMillis, long ownerSid, long nowMillis) {
        return sessions.revalidate(session, timeoutMillis, ownerSid, nowMillis);
    }

    /** What is known of a session whose end has just been prepared. */
    public Optional<Lapse> lapseOf(long session, long nowMillis) {
        return sessions.lapseOf(session, nowMillis);
    }

    /** The requests that end overdue sessions and znodes. Each is returned once, and is to be prepared for {@link #SERVER}. */
    public List<WriteRequest> due(long nowMillis, long wallMillis) {
        List<WriteRequest> requests = new ArrayList<>();
        for (long session : sessions.expire(nowMillis)) {
            requests.add(new WriteRequest(session, 0, OpCode.CLOSE_SESSION, NO_BODY, List.of()));
        }
        for (ZnodePath path : sweeper.sweep(nowMillis, wallMillis)) {
            WireWriter body = new WireWriter();
            path.writeTo(body);
            requests.add(new WriteRequest(0, 0, OpCode.DELETE_CONTAINER, body.toByteArray(), List.of()));
        }
        return requests;
    }

    private ErrorCode writeBody(int opcode, WireReader in) {
        return switch (opcode) {
            case OpCode.SET_DATA,
                    OpCode.DELETE,
                    OpCode.CREATE,
                    OpCode.CREATE2,
                    OpCode.CREATE_CONTAINER,
                    OpCode.CREATE_TTL -> writes.judge(RequestOp.read(opcode, in));
            case OpCode.SET_ACL -> writes.setAcl(in);
            case OpCode.MULTI -> multi(in);
            case Graft.OPCODE -> draft.session() == 0 ? graft(in) : ErrorCode.UNIMPLEMENTED;
            case OpCode.CREATE_SESSION -> createSession(in.readInt());
            case OpCode.CLOSE_SESSION -> closer.close();
            case OpCode.RECONFIG -> reconfig(in);
            case OpCode.DELETE_CONTAINER -> draft.ownerSid() == SERVER ? sweep(in) : ErrorCode.UNIMPLEMENTED;
            default -> ErrorCode.UNIMPLEMENTED;
        };
    }

    private ErrorCode graft(WireReader in) {
        draft.logAs(OpCode.MULTI);
        grafts.judge(Graft.readAll(in));
        if (growsFullTree()) {
            onRefusal.run();
            return TREE_FULL;
        }
        return ErrorCode.OK;
    }

    /** Sessions outlast their connections, so a client that abandons one after another must be stopped here. */
    private ErrorCode createSession(int timeoutMillis) {
        long maxSessions = Math.max(LEAST_MAX_SESSIONS, treeLimitBytes / TREE_BYTES_PER_SESSION);
        if (!sessions.hasRoomFor(draft.session(), maxSessions)) {
            return ErrorCode.SYSTEM_ERROR;
        }
        sessions.open(draft.session(), timeoutMillis, draft.ownerSid(), draft.nowMillis());
        draft.out().writeInt(timeoutMillis);
        return ErrorCode.OK;
    }

    private ErrorCode sweep(WireReader in) {
        ZnodePath path = RequestOp.readPath(in);
        ErrorCode error = sweeper.judge(path, draft.wallMillis());
        if (error == ErrorCode.OK) {
            pending.delete(path);
            path.writeTo(draft.out());
        }
        return error;
    }

    private ErrorCode reconfig(WireReader in) {
        String joining = in.readString();
        String leaving = in.readString();
        String newMembers = in.readString();
        long fromVersion = in.readLong();
        ErrorCode error = reconfigurer.enabled() ? sessions.check(draft) : ErrorCode.RECONFIG_DISABLED;
        if (error != ErrorCode.OK) {
            return error;
        }
        Reconfigurer.Verdict verdict = reconfigurer.judge(joining, leaving, newMembers, fromVersion, draft.zxid());
        return verdict.error() == ErrorCode.OK ? writes.setConfig(verdict.configText()) : verdict.error();
    }

    /** A step that fails does not make an error transaction, but a multi that holds the error and so does nothing. */
    private ErrorCode multi(WireReader in) {
        List<RequestOp> steps = RequestOp.readMulti(in);
        WireWriter out = draft.out().writeInt(steps.size());
        // A multi is judged by its net growth, and the step from which that stays positive takes the blame.
        int growingStep = 0;
        int growingOffset = out.size();
        for (int step = 0; step < steps.size(); step++) {
            int start = out.size();
            int frame = out.writeInt(steps.get(step).type()).beginFrame();
            ErrorCode error = writes.judge(steps.get(step));
            if (error != ErrorCode.OK) {
                return failSteps(start, error, steps.size() - step);
            }
            out.endFrame(frame);
            if (isTooLong()) {
                return ErrorCode.BAD_ARGUMENTS;
            }
            if (growth.ofDraft() <= 0) {
                growingStep = step + 1;
                growingOffset = out.size();
            }
        }
        if (outgrowsLimit()) {
            onRefusal.run();
            return failSteps(growingOffset, TREE_FULL, steps.size() - growingStep);
        }
        return ErrorCode.OK;
    }

    /** Replaces the last steps of a multi, of which the first begins at that offset and has the error. */
    private ErrorCode failSteps(int offset, ErrorCode error, int count) {
        pending.rollBack();
        WireWriter out = draft.out();
        out.truncate(offset);
        for (int step = 0; step < count; step++) {
            out.writeInt(OpCode.ERROR)
                    .writeInt(Integer.BYTES)
                    .writeInt((step == 0 ? error : ErrorCode.RUNTIME_INCONSISTENCY).code());
        }
        return ErrorCode.OK;
    }

    /** One transaction that a peer cannot read would keep that peer out of the ensemble for good. */
    private boolean isTooLong() {
        return draft.out().size() > settings.maxTxnBytes() - TxnBody.DIGEST_BYTES;
    }
}
