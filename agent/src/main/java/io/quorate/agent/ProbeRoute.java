package io.quorate.agent;

import io.quorate.agent.api.Api;
import io.quorate.agent.api.Deadline;
import io.quorate.agent.api.NodeClient;
import io.quorate.agent.api.NodeView;
import io.quorate.agent.api.probe.Probe;
import io.quorate.agent.api.probe.ProbeReport;
import io.quorate.agent.api.probe.ProbeTarget;
import io.quorate.agent.http.HttpFailure;
import io.quorate.agent.http.PeerClient;
import io.quorate.agent.http.Reply;
import io.quorate.agent.http.Request;
import io.quorate.agent.http.Routes;
import io.quorate.agent.monitor.Monitor;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Membership;
import io.quorate.net.Handshakes;
import io.quorate.net.LinkOptions;
import io.quorate.security.Tls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Probes this node's fellow members when asked. The caller names no address, and rounds run one at a time. */
final class ProbeRoute implements Routes.Route {
    /** However often it is asked, peers see a round no more often than this. */
    private static final Duration REST = Duration.ofMillis(100);

    private static final long QUEUE_SECONDS = 3;

    private final Monitor monitor;
    private final Lock round = new ReentrantLock();
    private Deadline rested = Deadline.after(Duration.ZERO);

    ProbeRoute(Monitor monitor) {
        this.monitor = monitor;
    }

    @Override
    public Reply handle(Request request) throws IOException, InterruptedException, TimeoutException {
        long count = request.number("count", ProbeReport.DEFAULT_COUNT);
        long timeout = request.number("timeout", ProbeReport.DEFAULT_TIMEOUT_MILLIS);
        if (count < 1 || count > ProbeReport.MAX_COUNT || timeout < 1 || timeout > ProbeReport.MAX_TIMEOUT_MILLIS) {
            throw new HttpFailure(
                    400,
                    "count is from 1 to " + ProbeReport.MAX_COUNT + ", and timeout from 1 to "
                            + ProbeReport.MAX_TIMEOUT_MILLIS);
        }
        if (!round.tryLock(QUEUE_SECONDS, TimeUnit.SECONDS)) {
            throw new HttpFailure(Api.OVER_LIMIT, "other probes are running on this node; try again");
        }
        try {
            rested.await();
            return Reply.json(
                    probe(new ProbeReport.Order((int) count, timeout, "election".equals(request.query("ports")))));
        } finally {
            rested = Deadline.after(REST);
            round.unlock();
        }
    }

    private ProbeReport probe(ProbeReport.Order order) throws IOException, InterruptedException, TimeoutException {
        NodeView view = monitor.view();
        if (view.standalone()) {
            return new ProbeReport("", List.of());
        }
        Membership members = Membership.parse(view.config());
        List<ProbeTarget> targets = new ArrayList<>();
        for (NodeView.Peer peer : view.members()) {
            Member member = members.member(peer.id());
            if (member != null && peer.id() != view.id()) {
                targets.add(target(member, peer));
            }
        }
        Handshakes handshakes = new Handshakes(monitor.server().security(), List::of, 0);
        Probe probe = new Probe(
                view.id(),
                protocol -> new LinkOptions(handshakes.dial(protocol), false, false),
                NodeClient.PLAIN,
                order);
        return new ProbeReport(
                listening(members.member(view.id())),
                probe.run(targets, members.members().lastKey()));
    }

    private ProbeTarget target(Member member, NodeView.Peer peer) {
        Tls stores = monitor.server().security().clientTls();
        NodeClient tls = peer.client() == null && stores != null ? PeerClient.over(stores) : null;
        Endpoint client = PeerClient.addressOf(peer, tls == null ? peer.client() : peer.secureClient());
        // Server lines that all end in one loopback address lead back to this node.
        boolean own = client != null && client.equals(monitor.server().config().client());
        return new ProbeTarget(member, own ? null : client, peer.agent() != null, tls);
    }

    /** A node whose own name leads it to 127.0.1.1 binds where no peer can reach it. */
    private String listening(@Nullable Member self) {
        if (self == null
                || self.election().get(0).wildcard()
                || monitor.server().config().settings().flag("quorumListenOnAllIPs", false)) {
            return "";
        }
        InetSocketAddress own = new InetSocketAddress(self.host(), 0);
        return own.isUnresolved() ? "" : own.getAddress().getHostAddress();
    }
}
