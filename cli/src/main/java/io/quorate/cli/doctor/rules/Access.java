package io.quorate.cli.doctor.rules;

import io.quorate.agent.api.ShutPort;
import io.quorate.agent.api.ShutPort.Reason;
import io.quorate.cli.doctor.evidence.Present;
import io.quorate.cli.doctor.rules.Finding.Severity;
import io.quorate.cli.output.Text;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Nodes that would not answer this host. That says why they could not be asked, and never that they are down. */
final class Access {
    private Access() {}

    static List<Suspicion> find(Scene scene) {
        Map<Reason, List<ShutPort>> byReason = new EnumMap<>(Reason.class);
        for (ShutPort port : scene.evidence.shutPorts()) {
            if (port.node() == null || !scene.node(port.node()).is(Present.State.DOWN)) {
                byReason.computeIfAbsent(port.reason(), reason -> new ArrayList<>())
                        .add(port);
            }
        }
        List<Suspicion> found = new ArrayList<>();
        byReason.forEach((reason, ports) -> found.add(shut(scene, reason, ports)));
        withoutAddress(scene, found);
        return found;
    }

    private static Suspicion shut(Scene scene, Reason reason, List<ShutPort> ports) {
        Long node = ports.size() == 1 ? ports.get(0).node() : null;
        List<String> lines = new ArrayList<>();
        // With every port shut, nothing shows that a client is served.
        boolean allSeen = scene.nodes.stream().filter(NodeStory::servesNow).count()
                > scene.evidence.shutPorts().size();
        for (ShutPort port : ports) {
            NodeStory story = port.node() == null ? null : scene.node(port.node());
            lines.add((story == null ? "" : "node " + story.id + " at ") + port.address() + ": " + port.describe());
            if (story != null && story.answers()) {
                lines.add("asked in another way, node " + story.id + " is "
                        + Text.word(story.present().state()));
            }
            // An election port tells a node's role, and not whether it serves.
            allSeen &= story != null && story.servesNow() && story.counter(Present.ZNODES) != null;
        }
        String where = node != null
                ? "node " + node
                : Text.list(ports.stream().map(ShutPort::address).toList());
        return switch (reason) {
            case CONNECTION_LIMIT ->
                scene.standing(
                                Cause.CONNECTION_LIMIT,
                                node,
                                Severity.CRITICAL,
                                "connections from this host to " + where
                                        + " are closed at once, as they are at maxClientCnxns"
                                        + (running(scene, ports) ? "" : " or by a proxy with nothing behind it"),
                                lines)
                        .withRemedy(limitRemedy(scene, ports.get(0).node()));
            case CERTIFICATE_ENDED ->
                scene.standing(
                                Cause.CERTIFICATE_EXPIRY,
                                node,
                                Severity.CRITICAL,
                                "the certificate of " + where
                                        + " is not valid now, so clients cannot connect, although the server runs",
                                lines)
                        .withRemedy("Put a current certificate into the file that ssl.keyStore.location names. Quorate"
                                + " takes it up by itself; Apache needs client.certReload=true, or a restart of one node at a time."
                                + " If init made the authority: quorate cert issue HOST --node ID");
            case LEFT_OUT -> leftOut(scene, where, lines);
            default ->
                scene.standing(
                                Cause.CANNOT_ASK,
                                node,
                                allSeen ? Severity.WARNING : Severity.CRITICAL,
                                "the client port of " + where + " cannot be asked: " + reason.words(),
                                lines)
                        .withRemedy(reason.advice() + " Then run doctor again. Restart nothing on this evidence.");
        };
    }

    /** An Apache server without a leader says nothing of itself, so only the others' emptiness can give them away. */
    private static Suspicion leftOut(Scene scene, String where, List<String> lines) {
        Side rulers =
                Side.of(scene, scene.nodes.stream().filter(NodeStory::servesNow).toList());
        String those = Text.nodes(rulers.ids());
        return scene.standing(
                        Cause.SECOND_ENSEMBLE,
                        null,
                        rulers.bare() ? Severity.CRITICAL : Severity.WARNING,
                        those + " serve" + (rulers.bare() ? " an empty tree" : "") + ", and leave out the server at "
                                + where + ", which may hold the cluster's history",
                        lines)
                .withRemedy("Change nothing on the server at " + where
                        + " until `quorate inspect verify DATADIR` there has shown"
                        + " what it holds. If that is the cluster's data, stop " + those
                        + ", move their version-2 folders aside,"
                        + " give them its server lines, and start them one at a time, each once the one before serves. "
                        + Reason.LEFT_OUT.advice());
    }

    private static boolean running(Scene scene, List<ShutPort> ports) {
        return ports.stream()
                .allMatch(port -> port.node() != null && scene.node(port.node()).answers());
    }

    private static String limitRemedy(Scene scene, @Nullable Long node) {
        Long limit = node == null ? null : scene.node(node).number("maxClientCnxns");
        return "Find the process on this host that holds the connections with `ss -tnp`, and make it keep one session."
                + " If they are meant, set maxClientCnxns=" + (limit == null || limit == 0 ? 240 : 4 * limit)
                + " and restart one node at a time. The servers are not at fault. " + Reason.CONNECTION_LIMIT.advice();
    }

    /** Members for which there was no address to try, and of which no probe told anything. */
    private static void withoutAddress(Scene scene, List<Suspicion> found) {
        List<NodeStory> unasked = scene.nodes.stream()
                .filter(node -> node.is(Present.State.UNASKED))
                .filter(node -> scene.evidence.shutPorts().stream()
                        .noneMatch(port -> Long.valueOf(node.id).equals(port.node())))
                .toList();
        if (unasked.isEmpty()) {
            return;
        }
        long followers =
                scene.members == null ? Long.MAX_VALUE : scene.members.voters().size() - 1L;
        boolean vouchedFor = scene.nodes.stream()
                .map(node -> node.counter(Present.SYNCED_FOLLOWERS))
                .anyMatch(synced -> synced != null && synced >= followers);
        List<Long> ids = unasked.stream().map(node -> node.id).toList();
        found.add(scene.standing(
                Cause.CANNOT_ASK,
                ids.size() == 1 ? ids.get(0) : null,
                vouchedFor ? Severity.WARNING : Severity.CRITICAL,
                Text.nodes(ids) + " could not be asked, and may well be serving",
                unasked.stream()
                        .map(node -> "node " + node.id + ": " + node.present().reason())
                        .toList()));
    }
}
