package io.quorate.cli.bench;

import io.quorate.cli.output.CliException;
import io.quorate.wire.WireReader;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A fixed number of requests, dealt out to sessions in turn and sent as fast as they are answered. */
final class Burst {
    /** Looks at a reply, on the loop. */
    interface Judge {
        /** False fails the burst. */
        boolean accepts(long n, int error, WireReader body);
    }

    private static final String DROPPED =
            "A server drops a connection when it loses its leader, or when a request exceeds its jute.maxbuffer.";

    private final Fleet fleet;
    private final List<Session> sessions;
    private final long count;
    private final Operation operation;
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();
    private final Tally tally = new Tally();
    private Judge judge = (n, error, body) -> error == 0;
    private String purpose = "a request";
    private int window = 64;
    private long answered;

    Burst(Fleet fleet, List<Session> sessions, long count, Operation operation) {
        this.fleet = fleet;
        this.sessions = sessions;
        this.count = count;
        this.operation = operation;
    }

    Burst onReply(Judge replies) {
        judge = replies;
        return this;
    }

    /** The most requests in flight on each session. */
    Burst window(int requests) {
        window = requests;
        return this;
    }

    /** Waits for all replies. {@code what} begins the message if one is refused. */
    Tally run(String what) throws InterruptedException {
        purpose = what;
        fleet.await(start());
        return tally;
    }

    CompletableFuture<Boolean> start() {
        fleet.execute(() -> {
            for (int i = 0; i < Math.min(count, sessions.size()); i++) {
                sessions.get(i).listen(new Share(i));
            }
            if (count == 0) {
                done.complete(true);
            }
        });
        return done;
    }

    private final class Share implements Session.Listener {
        private long nextToSend;
        private long nextToAnswer;

        Share(long first) {
            nextToSend = first;
            nextToAnswer = first;
        }

        @Override
        public void ready(Session session) {
            for (; nextToSend < count && session.inFlight() < window && !done.isDone(); nextToSend += sessions.size()) {
                session.send(operation, nextToSend, fleet.now());
            }
        }

        @Override
        public void replied(Session session, int error, long startNanos, WireReader body) {
            tally.succeeded(1, fleet.now() - startNanos);
            if (!judge.accepts(nextToAnswer, error, body)) {
                CliException failure =
                        CliException.failed(purpose + " failed at " + session.server() + ": " + Tally.errorName(error));
                done.completeExceptionally(error == Session.CONNECTION_LOSS ? failure.advise(DROPPED) : failure);
            } else if (++answered == count) {
                done.complete(true);
            }
            nextToAnswer += sessions.size();
        }
    }
}
