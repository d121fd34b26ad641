package io.quorate.cli.doctor.rules;

import io.quorate.agent.api.recording.Event;
import io.quorate.agent.api.recording.EventCause;
import io.quorate.agent.api.recording.EventKind;
import io.quorate.cli.doctor.evidence.History;
import io.quorate.cli.doctor.evidence.Wording;
import io.quorate.cli.doctor.rules.Finding.Severity;
import io.quorate.cli.doctor.rules.Scene.Seen;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Faults that a log names, and that lie between two nodes: one refuses the other's certificate, login or epoch. */
final class PeerFaults {
    /** The most telling first. */
    private static final List<EventCause> TLS = List.of(
            EventCause.TLS_NAME_MISMATCH,
            EventCause.TLS_EXPIRED,
            EventCause.TLS_UNTRUSTED,
            EventCause.TLS_ONE_SIDED,
            EventCause.TLS_REJECTED,
            EventCause.TLS_FAILED);
    /** Apache calls a peer at least once a minute. */
    private static final long RETRY_MILLIS = 65_000;

    private static final int MIN_RETRIES = 3;

    private PeerFaults() {}

    static List<Suspicion> find(Scene scene) {
        List<Seen> faults = scene.during(EventKind.FAULT, scene.window);
        List<Suspicion> found = new ArrayList<>();
        tls(scene, having(faults, TLS), found);
        List<Seen> logins = having(faults, List.of(EventCause.SASL_FAILED));
        if (!logins.isEmpty()) {
            String summary = "the nodes do not accept each other's SASL logins";
            found.add(between(scene, Cause.SASL_FAILED, commonParty(logins), summary, logins, true));
        }
        for (NodeStory node : scene.nodes) {
            List<Seen> own =
                    faults.stream().filter(seen -> seen.node() == node.id).toList();
            epoch(scene, node, having(own, List.of(EventCause.LEADER_EPOCH_BEHIND)), found);
            List<Seen> alone = having(own, List.of(EventCause.STANDALONE));
            boolean member = scene.members != null ? scene.members.voters().size() > 1 : anotherElects(scene, node);
            if (!alone.isEmpty()
                    && member
                    && node.next(EventKind.LOOKING, last(alone).millis()) == null) {
                String summary = "node " + node.id + " runs standalone, beside a cluster, and takes writes of its own";
                found.add(
                        Scene.shownBy(Cause.CONFIG_MISMATCH, node.id, Severity.CRITICAL, summary, alone)
                                .withRemedy(
                                        "Stop it, and save what clients wrote to it with `quorate backup`. Then give it the server lines of the"
                                                + " others and an empty data directory, so that its own writes cannot win an election."));
            }
        }
        return found;
    }

    private static boolean anotherElects(Scene scene, NodeStory node) {
        return scene.others(node.id).stream().anyMatch(other -> other.has(EventKind.LOOKING, scene.window));
    }

    static List<Seen> having(List<Seen> events, List<EventCause> causes) {
        return events.stream()
                .filter(seen -> causes.contains(seen.event().cause()))
                .toList();
    }

    private static Seen last(List<Seen> events) {
        return events.get(events.size() - 1);
    }

    private static void tls(Scene scene, List<Seen> faults, List<Suspicion> found) {
        if (faults.isEmpty()) {
            return;
        }
        List<Seen> telling = faults.stream()
                .sorted(Comparator.comparingInt(
                                (Seen seen) -> TLS.indexOf(seen.event().cause()))
                        .thenComparing(seen -> !seen.event().detail().contains("<")))
                .toList();
        EventCause cause = telling.get(0).event().cause();
        Long named = refused(faults);
        Long node = named != null ? named : onlyOneNotRefusing(scene, faults);
        String whose = node == null ? "a member's certificate" : "the certificate of node " + node;
        String summary = switch (cause) {
            case TLS_NAME_MISMATCH ->
                whose + " lacks the name or address by which its peer knows it ("
                        + telling.get(0).event().detail() + ")";
            case TLS_EXPIRED -> whose + " has ended, or has not begun";
            case TLS_UNTRUSTED ->
                "quorum TLS fails, because a certificate is missing or its issuer is not in the peer's trust store";
            case TLS_ONE_SIDED -> "one end of a link between nodes speaks TLS, and the other does not";
            case TLS_REJECTED -> "a peer refuses " + whose;
            default -> "TLS handshakes between nodes fail";
        };
        String remedy = switch (cause) {
            case TLS_NAME_MISMATCH ->
                "Reissue the certificate with the name in <angle brackets> among its subject alternative names. Quorate wants the"
                        + " host of the member's server line. Apache also wants a caller's address, or with fips-mode=false that"
                        + " address's reverse DNS name, so there either add the address or repair the PTR record."
                        + " Restart only the node that gets a new certificate.";
            case TLS_EXPIRED ->
                "Check the clocks. Renew the certificate in ssl.quorum.keyStore.location, from an issuer that the others trust, and"
                        + " restart that node first. Restart no node that still serves: links that are up need no handshake.";
            case TLS_UNTRUSTED ->
                "Put the issuer of every member's certificate into ssl.quorum.trustStore.location on all nodes, the old and the new during a"
                        + " rotation; `keytool -list -v` shows both. Restart only the corrected nodes, one at a time.";
            case TLS_ONE_SIDED ->
                "Make sslQuorum agree on all nodes, and restart only the odd one. To turn TLS on without an outage, first set"
                        + " portUnification=true everywhere. A health check that dials the peer ports in plain text leaves the same lines.";
            case TLS_REJECTED ->
                "The peer's log at that time says why: the names, the dates or the issuer. " + Cause.TLS_FAILED.remedy;
            default -> Cause.TLS_FAILED.remedy;
        };
        boolean fromMember = cause != EventCause.TLS_ONE_SIDED && cause != EventCause.TLS_FAILED;
        found.add(between(scene, Cause.TLS_FAILED, node, summary, telling, fromMember)
                .withRemedy(remedy));
    }

