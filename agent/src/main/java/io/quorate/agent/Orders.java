package io.quorate.agent;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.quorate.agent.api.Api;
import io.quorate.agent.api.DataApi;
import io.quorate.agent.api.NodeView;
import io.quorate.agent.api.ReconfigureOrder;
import io.quorate.agent.api.RestartOrder;
import io.quorate.agent.api.StartCheck;
import io.quorate.agent.api.TransferOrder;
import io.quorate.agent.http.HttpFailure;
import io.quorate.agent.http.PeerClient;
import io.quorate.agent.http.Reply;
import io.quorate.agent.http.Request;
import io.quorate.agent.http.Routes;
import io.quorate.agent.monitor.Monitor;
import io.quorate.config.NodeConfig;
import io.quorate.replica.ReplicaControl.Reconfiguration;
import io.quorate.replica.ReplicaControl.Transfer;
import io.quorate.wire.ErrorCode;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The routes that change the node. */
final class Orders {
    private static final Logger LOG = LoggerFactory.getLogger(Orders.class);
    private static final int ORDER_SECONDS = 55;

    /** Time enough to stop the first node. No passwords are keyed while a member is down or runs Apache. */
    private static final long UNKEYED_MILLIS = 600_000;

    /** What ends this JVM so that another takes its place. */
    interface Restarter {
        Restarter NONE = new Restarter() {
            @Override
            public boolean supervised() {
                return false;
            }

            @Override
            public void restart() {
                throw new IllegalStateException("nothing would start the node again");
            }
        };

        boolean supervised();

        /** Returns at once. */
        void restart();
    }

    private final Monitor monitor;
    private final PeerClient peers;
    private final DataRoutes data;
    private final Restarter restarter;

    Orders(Monitor monitor, PeerClient peers, DataRoutes data, Restarter restarter) {
        this.data = data;
        this.peers = peers;
        this.monitor = monitor;
        this.restarter = restarter;
    }

    void addTo(Routes routes) {
        routes.get(Api.START_CHECK, Routes.Access.READ, request -> Reply.json(checkStart()));
        routes.post(Api.RESTART, request -> restart(request.body(RestartOrder.class)));
        routes.post(Api.TRANSFER, request -> Reply.json(transfer(request)));
        routes.post(Api.RECONFIGURE, request -> Reply.json(reconfigure(request)));
        routes.post(Api.UNKEY_PASSWORDS, request -> Reply.json(unkeyPasswords()));
    }

    private NodeView.Passwords unkeyPasswords() throws InterruptedException, ExecutionException, TimeoutException {
        CompletableFuture<Boolean> ordered =
                monitor.server().order((replica, done) -> done.accept(replica.unkeyPasswords(UNKEYED_MILLIS)));
        if (!ordered.get(ORDER_SECONDS, SECONDS)) {
            throw new HttpFailure(Api.REFUSED, "this node is not the leader");
        }
        return Objects.requireNonNull(monitor.view().passwords());
    }

    private StartCheck checkStart() throws InterruptedException, TimeoutException {
        NodeView view = monitor.view();
        boolean linked = view.serving() && !RestartGate.needsDowntime(view);
        NodeConfig running = monitor.server().config();
        String refusal = NextStart.obstacle(running, linked, System.getenv());
        return new StartCheck(refusal, refusal != null && NextStart.asksForWhatOnlyApacheHas(running.file()));
    }

    /** Damaged files keep a node from serving again only if the others cannot serve without it and send it a copy. */
    private void refuseUnlessItWouldStart(NodeView view, boolean acceptDowntime)
            throws IOException, InterruptedException, TimeoutException {
        String refusal = checkStart().refusal();
        if (refusal == null && acceptDowntime && RestartGate.needsDowntime(view)) {
            DataApi.Check files = data.check();
            refusal = files.usable() ? null : String.join("; ", files.problems());
        }
        if (refusal != null) {
            throw refused("it would not start again: " + refusal);
        }
    }

    private static HttpFailure refused(String objection) {
        LOG.info("Refused a restart order: {}", objection);
        return new HttpFailure(Api.REFUSED, objection);
    }

    private synchronized Reply restart(RestartOrder order) throws IOException, InterruptedException, TimeoutException {
        NodeView view = monitor.view();
        String startId = view.jvm().startId();
        if (order.startId() != null && !order.startId().equals(startId)) {
            throw new HttpFailure(Api.REFUSED, "the order is for another JVM; this node has restarted since");
        }
        if (!restarter.supervised()) {
            throw new HttpFailure(
                    Api.REFUSED, "the quorate launcher did not start this node, so nothing would restart it");
        }
        Reply accepted = Reply.json(new RestartOrder.Accepted(startId));
        if (view.stopping()) {
            return accepted;
        }
        refuseUnlessItWouldStart(view, order.acceptDowntime());
        // Said before looking, so that of two nodes that are ordered at once, at least one sees the other.
        monitor.markStopping(true);
        boolean allowed = false;
        try {
            Map<String, Integer> clientPorts = order.clientPorts() == null ? Map.of() : order.clientPorts();
            NodeView now = monitor.view();
            String objection =
                    RestartGate.objection(now, new PeerCheck(peers, now, clientPorts).ask(), order.acceptDowntime());
            if (objection != null) {
                throw refused(objection);
            }
            allowed = true;
        } finally {
            monitor.markStopping(allowed);
        }
        restarter.restart();
        return accepted;
    }

    private TransferOrder.Result transfer(Request request)
            throws InterruptedException, ExecutionException, TimeoutException {
        TransferOrder order = request.body(TransferOrder.class);
        LOG.info("Ordered to hand over to {}", order.heir() == null ? "the fittest follower" : "node " + order.heir());
        CompletableFuture<Transfer> ordered =
                monitor.server().order((replica, done) -> replica.transferLeadership(order.heir(), done));
        Transfer transfer = ordered.get(ORDER_SECONDS, SECONDS);
        request.markUndoneIf(
                transfer.outcome() == Transfer.Outcome.REFUSED || transfer.outcome() == Transfer.Outcome.FAILED);
        return new TransferOrder.Result(
                transfer.outcome().name().toLowerCase(Locale.ROOT), transfer.leader(), transfer.detail());
    }

    private ReconfigureOrder.Result reconfigure(Request request) throws InterruptedException, ExecutionException {
        ReconfigureOrder order = request.body(ReconfigureOrder.class);
        LOG.info("Ordered to change the membership");
        long fromVersion = order.fromVersion() == null ? -1 : order.fromVersion();
        CompletableFuture<Reconfiguration> ordered = monitor.server()
                .order((replica, done) ->
                        replica.reconfigure(order.joining(), order.leaving(), order.newMembers(), fromVersion, done));
        Reconfiguration outcome = ordered.completeOnTimeout(
                        new Reconfiguration(null, "no outcome after " + ORDER_SECONDS + " s"), ORDER_SECONDS, SECONDS)
                .get();
        ErrorCode error = outcome.error();
        request.markUndoneIf(error != ErrorCode.OK);
        return new ReconfigureOrder.Result(error == null ? null : error.name(), outcome.detail());
    }
}
