package io.quorate.agent.recorder;

import io.quorate.agent.api.ApiJson;
import io.quorate.agent.api.Deadline;
import io.quorate.agent.api.NodeView;
import io.quorate.agent.api.recording.Event;
import io.quorate.agent.api.recording.EventCause;
import io.quorate.agent.api.recording.EventKind;
import io.quorate.agent.http.HttpFailure;
import io.quorate.agent.http.HttpServer;
import io.quorate.agent.http.PeerClient;
import io.quorate.agent.http.Reply;
import io.quorate.agent.http.Routes;
import io.quorate.agent.http.Tokens;
import io.quorate.agent.monitor.Monitor;
import io.quorate.config.NodeConfig;
import io.quorate.membership.Endpoint;
import io.quorate.replica.ReplicaEvent;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A node that fails takes its agent with it, and a full disk may keep it from saving why. So it stays for a moment,
 * and the peers whose links it closed ask it and keep the answer.
 */
public final class LastWords {
    private static final String PATH = "/v1/recorder/last-words";
    private static final int LINGER_MILLIS = 5000;
    /** For the reply to leave, and for the other peers to ask. */
    private static final int AFTER_ASKED_MILLIS = 1000;

    private static final int ENDING_MILLIS = 200;

    private static final Duration ASK_AGAIN = Duration.ofMillis(700);

    /** A JVM may collect for this long before it gives up, and its {@link Obituary} needs a moment to start. */
    private static final Duration DYING = Duration.ofMinutes(1);

    private static final Set<EventKind> FAILURES =
            EnumSet.of(EventKind.DISK_FULL, EventKind.OUT_OF_MEMORY, EventKind.FATAL);

    private final Recorder recorder;
    private final Monitor monitor;
    private final PeerClient peers;
    private final CountDownLatch asked = new CountDownLatch(1);
    private final Map<Long, Inquiry> asking = new ConcurrentHashMap<>();

    /** @param lostMillis null once the peer has begun to synchronise again, which shows that it did not die then */
    private record Inquiry(Deadline until, @Nullable Long lostMillis) {
        Inquiry prolonged(Inquiry later) {
            return lostMillis == null ? later : new Inquiry(later.until, lostMillis);
        }
    }

    public LastWords(Recorder recorder, Monitor monitor, PeerClient peers) {
        this.peers = peers;
        this.recorder = recorder;
        this.monitor = monitor;
    }

    /** The message of a broken invariant may name a znode, so only its type is told. */
    static Event of(Throwable failure) {
        String text = failure instanceof IOException
                ? String.valueOf(failure.getMessage())
                : failure.getClass().getSimpleName();
        EventKind kind = text.contains("No space left") || text.contains("quota exceeded")
                ? EventKind.DISK_FULL
                : failure instanceof OutOfMemoryError ? EventKind.OUT_OF_MEMORY : EventKind.FATAL;
        boolean volumeFails = text.contains("Input/output error") || text.contains("Read-only file system");
        return Event.of(System.currentTimeMillis(), kind, text)
                .because(volumeFails ? EventCause.DISK_ERROR : EventCause.NONE);
    }

    public void addTo(Routes routes) {
        routes.get(PATH, Routes.Access.OPEN, request -> {
            // The links close just before the server is known to have ended.
            monitor.server()
                    .ended()
                    .handle((done, failure) -> true)
                    .completeOnTimeout(false, ENDING_MILLIS, TimeUnit.MILLISECONDS)
                    .join();
            Event words = recorder.lastWords();
            if (words == null) {
                throw new HttpFailure(HttpURLConnection.HTTP_NOT_FOUND, "this node has not failed");
            }
            Reply reply = Reply.json(words);
            asked.countDown();
            return reply;
        });
    }

    /** On the replica thread. */
    public void heard(ReplicaEvent event) {
        Long peer = event.peer();
        Duration patience = switch (event.kind()) {
            case LINK_LOST -> Duration.ofMillis(LINGER_MILLIS);
            case LINK_SILENT, ACKS_LATE, TAKE_OVER -> DYING;
            default -> null;
        };
        if (peer != null && event.kind() == ReplicaEvent.Kind.SYNC_STARTED) {
            asking.computeIfPresent(peer, (id, inquiry) -> new Inquiry(inquiry.until(), null));
        }
        if (peer == null || patience == null) {
            return;
        }
        Inquiry fresh = new Inquiry(Deadline.after(patience), System.currentTimeMillis());
        if (asking.computeIfPresent(peer, (id, earlier) -> earlier.prolonged(fresh)) == null) {
            asking.put(peer, fresh);
            Thread thread = new Thread(() -> keepAsking(peer), "last-words");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private void keepAsking(long id) {
        try {
            while (asking.computeIfPresent(
                            id, (peer, inquiry) -> inquiry.until().passed() ? null : inquiry)
                    != null) {
                Event words = monitor.server().ended().isDone() ? null : ask(id);
                if (words != null && FAILURES.contains(words.kind())) {
                    long now = System.currentTimeMillis();
                    long lostMillis = Optional.ofNullable(asking.remove(id))
                            .map(Inquiry::lostMillis)
                            .orElse(now);
                    boolean lostToIt = now - lostMillis <= LINGER_MILLIS || words.kind() == EventKind.OUT_OF_MEMORY;
                    recorder.add(Event.of(lostToIt ? lostMillis : now, words.kind(), String.valueOf(words.detail()))
                            .because(words.cause())
                            .withPeer(id));
                    return;
                }
                Deadline.after(ASK_AGAIN).await();
            }
        } catch (InterruptedException e) {
            asking.remove(id);
            Thread.currentThread().interrupt();
        }
    }

    private @Nullable Event ask(long id) throws InterruptedException {
        try {
            for (NodeView.Peer peer : monitor.view().members()) {
                if (peer.id() == id && peer.agent() != null) {
                    return ApiJson.read(peers.get(peer, PATH, Duration.ofMillis(LINGER_MILLIS)), Event.class);
                }
            }
        } catch (IOException | TimeoutException | RuntimeException e) {
            // Most links are lost to a node that is well, or that is gone without a word.
        }
        return null;
    }

    /** Answers in place of a node whose JVM has ended. It loads no keys, so it keeps silent where only TLS is allowed. */
    static void tell(NodeConfig config, Event words) throws IOException, InterruptedException {
        Endpoint address = config.agent().listen();
        if (address == null || config.standalone() || config.agent().tlsOnly()) {
            return;
        }
        CountDownLatch asked = new CountDownLatch(1);
        Routes routes = new Routes();
        routes.get(PATH, Routes.Access.OPEN, request -> {
            asked.countDown();
            return Reply.json(words);
        });
        try (HttpServer http = new HttpServer(new Tokens(null))) {
            http.listen(address, null, routes);
            awaitAskers(asked);
        }
    }

    private static void awaitAskers(CountDownLatch asked) throws InterruptedException {
        if (asked.await(LINGER_MILLIS, TimeUnit.MILLISECONDS)) {
            Deadline.after(Duration.ofMillis(AFTER_ASKED_MILLIS)).await();
        }
    }

    /** Returns at once unless this node has failed and has peers. */
    public void linger() {
        try {
            if (recorder.lastWords() != null && !monitor.server().config().standalone()) {
                awaitAskers(asked);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
