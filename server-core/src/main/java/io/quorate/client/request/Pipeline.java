package io.quorate.client.request;

import io.quorate.client.connection.ClientListener.Drop;
import io.quorate.client.connection.Connection;
import io.quorate.client.connection.Connection.Wait;
import io.quorate.client.limit.BufferBudget;
import io.quorate.client.limit.Shares;
import io.quorate.client.limit.Work;
import io.quorate.client.request.Request.Kind;
import io.quorate.client.session.Session;
import io.quorate.invariant.Invariant;
import io.quorate.txn.Txn;
import io.quorate.txn.WriteRequest;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireReader;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * One connection's unanswered requests, in order. Writes go to the leader at once, so that many are in flight. A read
 * runs when all before it are answered, and at the latest just before the next write is applied.
 */
public final class Pipeline {
    private static final int MAX_REQUESTS = 1024;
    private static final int MAX_WEIGHT_BYTES = 4 << 20;
    private static final int REQUEST_OVERHEAD_BYTES = 96;

    private final Outbox outbox;
    private final Connection connection;
    private final BufferBudget.Account memory;
    private final Shares.Share share;
    private final Session session;
    private final Replies replies;
    private final Reads reads;
    private final Runnable advance = this::advance;
    private final ArrayDeque<Request> queue = new ArrayDeque<>(4);
    private long weightBytes;
    private int work;
    private int workSinceWrite;
    private boolean closeWhenEmpty;

    public Pipeline(
            Outbox outbox,
            Connection connection,
            BufferBudget.Account memory,
            Shares.Share share,
            Session session,
            Replies replies,
            Reads reads) {
        this.outbox = outbox;
        this.connection = connection;
        this.memory = memory;
        this.share = share;
        this.session = session;
        this.replies = replies;
        this.reads = reads;
    }

    public boolean isEmpty() {
        return queue.isEmpty();
    }

    public boolean isFull() {
        return queue.size() >= MAX_REQUESTS || weightBytes >= MAX_WEIGHT_BYTES || work >= Work.TURN;
    }

    public int size() {
        return queue.size();
    }

    /** Whether a request of this cost may be taken now. If not, the connection waits for its share. */
    boolean admits(long expectedWork) {
        if (share.allows(expectedWork, this::carryOn)) {
            return true;
        }
        connection.await(Wait.SHARE);
        return false;
    }

    private void carryOn() {
        if (!connection.isClosed()) {
            advance();
            connection.wake(Wait.SHARE);
        }
    }

    void add(Request request) {
        Invariant.check(!connection.isClosed(), "a closed connection makes no request");
        queue.add(request);
        weightBytes += request.weightBytes;
        outbox.count(1);
        if (request.kind == Kind.WRITE) {
            request.workAhead = Math.min(workSinceWrite, work);
            workSinceWrite = 0;
        } else {
            workSinceWrite = Math.min(workSinceWrite, work) + request.work;
        }
        work += request.work;
        if (request.needsLeader()) {
            outbox.charge(request);
            outbox.send(session.id(), request, advance);
        } else {
            memory.queued(REQUEST_OVERHEAD_BYTES + request.weightBytes);
        }
    }

    /** Queues the write that makes the connection's session a global one. */
    public void createSession() {
        WriteRequest write = session.creation();
        add(new Request(
                Kind.WRITE, Request.NO_TURN, write.cxid(), write.opcode(), write.body(), write.identities(), 0));
    }

    /** Answers what is ready at the front, while the client keeps up. */
    public void advance() {
        Request head;
        while ((head = queue.peek()) != null && isReady(head) && session.mayBeAnswered() && !memory.isBacklogged()) {
            if (head.kind == Kind.READ && !share.isOpen() && !share.allows(head.work, this::carryOn)) {
                break;
            }
            answer(remove());
        }
        if (queue.size() <= MAX_REQUESTS / 2 && weightBytes <= MAX_WEIGHT_BYTES / 2 && work <= Work.TURN / 2) {
            connection.wake(Wait.PIPELINE);
        }
        if (closeWhenEmpty && queue.isEmpty()) {
            connection.close();
        }
    }

    /** Takes no more requests, and closes the connection once those already taken are answered. */
    public void finish() {
        connection.ignoreInput();
        closeWhenEmpty = true;
        advance();
    }

    public boolean isFinishing() {
        return closeWhenEmpty;
    }

