package io.quorate.agent;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.util.concurrent.DefaultThreadFactory;
import io.quorate.agent.api.Api;
import io.quorate.agent.api.ApiJson;
import io.quorate.agent.api.NodeView;
import io.quorate.agent.http.PeerAgent;
import io.quorate.membership.Endpoint;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Asks the other members, all at once, whether they serve now. It dials only hosts of the membership. */
final class PeerCheck {
    private static final int TIMEOUT_MILLIS = 2000;
    private static final int MAX_REPLY_BYTES = 1 << 20;

    private PeerCheck() {}

    /** Those that cannot be counted on, each with the reason. */
    static Map<Long, String> ask(NodeView self, Map<Long, Integer> clientPorts) throws InterruptedException {
        List<NodeView.Peer> peers = self.members().stream()
                .filter(peer -> peer.id() != self.id() && peer.role().equals("voter"))
                .toList();
        ExecutorService threads = Executors.newCachedThreadPool(new DefaultThreadFactory("peer-check", true));
        try {
            List<Future<Optional<String>>> answers = threads.invokeAll(
                    peers.stream()
                            .<Callable<Optional<String>>>map(peer -> () -> trouble(self, peer, clientPorts))
                            .toList(),
                    3L * TIMEOUT_MILLIS,
                    MILLISECONDS);
            Map<Long, String> unfit = new TreeMap<>();
            for (int i = 0; i < peers.size(); i++) {
                long id = peers.get(i).id();
                try {
                    answers.get(i).get().ifPresent(reason -> unfit.put(id, reason));
                } catch (ExecutionException e) {
                    unfit.put(
                            id,
                            "does not answer ("
                                    + Objects.requireNonNull(e.getCause()).getMessage() + ")");
                } catch (CancellationException e) {
                    unfit.put(id, "does not answer in time");
                }
            }
            return unfit;
        } finally {
            threads.shutdownNow();
        }
    }

    private static Optional<String> trouble(NodeView self, NodeView.Peer peer, Map<Long, Integer> clientPorts)
            throws IOException {
        boolean fed = self.learners().stream().anyMatch(learner -> learner.id() == peer.id() && learner.synced());
        if (self.state().equals("leading") && !fed) {
            return Optional.of("is not synchronised with this leader");
        }
        Integer hinted = clientPorts.get(peer.id());
        try {
            if (peer.client() != null) {
                return atClientPort(self, peer, Endpoint.parse(peer.client()));
            }
        } catch (IOException e) {
            // A firewall may let the nodes reach each other's agents, and only clients reach the client ports.
            if (peer.agent() == null) {
                throw e;
            }
        }
        if (peer.agent() != null) {
            return judge(
                    self, peer, PeerAgent.get(Endpoint.parse(peer.agent()), Api.NODE, TIMEOUT_MILLIS, MAX_REPLY_BYTES));
        }
        if (hinted != null) {
            return atClientPort(self, peer, new Endpoint(peer.host(), hinted));
        }
        boolean leadsThis = self.serving() && Objects.equals(self.leader(), peer.id());
        return fed || leadsThis ? Optional.empty() : Optional.of("has no known client port to be asked on");
    }

    private static Optional<String> atClientPort(NodeView self, NodeView.Peer peer, Endpoint port) throws IOException {
        byte[] view;
        try {
            view = send(port, Api.DISCOVERY_WORD);
        } catch (SocketException e) {
            // Apache may reset the connection on a word that it does not know.
            view = new byte[0];
        }
        if (view.length > 0) {
            return judge(self, peer, view);
        }
        String srvr = new String(send(port, "srvr"), UTF_8);
        return srvr.contains("\nMode: follower\n") || srvr.contains("\nMode: leader\n")
                ? Optional.empty()
                : Optional.of("is not serving");
    }

    private static Optional<String> judge(NodeView self, NodeView.Peer peer, byte[] json) throws IOException {
        NodeView view = ApiJson.read(json, NodeView.class);
        if (view.id() != peer.id()) {
            return Optional.of("is not at its address, where node " + view.id() + " answers");
        }
        if (view.stopping()) {
            return Optional.of("is stopping");
        }
        if (!view.serving() || view.stalledMillis() > 0) {
            return Optional.of("is not serving");
        }
        return self.serving() && view.currentEpoch() != self.currentEpoch()
                ? Optional.of("is in another epoch")
                : Optional.empty();
    }

    private static byte[] send(Endpoint port, String word) throws IOException {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(port.host(), port.port()), TIMEOUT_MILLIS);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            socket.getOutputStream().write(word.getBytes(US_ASCII));
            return socket.getInputStream().readNBytes(MAX_REPLY_BYTES);
        }
    }
}
