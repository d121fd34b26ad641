package io.quorate.agent.api.probe;

import io.netty.util.concurrent.DefaultThreadFactory;
import io.quorate.agent.api.NodeClient;
import io.quorate.agent.api.probe.ProbeLink.Outcome;
import io.quorate.agent.api.probe.ProbeLink.Port;
import io.quorate.host.Dialer;
import io.quorate.host.Dialer.Protocol;
import io.quorate.membership.Endpoint;
import io.quorate.net.Handshake;
import io.quorate.net.LinkOptions;
import io.quorate.net.NetDialer;
import io.quorate.net.NetLoop;
import io.quorate.net.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One round of probes from this host, all ports of all members at once.
 *
 * @param from this node, or null for the CLI
 * @param peerOptions TLS and SASL as this node's own links have them
 * @param clientPorts plaintext or TLS, as the targets' client ports are
 */
public record Probe(
        @Nullable Long from,
        Function<Protocol, LinkOptions> peerOptions,
        NodeClient clientPorts,
        ProbeReport.Order order) {
    public static final LinkOptions PLAIN = new LinkOptions(Handshake.NONE, false, false);

    /** A caller's id must be above every member's, and fixed, since Apache keeps a queue for each that it has seen. */
    private static final long LOWEST_CALLER_ID = 1_000_000;

    private static final long STAGGER_MILLIS = 40;
    /** The attempts' own timers end them long before this. */
    private static final long LAST_RESORT_MILLIS = 20_000;

    private record Pending(
            ProbeTarget target, Port port, Endpoint address, List<CompletableFuture<Attempt.Result>> attempts) {}

    /** Blocks until every attempt has ended. {@code highestId} is that of any member, this one included. */
    public List<ProbeLink> run(List<ProbeTarget> targets, long highestId) throws IOException, InterruptedException {
        long firstCaller = Math.max(LOWEST_CALLER_ID, highestId + 1)
                + (from == null ? 0 : (1 + from % 1000) * ProbeReport.MAX_COUNT);
        try (NetLoop loop = new NetLoop("probe", Transport.best())) {
            List<Pending> pending = new ArrayList<>();
            for (ProbeTarget target : targets) {
                pending.add(start(loop, target, Port.ELECTION, target.member().election(), firstCaller));
                if (!order.electionOnly() && !target.member().observer()) {
                    pending.add(start(loop, target, Port.QUORUM, target.member().quorum(), firstCaller));
                }
                if (!order.electionOnly() && target.client() != null) {
                    pending.add(startOnClientPort(target, target.client()));
                }
            }
            List<ProbeLink> links = new ArrayList<>();
            for (Pending port : pending) {
                links.add(summarize(port));
            }
            return links.stream().map(link -> explain(link, links, targets)).toList();
        }
    }

    private Pending start(NetLoop loop, ProbeTarget target, Port port, List<Endpoint> addresses, long firstCaller) {
        Dialer dialer = new NetDialer(loop, peerOptions, LAST_RESORT_MILLIS);
        Protocol protocol = port == Port.ELECTION ? Protocol.ELECTION : Protocol.QUORUM;
        boolean secured = !peerOptions.apply(protocol).handshake().equals(Handshake.NONE);
        List<CompletableFuture<Attempt.Result>> attempts = new ArrayList<>();
        for (int i = 0; i < (target.quorate() ? order.count() : 1); i++) {
            Attempt attempt = new Attempt(loop, port, target, firstCaller + i, order.timeoutMillis(), secured);
            long delay = i * STAGGER_MILLIS;
            attempts.add(attempt.result);
            loop.execute(() -> loop.after(delay, () -> {
                dialer.dial(
                        protocol, addresses.stream().map(Endpoint::unresolved).toList(), attempt);
                attempt.tick();
            }));
        }
        return new Pending(target, port, addresses.get(0), attempts);
    }

    private Pending startOnClientPort(ProbeTarget target, Endpoint address) {
        ThreadFactory threads = new DefaultThreadFactory("probe-client-port", true);
        List<CompletableFuture<Attempt.Result>> attempts = new ArrayList<>();
        for (int i = 0; i < order.count(); i++) {
            ClientPortAttempt attempt = new ClientPortAttempt(
                    Objects.requireNonNullElse(target.asNode(), clientPorts),
                    target,
                    address,
                    Duration.ofMillis(order.timeoutMillis()));
            Executor later = CompletableFuture.delayedExecutor(
                    i * STAGGER_MILLIS,
                    TimeUnit.MILLISECONDS,
                    work -> threads.newThread(work).start());
            attempts.add(CompletableFuture.supplyAsync(attempt::run, later));
        }
        return new Pending(target, Port.CLIENT, address, attempts);
    }

    private ProbeLink summarize(Pending port) throws IOException, InterruptedException {
        List<Attempt.Result> results = new ArrayList<>();
        for (CompletableFuture<Attempt.Result> attempt : port.attempts()) {
            try {
                results.add(attempt.get(LAST_RESORT_MILLIS, TimeUnit.MILLISECONDS));
            } catch (ExecutionException | TimeoutException e) {
                throw new IOException("the probe did not finish", e);
            }
        }
        List<Attempt.Result> good = results.stream()
                .filter(result -> result.outcome() == Outcome.OK)
                .toList();
        Attempt.Result shown = good.isEmpty() ? results.get(results.size() - 1) : good.get(good.size() - 1);
        double[] times =
                good.stream().mapToDouble(Attempt.Result::rttMillis).sorted().toArray();
        long clean = good.stream().filter(result -> !result.resent()).count();
        return new ProbeLink(
                from,
                port.target().member().id(),
                port.port(),
                shown.outcome(),
                good.isEmpty() ? null : rounded(times[times.length / 2]),
                good.isEmpty() ? 0 : rounded(times[times.length - 1] - times[0]),
                rounded(1 - (double) clean / results.size()),
                port.address().toString(),
                false,
                shown.detail(),
                shown.vote());
    }

    private static double rounded(double value) {
        return Math.round(value * 100) / 100.0;
    }

    /** A refusal means different things, depending on what the node's other ports said. */
    private static ProbeLink explain(ProbeLink link, List<ProbeLink> all, List<ProbeTarget> targets) {
        boolean asNode = link.port() == Port.CLIENT
                && targets.stream().anyMatch(target -> target.member().id() == link.to() && target.asNode() != null);
        if (asNode && (link.result() == Outcome.TLS_FAILED || link.detail().equals(Attempt.HANGS_UP))) {
            return link.explained(true, "it is open, and a node's certificate need not be a client's");
        }
        if (link.result() != Outcome.REFUSED) {
            return link;
        }
        List<ProbeLink> others = all.stream()
                .filter(other -> other.to() == link.to() && other.result() == Outcome.OK)
                .toList();
        if (others.isEmpty()) {
            return link.explained(false, "nothing listens");
        }
        boolean apache = targets.stream().anyMatch(target -> target.member().id() == link.to() && !target.quorate());
        boolean leads = others.stream()
                .anyMatch(other -> other.vote() != null && other.vote().state().equals("leading"));
        return link.port() == Port.QUORUM && apache && !leads
                ? link.explained(true, "Apache listens here only while it leads")
                : link.explained(
                        false, "the node runs, so this port is bound to another address or a firewall rejects it");
    }
}
