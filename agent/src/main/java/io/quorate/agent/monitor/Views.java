package io.quorate.agent.monitor;

import io.quorate.agent.api.NodeView;
import io.quorate.client.ClientStats;
import io.quorate.client.PasswordStatus;
import io.quorate.config.NodeConfig;
import io.quorate.membership.Endpoint;
import io.quorate.membership.Member;
import io.quorate.membership.Quorums;
import io.quorate.replica.MemoryStatus;
import io.quorate.replica.ReplicaStatus;
import io.quorate.replica.TakeOverStatus;
import io.quorate.replica.TreeComparison;
import io.quorate.server.Build;
import io.quorate.server.NodeState;
import io.quorate.wire.Zxid;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Turns a node's state into the API's document. */
final class Views {
    private Views() {}

    static NodeView of(
            Monitor.Reading reading, NodeConfig config, NodeView.Jvm jvm, AdvertisedPorts own, boolean stopping) {
        NodeState state = reading.state();
        ReplicaStatus status = state.replica();
        ReplicaStatus.Ballot vote = status.vote();
        String waitingFor = status.serving() || state.unbound() == null
                ? status.waitingFor()
                : status.waitingFor() + "; it " + state.unbound();
        return new NodeView(
                config.id(),
                Build.CURRENT.version(),
                jvm,
                word(status.state()),
                word(status.phase()),
                status.serving(),
                status.standalone(),
                state.readOnly(),
                status.sinceMillis(),
                waitingFor,
                status.serving() ? null : word(status.waitingCause()),
                status.historyIntact(),
                stopping,
                reading.stalledMillis(),
                status.acceptedEpoch(),
                status.currentEpoch(),
                Zxid.hex(status.appliedZxid()),
                Zxid.hex(status.lastLoggedZxid()),
                status.leader(),
                new NodeView.Vote(vote.candidate(), vote.epoch(), Zxid.hex(vote.zxid()), vote.round()),
                status.cluster() == null ? null : status.cluster().toString(),
                status.standalone() ? "" : status.active().text(),
                status.pending() == null ? null : status.pending().text(),
                peers(status, config, own),
                status.learners().stream()
                        .map(learner -> learner(learner, status))
                        .toList(),
                new NodeView.Settings(
                        config.tickMillis(),
                        config.initLimit(),
                        config.syncLimit(),
                        config.reconfigEnabled(),
                        config.agent().tokenFile() != null),
                load(state),
                comparison(status.comparison()),
                takeOver(status.takeOver()),
                memory(status.memory()),
                new NodeView.Sockets(state.sockets().open(), state.sockets().limit()),
                passwords(state.passwords()));
    }

    private static NodeView.Passwords passwords(PasswordStatus own) {
        return own.fromSecret()
                ? new NodeView.Passwords("secret", 0)
                : new NodeView.Passwords(word(own.phase()), own.sessionsBehind());
    }

    private static NodeView.Memory memory(MemoryStatus own) {
        return new NodeView.Memory(
                own.treeBytes(),
                own.ownLimitBytes(),
                own.limitBytes(),
                own.limitedBy(),
                own.enforced(),
                own.imageBytes(),
                own.refusedWrites());
    }

    private static NodeView.TakeOver takeOver(TakeOverStatus own) {
        return new NodeView.TakeOver(own.fast(), own.thresholdMillis(), own.unable(), own.keepsPausing());
    }

    private static NodeView.Comparison comparison(TreeComparison latest) {
        return new NodeView.Comparison(
                word(latest.outcome()),
                Zxid.hex(latest.zxid()),
                latest.agreeing(),
                latest.differing(),
                latest.uncompared(),
                latest.copies(),
                latest.timesAstray());
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static List<NodeView.Peer> peers(ReplicaStatus status, NodeConfig config, AdvertisedPorts own) {
        Quorums quorums = new Quorums(status.active(), status.pending());
        SortedSet<Long> ids = new TreeSet<>(status.active().members().keySet());
        ids.addAll(quorums.newest().members().keySet());
        ids.add(config.id());
        List<NodeView.Peer> peers = new ArrayList<>();
        for (long id : ids) {
            Member member = id == config.id() && quorums.member(id) == null ? config.self() : quorums.member(id);
            String host = member == null ? Endpoint.ANY_HOST : member.host();
            boolean self = id == config.id();
            AdvertisedPorts ports =
                    self ? own : AdvertisedPorts.parse(status.advertisements().getOrDefault(id, ""));
            Endpoint client = self || member == null || member.client() == null ? ports.client() : member.client();
            // This node's own wildcards stay, since the caller knows better how it is reached.
            String reachedAt = self ? null : host;
            peers.add(new NodeView.Peer(
                    id,
                    status.standalone() || quorums.isVoter(id) ? "voter" : "observer",
                    host,
                    address(client, reachedAt),
                    address(ports.secureClient(), reachedAt),
                    address(ports.agent(), reachedAt),
                    ports.agent() != null && ports.agentTls(),
                    ports.barriers()));
        }
        return peers;
    }

    private static @Nullable String address(@Nullable Endpoint port, @Nullable String host) {
        if (port == null) {
            return null;
        }
        return (host == null ? port : port.on(host)).toString();
    }

    private static NodeView.Learner learner(ReplicaStatus.Learner learner, ReplicaStatus status) {
        AdvertisedPorts ports = AdvertisedPorts.parse(status.advertisements().getOrDefault(learner.id(), ""));
        String host = learner.address();
        NodeView.Peer peer = new NodeView.Peer(
                learner.id(),
                status.active().isVoter(learner.id()) ? "voter" : "observer",
                host,
                address(ports.client(), host),
                address(ports.secureClient(), host),
                address(ports.agent(), host),
                ports.agentTls(),
                ports.barriers());
        return new NodeView.Learner(
                learner.id(),
                learner.address(),
                learner.observer(),
                learner.quorate(),
                learner.upToDate(),
                Zxid.hex(learner.ackedZxid()),
                learner.lag(),
                learner.backlogBytes(),
                learner.syncProgress(),
                learner.ackMillis(),
                learner.silentMillis(),
                learner.quorate() ? peer : null);
    }

    private static NodeView.Load load(NodeState state) {
        ClientStats clients = state.clients();
        return new NodeView.Load(
                clients.connections(),
                clients.outstanding(),
                clients.traffic().packetsReceived(),
                clients.traffic().packetsSent(),
                clients.traffic().averageLatencyMillis(),
                clients.traffic().maxLatencyMillis(),
                state.tree().znodes(),
                state.tree().dataBytes(),
                state.tree().ephemerals(),
                state.tree().sessions(),
                clients.watches(),
                state.tree().digestMismatches());
    }
}
