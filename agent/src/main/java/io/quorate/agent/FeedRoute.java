package io.quorate.agent;

import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import io.quorate.agent.api.Deadline;
import io.quorate.agent.api.FeedApi;
import io.quorate.agent.http.HttpFailure;
import io.quorate.agent.http.Reply;
import io.quorate.agent.http.Request;
import io.quorate.replica.ReplicaControl;
import io.quorate.replica.ReplicaStatus;
import io.quorate.server.Server;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.disk.LocalDisk;
import io.quorate.storage.history.BreakException;
import io.quorate.storage.history.CommittedLog;
import io.quorate.storage.history.Cursor;
import io.quorate.txn.Txn;
import io.quorate.wire.WireWriter;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Serves {@link FeedApi} from the log's files, on the route's own thread. The write path knows nothing of it, so a caller that
 * stalls holds one socket and its buffers, and no transaction.
 */
final class FeedRoute {
    private static final Duration POLL = Duration.ofMillis(50);
    private static final int CHUNK_BYTES = 64 << 10;
    private static final int REPLICA_PATIENCE_SECONDS = 2;

    /** Each takes one of the agent's threads, and orders must still find some. */
    private static final int MAX_FEEDS = 4;

    private final Server server;
    private final Layout layout;
    private final Semaphore feeds = new Semaphore(MAX_FEEDS);

    FeedRoute(Server server, Layout layout) {
        this.server = server;
        this.layout = layout;
    }

    Reply open(Request request) throws IOException, InterruptedException {
        Cursor cursor = new Cursor(
                request.number("after", 0),
                (int) request.number("fingerprint", Cursor.UNKNOWN),
                Boolean.parseBoolean(request.query("mustMatch")));
        ReplicaStatus first = status();
        if (!first.serving()) {
            throw new HttpFailure(HTTP_UNAVAILABLE, "the node is not serving, so it cannot tell what is committed");
        }
        if (!Objects.equals(request.query("cluster"), Objects.toString(first.cluster(), null))) {
            throw new HttpFailure(HTTP_UNAVAILABLE, "the node is of another cluster than the caller expects");
        }
        if (!feeds.tryAcquire()) {
            throw new HttpFailure(HTTP_UNAVAILABLE, "the node already feeds " + MAX_FEEDS + " backups");
        }
        return Reply.stream("application/octet-stream", out -> {
            try (CommittedLog log = new CommittedLog(new LocalDisk(), layout, cursor)) {
                send(log, first, out);
            } catch (InterruptedException e) {
                throw new InterruptedIOException("the node is stopping");
            } finally {
                feeds.release();
            }
        });
    }

    private void send(CommittedLog log, ReplicaStatus first, OutputStream out)
            throws IOException, InterruptedException {
        WireWriter frames = new WireWriter();
        long began = System.nanoTime();
        try {
            while (true) {
                long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
                ReplicaStatus now = status();
                if (!now.serving()
                        || now.currentEpoch() != first.currentEpoch()
                        || now.sinceMillis() != first.sinceMillis()
                        || !Objects.equals(now.cluster(), first.cluster())
                        || !sendUpTo(now.appliedZxid(), log, frames, out)) {
                    break;
                }
                drain(frames.writeInt(FeedApi.CAUGHT_UP).writeLong(millis), out);
                Thread.sleep(POLL.toMillis());
            }
        } catch (BreakException e) {
            frames.writeInt(e.kind() == BreakException.Kind.GAP ? FeedApi.GAP : FeedApi.DIVERGED)
                    .writeString(e.getMessage());
        }
        drain(frames, out);
    }

    /** A node may apply what others have on disk before it has that itself. False if its log does not get there. */
    private static boolean sendUpTo(long committed, CommittedLog log, WireWriter frames, OutputStream out)
            throws IOException, InterruptedException {
        Deadline patience = null;
        while (true) {
            for (Txn txn; (txn = log.next(committed)) != null; ) {
                patience = null;
                if (frames.writeBuffer(txn.bytes()).size() >= CHUNK_BYTES) {
                    drain(frames, out);
                }
            }
            patience = patience == null ? Deadline.after(FeedApi.LOG_PATIENCE) : patience;
            boolean overdue = patience.passed();
            if (log.reached(committed, overdue)) {
                return true;
            }
            if (overdue) {
                return false;
            }
            drain(frames.writeInt(FeedApi.WAITING), out);
            Thread.sleep(POLL.toMillis());
        }
    }

    private static void drain(WireWriter frames, OutputStream out) throws IOException {
        out.write(frames.array(), 0, frames.size());
        out.flush();
        frames.truncate(0);
    }

    private ReplicaStatus status() throws IOException, InterruptedException {
        try {
            return server.ask(ReplicaControl::status).get(REPLICA_PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw new IOException("the node's replica thread does not answer", e);
        }
    }
}