    /** Where the lines name no peer, and several nodes refuse a certificate, it is that of the one that refuses none. */
    private static @Nullable Long onlyOneNotRefusing(Scene scene, List<Seen> faults) {
        Set<Long> refusing = having(faults, List.of(EventCause.TLS_NAME_MISMATCH, EventCause.TLS_EXPIRED)).stream()
                .map(Seen::node)
                .collect(Collectors.toSet());
        List<Long> rest = scene.nodes.stream()
                .map(node -> node.id)
                .filter(id -> !refusing.contains(id))
                .toList();
        return refusing.size() > 1 && rest.size() == 1 && !scene.servesAtEnd(scene.node(rest.get(0)))
                ? rest.get(0)
                : null;
    }

    /** The one node whose certificate is refused, or else the one that is party to every failure. */
    private static @Nullable Long refused(List<Seen> faults) {
        Set<Long> holders = faults.stream()
                .filter(seen -> seen.event().cause() != EventCause.TLS_FAILED
                        && seen.event().cause() != EventCause.TLS_ONE_SIDED)
                .map(seen -> seen.event().cause() == EventCause.TLS_REJECTED
                        ? Long.valueOf(seen.node())
                        : seen.event().peer())
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        return holders.size() == 1 ? holders.iterator().next() : commonParty(faults);
    }

    private static @Nullable Long commonParty(List<Seen> faults) {
        Set<Long> common = null;
        for (Seen seen : faults) {
            Long peer = seen.event().peer();
            if (peer != null) {
                List<Long> pair = List.of(seen.node(), peer);
                common = common == null ? new TreeSet<>(pair) : common;
                common.retainAll(pair);
            }
        }
        return common != null && common.size() == 1 ? common.iterator().next() : null;
    }

    /** A node that serves and keeps turning a member away has lost that member. A port scan does no such harm. */
    private static Suspicion between(
            Scene scene, Cause cause, @Nullable Long culprit, String summary, List<Seen> faults, boolean fromMember) {
        NodeStory out = null;
        boolean critical = false;
        for (NodeStory node : scene.nodes) {
            List<Event> own = faults.stream()
                    .filter(seen -> seen.node() == node.id)
                    .map(Seen::event)
                    .sorted(Comparator.comparingLong(Event::lastMillis))
                    .toList();
            if (own.isEmpty()) {
                continue;
            }
            long latest = own.get(own.size() - 1).lastMillis();
            out = Service.outSince(node, latest) ? node : out;
            boolean goingOn = fromMember
                    && scene.nodes.size() == 1
                    && scene.window.toMillis() - latest <= RETRY_MILLIS
                    && own.stream().mapToLong(Event::count).sum() >= MIN_RETRIES;
            critical |= out != null || goingOn || Failures.keptOut(scene, node, own);
        }
        // The node that is refused may log nothing about it.
        if (out == null
                && fromMember
                && culprit != null
                && scene.node(culprit).source() != History.Source.NONE
                && Service.outSince(
                        scene.node(culprit),
                        faults.stream()
                                .mapToLong(seen -> seen.event().lastMillis())
                                .max()
                                .orElse(0))) {
            out = scene.node(culprit);
            critical = true;
        }
        Suspicion suspicion =
                Scene.shownBy(cause, culprit, critical ? Severity.CRITICAL : Severity.WARNING, summary, faults);
        return out == null ? suspicion : Failures.lasting(out, suspicion);
    }

    /** An election settles the odd refusal by itself. */
    private static void epoch(Scene scene, NodeStory node, List<Seen> refusals, List<Suspicion> found) {
        if (refusals.isEmpty()) {
            return;
        }
        boolean out = Service.outSince(node, last(refusals).event().lastMillis());
        boolean critical = out
                || Failures.keptOut(
                        scene, node, refusals.stream().map(Seen::event).toList());
        if (!critical
                && refusals.stream().mapToLong(seen -> seen.event().count()).sum() < MIN_RETRIES) {
            return;
        }
        Long leader = last(refusals).event().peer();
        String who = "node " + node.id;
        String summary = who + " refuses its leader" + (leader == null ? "" : ", " + Wording.node(leader) + ",")
                + " whose epoch is below the one that it has accepted: the leader's side was wiped or restored, and "
                + who
                + " may hold the newer history";
        // The others' zxids repeat those of the old history, so a leader would send them only what seems to be missing.
        String remedy = "Do not wipe " + who
                + ". Stop the clients' writes, and copy every node's data directory. What the others took since will be"
                + " dropped, so save that with `quorate export`. To keep the history of " + who
                + ", leave it running, stop all other voters, move their version-2 folders aside, and start them one at a"
                + " time, each once the one before serves. With their files they would rejoin with a wrong tree. Only if"
                + " the others were restored on purpose, empty " + who + " instead.";
        Suspicion suspicion = Scene.shownBy(
                        Cause.LEADER_BEHIND,
                        leader != null ? leader : node.id,
                        critical ? Severity.CRITICAL : Severity.WARNING,
                        summary,
                        refusals)
                .withRemedy(
                        out
                                ? remedy
                                : "It has joined a leader since. Check with `quorate status` that the cluster has the history that you expect.");
        found.add(out ? Failures.lasting(node, suspicion) : suspicion);
    }
}
