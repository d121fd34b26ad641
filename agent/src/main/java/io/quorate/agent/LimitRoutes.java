package io.quorate.agent;

import io.quorate.agent.api.Api;
import io.quorate.agent.api.Deadline;
import io.quorate.agent.api.LimitApi;
import io.quorate.agent.api.LimitApi.Enforced;
import io.quorate.agent.api.LimitApi.Listing;
import io.quorate.agent.api.LimitApi.RemoveOrder;
import io.quorate.agent.api.LimitApi.SetOrder;
import io.quorate.agent.api.LimitApi.Terms;
import io.quorate.agent.http.HttpFailure;
import io.quorate.agent.http.Reply;
import io.quorate.agent.http.Routes;
import io.quorate.client.ClientService;
import io.quorate.client.throttle.Limit;
import io.quorate.client.throttle.Limit.Kind;
import io.quorate.client.throttle.Throttle.Effect;
import io.quorate.server.Server;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the limits on clients, and on the leader changes them. */
final class LimitRoutes {
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final Duration POLL = Duration.ofMillis(10);
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private final Server server;

    LimitRoutes(Server server) {
        this.server = server;
    }

    void addTo(Routes routes) {
        routes.get(LimitApi.LIST, Routes.Access.READ, request -> Reply.json(list()));
        routes.post(LimitApi.SET, request -> {
            Limit limit = limit(request.body(SetOrder.class));
            return Reply.json(replace(limit.name(), limit));
        });
        routes.post(LimitApi.REMOVE, request -> {
            String name = required(request.body(RemoveOrder.class).name(), "name");
            return Reply.json(replace(name, null));
        });
    }

    private static Limit limit(SetOrder order) {
        Long forMillis = order.forMillis();
        if (forMillis != null && (forMillis < 1 || forMillis > LONGEST.toMillis())) {
            throw new HttpFailure(400, "forMillis must be positive, and no more than a hundred years");
        }
        try {
            return Limit.on(
                    required(order.name(), "name"),
                    order.address(),
                    order.identity(),
                    order.path(),
                    required(order.rate(), "rate"),
                    forMillis == null ? Limit.FOR_GOOD : System.currentTimeMillis() + forMillis);
        } catch (IllegalArgumentException e) {
            throw new HttpFailure(400, String.valueOf(e.getMessage()));
        }
    }

    private static <T> T required(@Nullable T value, String field) {
        if (value == null) {
            throw new HttpFailure(400, "the order has no " + field);
        }
        return value;
    }

    /** One order at a time, since each writes the whole table. */
    private synchronized Listing replace(String name, @Nullable Limit limit)
            throws InterruptedException, ExecutionException, TimeoutException {
        List<Limit> wanted = ask(clients -> Stream.concat(
                        clients.throttle().inForce().stream()
                                .filter(other -> !other.name().equals(name)),
                        Stream.ofNullable(limit))
                .sorted(Comparator.comparing(Limit::name))
                .toList());
        if (wanted.size() > Limit.MAX_LIMITS) {
            throw new HttpFailure(Api.REFUSED, "there are " + Limit.MAX_LIMITS + " limits already; remove one first");
        }
        // Outside a question, since a failure in the middle of proposing must stop the node.
        ClientService service = ask(Function.identity());
        CompletableFuture<Boolean> proposed = new CompletableFuture<>();
        server.replicaThread().execute(() -> proposed.complete(service.limits().write(wanted)));
        if (!proposed.get(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new HttpFailure(Api.REFUSED, "this node does not lead");
        }
        Deadline deadline = Deadline.after(PATIENCE);
        while (!ask(clients -> wanted.equals(clients.limits().stored()))) {
            if (!deadline.pause(POLL)) {
                throw new HttpFailure(
                        503, "the change was not committed in time, and may yet be; list the limits to find out");
            }
        }
        return list();
    }

    private Listing list() throws InterruptedException, ExecutionException, TimeoutException {
        return new Listing(ask(clients -> clients.throttle().effects()).stream()
                .map(LimitRoutes::enforced)
                .toList());
    }

    private static Enforced enforced(Effect effect) {
        Limit limit = effect.limit();
        Terms terms = new Terms(
                limit.name(),
                limit.kind() == Kind.ADDRESS ? limit.target() : null,
                limit.kind() == Kind.IDENTITY ? limit.target() : null,
                limit.kind() == Kind.PATH ? limit.target() : null,
                limit.rate(),
                limit.untilMillis() == Limit.FOR_GOOD ? null : limit.untilMillis());
        return new Enforced(terms, effect.requestsPerSecond(), effect.waiting(), effect.hits());
    }

    private <T> T ask(Function<ClientService, T> question)
            throws InterruptedException, ExecutionException, TimeoutException {
        return server.askClients(question).get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }
}