    /**
     * Says whether a transaction that is about to be applied is this connection's next write. If so, all that precedes the
     * write is answered now, from the tree as it was before. That includes syncs, since the write was ordered after
     * everything that they wait for. The caller applies the transaction, and then calls {@link #settle}.
     */
    public boolean claim(Txn txn) {
        Request write = oldestWrite();
        if (write == null || !isOutcome(txn, write)) {
            return false;
        }
        while (queue.element() != write) {
            if (share.isFarExceeded()) {
                connection.drop(Drop.TOO_MUCH_WORK);
            }
            answer(remove());
        }
        return true;
    }

    /** Answers the write that was claimed, and returns whether it has created the session. */
    public boolean settle(Outcome outcome) {
        Request write = remove();
        Invariant.check(write.sent && write.xid == outcome.cxid(), "a transaction answers only its own write");
        if (connection.isClosed()) {
            replies.unanswered(write, outcome);
            return false;
        }
        if (outcome.errorCode() == ErrorCode.SESSION_MOVED.code()) {
            replies.unanswered(write, outcome);
            connection.drop(Drop.SESSION_MOVED);
        } else if (write.opcode != OpCode.CREATE_SESSION) {
            outcome.writeReplyBody(replies.begin(write.xid, outcome.zxid(), outcome.replyErrorCode()));
            endReply(write, outcome);
        } else if (outcome.errorCode() == ErrorCode.OK.code()) {
            return true;
        } else {
            connection.close();
        }
        return false;
    }

    /** Whether some write has gone to a leader and is not answered. */
    public boolean hasWritesInFlight() {
        Request write = oldestWrite();
        return write != null && write.sent;
    }

    /** Sends a new leader whatever is unanswered. The caller knows that no earlier attempt can still commit. */
    public void resend() {
        Invariant.check(!connection.isClosed(), "the writes of a client that has gone are not sent again");
        for (Request request : queue) {
            if (request.needsLeader() && !request.caughtUp) {
                outbox.send(session.id(), request, advance);
            }
        }
    }

    /** The client has gone, so only the writes that may yet commit stay. */
    public void keepWritesInFlight() {
        for (int left = queue.size(); left > 0; left--) {
            if (queue.element().sent) {
                queue.add(queue.remove());
            } else {
                remove();
            }
        }
    }

    /** Stops waiting for the writes of a closed connection. */
    public void abandon() {
        Invariant.check(connection.isClosed(), "every request of an open connection is answered");
        while (!queue.isEmpty()) {
            Request request = remove();
            if (request.sent) {
                replies.abandoned(request);
            }
        }
    }

    private @Nullable Request oldestWrite() {
        Request head = queue.peek();
        if (head == null || head.kind == Kind.WRITE) {
            return head;
        }
        for (Request request : queue) {
            if (request.kind == Kind.WRITE) {
                return request;
            }
        }
        return null;
    }

    private static boolean isOutcome(Txn txn, Request write) {
        return write.sent
                && txn.cxid() == write.xid
                && txn.zxid() > write.sentAfterZxid
                && (txn.type() == write.opcode || txn.type() == OpCode.ERROR);
    }

    private static boolean isReady(Request request) {
        return !request.needsLeader() || request.caughtUp;
    }

    private Request remove() {
        Request request = queue.remove();
        weightBytes -= request.weightBytes;
        work -= request.work;
        outbox.count(-1);
        Invariant.check(weightBytes == 0 || !queue.isEmpty(), "an empty pipeline weighs nothing", weightBytes);
        if (request.needsLeader()) {
            outbox.refund(request);
        } else {
            memory.dequeued(REQUEST_OVERHEAD_BYTES + request.weightBytes);
        }
        return request;
    }

    private void answer(Request request) {
        Invariant.check(request.kind != Kind.WRITE, "only its transaction answers a write");
        if (connection.isClosed()) {
            return;
        }
        if (request.kind == Kind.READ) {
            share.exceeded(reads.answer(request) - request.work);
        } else if (request.kind == Kind.SYNC) {
            replies.begin(request.xid, ErrorCode.OK).writeString(new WireReader(request.body).readString());
            endReply(request, null);
        } else if (request.error == ErrorCode.UNIMPLEMENTED) {
            replies.begin(request.xid, Replies.NO_ZXID, request.error.code());
            endReply(request, null);
            connection.drop(Drop.BAD_REQUEST);
        } else {
            replies.begin(request.xid, request.error);
            endReply(request, null);
        }
    }

    private void endReply(Request request, @Nullable Outcome outcome) {
        replies.end(request, outcome);
        if (request.opcode == OpCode.CLOSE_SESSION) {
            connection.close();
        }
    }
}
