package io.quorate.client;

import io.quorate.client.Connection.Wait;
import io.quorate.client.Request.Kind;
import io.quorate.txn.Txn;
import io.quorate.wire.ErrorCode;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireReader;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * One connection's unanswered requests, in order. Writes go to the leader at once, so that many are in flight. A read
 * runs when all before it are answered, and at the latest just before the next write is applied.
 */
final class Pipeline {
    private static final int MAX_REQUESTS = 1024;
    private static final int MAX_WEIGHT_BYTES = 4 << 20;
    private static final int REQUEST_OVERHEAD_BYTES = 96;

    private final Context context;
    private final Connection connection;
    private final ArrayDeque<Request> queue = new ArrayDeque<>(4);
    private long weightBytes;
    private long heldBytes;

    Pipeline(Context context, Connection connection) {
        this.context = context;
        this.connection = connection;
    }

    boolean isEmpty() {
        return queue.isEmpty();
    }

    boolean isFull() {
        return queue.size() >= MAX_REQUESTS || weightBytes >= MAX_WEIGHT_BYTES;
    }

    int size() {
        return queue.size();
    }

    /** The queued reads and their replies, which a write can force out at any time. Writes have their own budget. */
    long heldBytes() {
        return heldBytes;
    }

    void add(Request request) {
        queue.add(request);
        weightBytes += request.weightBytes;
        if (request.needsLeader()) {
            context.writeBudget.take(WriteBudget.cost(request.body.length));
            if (context.availability.serving()) {
                send(request);
            }
        } else {
            heldBytes += REQUEST_OVERHEAD_BYTES + request.weightBytes;
            context.bufferBudget.grew(REQUEST_OVERHEAD_BYTES + request.weightBytes);
        }
    }

    /** Answers what is ready at the front, while the client keeps up. */
    void advance() {
        Request head;
        while ((head = queue.peek()) != null && isReady(head) && connection.mayAnswer() && !connection.isBacklogged()) {
            answer(remove());
        }
        if (queue.size() <= MAX_REQUESTS / 2 && weightBytes <= MAX_WEIGHT_BYTES / 2) {
            connection.wake(Wait.PIPELINE);
        }
        if (queue.isEmpty()) {
            connection.idle();
        }
    }

    /**
     * If the transaction is this connection's next write, answers all that precedes it and takes it out. That includes
     * syncs, since the write was ordered after everything that they wait for.
     */
    @Nullable
    Request claim(Txn txn) {
        Request write = oldestWrite();
        if (write == null || !isOutcome(txn, write)) {
            return null;
        }
        // Answering can drop a slow client, which empties the queue of all but writes.
        for (Request head = remove(); head != write; head = remove()) {
            answer(head);
        }
        return write;
    }

    boolean hasWritesInFlight() {
        Request write = oldestWrite();
        return write != null && write.sent;
    }

    /** Sends a new leader whatever is unanswered. The caller knows that no earlier attempt can still commit. */
    void resend() {
        for (Request request : queue) {
            if (request.needsLeader() && !request.synced) {
                send(request);
            }
        }
    }

    /** The client has gone: only writes that may yet commit stay. */
    void keepWritesInFlight() {
        for (int left = queue.size(); left > 0; left--) {
            Request request = queue.remove();
            if (request.kind == Kind.WRITE && request.sent) {
                queue.add(request);
            } else {
                release(request);
            }
        }
    }

    /** Stops waiting for the writes of a closed connection. */
    void abandon() {
        while (!queue.isEmpty()) {
            remove();
        }
        connection.idle();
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
                && txn.zxid() > write.floorZxid
                && (txn.type() == write.opcode || txn.type() == OpCode.ERROR);
    }

    private static boolean isReady(Request request) {
        return !request.needsLeader() || request.synced;
    }

    private void send(Request request) {
        request.sent = true;
        if (request.kind == Kind.SYNC) {
            context.syncs.sent(this, request);
            context.upstream.sync(connection.session, request.xid, new WireReader(request.body).readStringOrEmpty());
        } else {
            request.floorZxid = context.upstream.lastLoggedZxid();
            context.upstream.submit(request.toWrite(connection.session));
        }
    }

    private Request remove() {
        Request request = queue.remove();
        release(request);
        return request;
    }

    private void release(Request request) {
        weightBytes -= request.weightBytes;
        if (request.needsLeader()) {
            context.writeBudget.give(WriteBudget.cost(request.body.length));
        } else {
            heldBytes -= REQUEST_OVERHEAD_BYTES + request.weightBytes;
        }
    }

    private void answer(Request request) {
        Replies replies = connection.replies;
        switch (request.kind) {
            case READ -> connection.reads.answer(request);
            case SYNC -> {
                replies.begin(request.xid, ErrorCode.OK).writeString(new WireReader(request.body).readString());
                replies.end(request);
            }
            case REJECTED -> replies.reject(request);
            case WRITE -> throw new IllegalStateException("only its transaction answers a write");
        }
    }
}
