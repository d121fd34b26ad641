package io.quorate.agent.monitor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.quorate.agent.api.NodeView;
import io.quorate.client.ClientService;
import io.quorate.client.limit.Slices;
import io.quorate.config.NodeConfig;
import io.quorate.membership.Endpoint;
import io.quorate.replica.ReplicaControl;
import io.quorate.server.NodeState;
import io.quorate.server.Server;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The agent's window on its server, which stays open while the replica thread is stuck. For any other thread. */
public final class Monitor {
    private static final long PATIENCE_MILLIS = 1000;
    static final long QUESTION_SECONDS = 5;

    /** A state, which is {@code stalledMillis} old or more if that is not 0. */
    record Reading(NodeState state, long stalledMillis) {}

    private record Question(CompletableFuture<NodeState> answer, long askedNanos) {}

    private final Server server;
    private final NodeView.Jvm jvm;
    private final CountDownLatch agentTried = new CountDownLatch(1);
    private @Nullable Question question;
    private volatile @Nullable NodeState latest;
    private volatile @Nullable Endpoint agent;
    private volatile boolean stopping;

    public Monitor(Server server, boolean supervised) {
        this.server = server;
        jvm = new NodeView.Jvm(
                ProcessHandle.current().pid(), UUID.randomUUID().toString(), System.currentTimeMillis(), supervised);
    }

    public Server server() {
        return server;
    }

    NodeConfig config() {
        return server.config();
    }

    /** Tells the peers where this node's ports are; {@code address} is null if it has no agent. */
    public void agentListens(@Nullable Endpoint address) {
        agent = address;
        agentTried.countDown();
        String ports = advertisedPorts(config().client()).text();
        CompletableFuture<?> unused = server.order((replica, done) -> replica.advertise(ports));
        ask();
    }

    public void markStopping(boolean isStopping) {
        stopping = isStopping;
    }

    /** Waits for the agent's port at start-up, so that nobody takes this node for one without an agent. */
    public NodeView view() throws InterruptedException, TimeoutException {
        if (!agentTried.await(QUESTION_SECONDS, SECONDS)) {
            throw new TimeoutException();
        }
        Reading reading = read();
        return Views.of(reading, config(), jvm, advertisedPorts(reading.state().client()), stopping);
    }

    private AdvertisedPorts advertisedPorts(@Nullable Endpoint client) {
        return new AdvertisedPorts(
                client,
                config().secureClient(),
                agent,
                config().agent().tls(),
                Barriers.of(
                        config().settings(), client != null, server.security().requiredSchemes()));
    }

    Reading read() throws InterruptedException, TimeoutException {
        Question asked = ask();
        long waited = NANOSECONDS.toMillis(System.nanoTime() - asked.askedNanos());
        try {
            return new Reading(asked.answer().get(Math.max(0, PATIENCE_MILLIS - waited), MILLISECONDS), 0);
        } catch (TimeoutException e) {
            NodeState known = latest;
            if (known == null) {
                throw e;
            }
            return new Reading(known, NANOSECONDS.toMillis(System.nanoTime() - asked.askedNanos()));
        } catch (ExecutionException e) {
            throw new IllegalStateException("the node could not describe itself", e);
        }
    }

    /** One question at a time, so that callers cannot pile work up behind a stuck thread. */
    private synchronized Question ask() {
        if (question == null || question.answer().isDone()) {
            question = new Question(server.state().thenApply(state -> latest = state), System.nanoTime());
        }
        return question;
    }

    <T> T fromReplica(Function<ReplicaControl, T> what)
            throws InterruptedException, ExecutionException, TimeoutException {
        return server.ask(what).get(QUESTION_SECONDS, SECONDS);
    }

    <T> Listing<T> list(Function<ClientService, Slices<T>> start)
            throws InterruptedException, ExecutionException, TimeoutException {
        return Listing.of(server, start);
    }

    <T> Listing<T> read(Slices<T> slices) {
        return new Listing<>(server, slices);
    }

    <T> T fromClients(Function<ClientService, T> what)
            throws InterruptedException, ExecutionException, TimeoutException {
        return server.askClients(what).get(QUESTION_SECONDS, SECONDS);
    }
}
