package io.quorate.agent.traffic;

import io.quorate.agent.api.Deadline;
import io.quorate.agent.api.traffic.SessionApi;
import io.quorate.agent.api.traffic.SessionApi.Owner;
import io.quorate.agent.http.HttpFailure;
import io.quorate.agent.http.Reply;
import io.quorate.agent.http.Request;
import io.quorate.agent.http.Routes;
import io.quorate.agent.http.Routes.Access;
import io.quorate.client.SessionDirectory;
import io.quorate.server.Server;
import io.quorate.tree.DataTree;
import io.quorate.tree.TreeWalk;
import io.quorate.tree.Znode;
import io.quorate.txn.NodeKind;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.Zxid;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the {@code session} commands ask of an agent. */
public final class SessionRoutes {
    private static final Logger LOG = LoggerFactory.getLogger(SessionRoutes.class);

    private static final int MAX_ZNODES_BELOW_A_LOCK = 100_000;
    private static final Duration CLOSE_TIME = Duration.ofSeconds(15);
    private static final Duration ASK_AGAIN = Duration.ofSeconds(3);
    private static final Duration POLL = Duration.ofMillis(10);

    private final Server server;

    public SessionRoutes(Server server) {
        this.server = server;
    }

    public void addTo(Routes routes) {
        routes.get(SessionApi.LIST, Access.READ, this::list);
        routes.get(SessionApi.OWNER, Access.READ, request -> Reply.json(owner(request)));
        routes.post(SessionApi.CLOSE, request -> {
            SessionApi.Closed outcome = close(request.body(SessionApi.CloseOrder.class));
            request.markUndoneIf(
                    outcome.closed().isEmpty() || !outcome.pending().isEmpty());
            return Reply.json(outcome);
        });
    }

    private Reply list(Request request) throws InterruptedException {
        long millis = Asking.forMillis(request, 0);
        String named = request.query("id");
        boolean all = "true".equals(request.query("all"));
        SessionListing listing =
                new SessionListing(server, named == null ? null : ids(List.of(named.split(",", -1))), all);
        if (all) {
            requireLeader();
        }
        if (millis > 0) {
            listing.mark();
            Thread.sleep(millis);
        }
        return Reply.stream(Asking.JSON_LINES, listing::writeTo);
    }

    private Owner owner(Request request) {
        ZnodePath path = Asking.parameter(request, "path", ZnodePath::of);
        if (path == null || !path.isValid()) {
            throw new HttpFailure(400, "the parameter path must be a znode's path");
        }
        requireLeader();
        return Asking.answer(server.ask(replica -> owner(replica.tree(), path)));
    }

    private static Owner owner(DataTree tree, ZnodePath path) {
        Znode top = tree.find(path);
        if (top == null) {
            return new Owner(null, null, 0);
        }
        if (top.descendantCount() > MAX_ZNODES_BELOW_A_LOCK) {
            throw new HttpFailure(
                    400, "that znode has over " + MAX_ZNODES_BELOW_A_LOCK + " below it; name the ephemeral itself");
        }
        ZnodePath oldest = path;
        Znode oldestNode = null;
        int ephemerals = 0;
        for (TreeWalk walk = tree.walk(path, TreeWalk.Order.ANY); walk.next(); ) {
            Znode node = walk.node();
            if (walk.depth() <= 1 && node.kind() == NodeKind.EPHEMERAL) {
                ephemerals++;
                if (oldestNode == null || node.czxid() < oldestNode.czxid()) {
                    oldest = walk.path().copy();
                    oldestNode = node;
                }
            }
        }
        return new Owner(
                oldestNode == null ? null : Zxid.hex(oldestNode.ephemeralOwner()),
                Names.of(oldest),
                Math.max(0, ephemerals - 1));
    }

    /** Says that a session is closed only once this node's tree shows it. */
    private SessionApi.Closed close(SessionApi.CloseOrder order) throws InterruptedException {
        long[] ids = ids(Objects.requireNonNullElse(order.sessions(), List.of()));
        requireLeader();
        List<Long> found = alive(ids);
        List<Long> left = found;
        Deadline deadline = Deadline.after(CLOSE_TIME);
        Deadline again = Deadline.after(Duration.ZERO);
        while (!left.isEmpty() && deadline.pause(POLL)) {
            if (again.passed()) {
                expire(left);
                again = Deadline.after(ASK_AGAIN);
            }
            left = alive(ids);
        }
        List<Long> pending = left;
        if (!found.isEmpty()) {
            LOG.info("Expired {} of {} sessions on an operator's order", found.size() - pending.size(), found.size());
        }
        return new SessionApi.Closed(
                found.stream()
                        .filter(id -> !pending.contains(id))
                        .map(Zxid::hex)
                        .toList(),
                Arrays.stream(ids)
                        .filter(id -> !found.contains(id))
                        .mapToObj(Zxid::hex)
                        .toList(),
                pending.stream().map(Zxid::hex).toList());
    }

    private void expire(List<Long> ids) {
        // As an order, since a failure in the middle of proposing must stop the node.
        var unused = server.askClients(clients -> {
            server.replicaThread().execute(() -> ids.forEach(clients.sessions()::expire));
            return true;
        });
    }

    private List<Long> alive(long[] ids) {
        return ask(
                sessions -> Arrays.stream(ids).filter(sessions::isAlive).boxed().toList());
    }

    private void requireLeader() {
        if (!ask(SessionDirectory::hasLeader)) {
            throw new HttpFailure(503, "the node has no leader, so it cannot tell which sessions live");
        }
    }

    private <T> T ask(Function<SessionDirectory, T> question) {
        return Asking.answer(server.askClients(clients -> question.apply(clients.sessions())));
    }

    private static long[] ids(List<String> texts) {
        if (texts.isEmpty() || texts.size() > SessionApi.MAX_NAMED) {
            throw new HttpFailure(400, "name between 1 and " + SessionApi.MAX_NAMED + " sessions");
        }
        try {
            return texts.stream()
                    .map(String::valueOf)
                    .mapToLong(SessionApi::parseId)
                    .distinct()
                    .toArray();
        } catch (IllegalArgumentException e) {
            throw new HttpFailure(400, String.valueOf(e.getMessage()));
        }
    }
}
