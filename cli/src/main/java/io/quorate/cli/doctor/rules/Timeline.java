package io.quorate.cli.doctor.rules;

import io.quorate.agent.api.recording.Event;
import io.quorate.agent.api.recording.EventKind;
import io.quorate.cli.doctor.evidence.Evidence;
import io.quorate.cli.doctor.evidence.Span;
import io.quorate.cli.doctor.evidence.Wording;
import io.quorate.cli.doctor.rules.Scene.Seen;
import io.quorate.cli.output.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All nodes' events in one order, with repeats collapsed and each election tied to what led to it. */
public final class Timeline {
    private static final long REPEAT_WITHIN_MILLIS = 30_000;
    private static final Set<EventKind> MINOR = EnumSet.of(
            EventKind.PEER_CONTACT,
            EventKind.LOG_GAP,
            EventKind.VOTED,
            EventKind.ELECTION_ENDED,
            EventKind.SERVED,
            EventKind.LISTENING);
    private static final Set<EventKind> DELAYS = EnumSet.of(EventKind.GC_PAUSE, EventKind.STALL, EventKind.SLOW_FSYNC);
    /** In the order in which they explain an election. A stop may be that of a follower, earlier in a roll. */
    private static final List<EventKind> PLANNED =
            List.of(EventKind.HANDED_OVER, EventKind.ZXID_ROLLOVER, EventKind.STOPPED, EventKind.MEMBERSHIP_CHANGED);

    /**
     * One line.
     *
     * @param because for an election, what came just before it
     */
    public record Entry(long node, Event event, @Nullable String because) {}

    private Timeline() {}

    /** Without {@code everything}, votes and short delays that broke no link are left out. */
    public static List<Entry> of(Evidence evidence, boolean everything) {
        Scene scene = new Scene(evidence);
        long shortest = everything ? 0 : Math.min(500, scene.budgets.syncMillis() / 10);
        List<Incident> incidents = scene.incidents();
        Set<Seen> exhibits = incidents.stream()
                .flatMap(incident -> incident.breaks().stream().map(Incident.Judged::blame))
                .filter(Objects::nonNull)
                .flatMap(blame -> blame.exhibits().stream())
                .collect(Collectors.toSet());
        List<Seen> events = new ArrayList<>();
        for (NodeStory node : scene.nodes) {
            events.addAll(collapse(
                    node.id,
                    node.evidence.events().stream()
                            .filter(event -> event.lastMillis() >= scene.window.fromMillis())
                            .filter(event -> everything || !MINOR.contains(event.kind()))
                            .filter(event -> !DELAYS.contains(event.kind())
                                    || event.durationMillis() >= shortest
                                    || exhibits.contains(new Seen(node.id, event)))
                            .toList()));
        }
        events.sort(Comparator.comparingLong(Seen::millis));
        List<Entry> entries = new ArrayList<>();
        long previousElection = Long.MIN_VALUE / 2;
        int passed = 0;
        for (Seen seen : events) {
            String because = null;
            if (seen.event().kind() == EventKind.LEADER_ELECTED) {
                while (passed < incidents.size() && incidents.get(passed).span().fromMillis() <= seen.millis()) {
                    passed++;
                }
                because = because(scene, incidents.subList(0, passed), new Span(previousElection + 1, seen.millis()));
                previousElection = seen.millis();
            }
            entries.add(new Entry(seen.node(), seen.event(), because));
        }
        return entries;
    }

    /** A retry loop folds up, because a node's repeats are counted until it starts or serves again. */
    private static List<Seen> collapse(long node, List<Event> events) {
        List<Event> kept = new ArrayList<>();
        Map<List<?>, Integer> open = new HashMap<>();
        for (Event event : events) {
            List<?> key = Arrays.asList(event.kind(), event.peer(), event.detail());
            Integer at = open.get(key);
            if (NodeStory.serves(event) || event.kind() == EventKind.STARTED) {
                open.clear();
                kept.add(event);
            } else if (at != null
                    && !DELAYS.contains(event.kind())
                    && event.timeMillis() - kept.get(at).lastMillis() <= REPEAT_WITHIN_MILLIS) {
                kept.set(at, kept.get(at).repeatedBy(event));
            } else {
                open.put(key, kept.size());
                kept.add(event);
            }
        }
        return Scene.seen(node, kept);
    }

    private static String because(Scene scene, List<Incident> earlier, Span term) {
        Incident incident = lastFall(earlier, term);
        List<String> faults = incident == null ? List.of() : faults(scene, incident);
        if (!faults.isEmpty()) {
            return String.join("; ", faults);
        }
        long near = incident == null ? term.toMillis() : incident.span().fromMillis();
        Span around = new Span(
                Math.max(term.fromMillis(), near - scene.budgets.syncMillis()), term.toMillis() + Blame.SLACK_MILLIS);
        for (EventKind kind : PLANNED) {
            List<Seen> plans = scene.during(kind, around);
            if (!plans.isEmpty()) {
                Seen plan = plans.stream()
                        .filter(seen -> kind == EventKind.STOPPED && seen.millis() <= term.toMillis())
                        .max(Comparator.comparingLong(Seen::millis))
                        .orElseGet(() -> Collections.min(plans, Comparator.comparingLong(Seen::millis)));
                return "node " + plan.node() + " " + Wording.describe(plan.event());
            }
        }
        if (incident == null) {
            return scene.during(EventKind.STARTED, term).isEmpty() ? "nothing on record" : "the nodes started";
        }
        Break first = incident.breaks().get(0).broken();
        return incident.unexplained()
                ? "node " + first.reporter().id + " " + Wording.describe(first.event())
                : "node " + first.leader().id + ", the leader, was stopped";
    }

    private static @Nullable Incident lastFall(List<Incident> earlier, Span term) {
        Incident latest = null;
        for (int i = earlier.size() - 1; i >= 0 && earlier.get(i).span().toMillis() >= term.fromMillis(); i--) {
            if (earlier.get(i).leaderFell()) {
                return earlier.get(i);
            }
            latest = latest == null ? earlier.get(i) : latest;
        }
        return latest;
    }

    private static List<String> faults(Scene scene, Incident incident) {
        Map<Cause, List<Incident.Judged>> byCause = new EnumMap<>(Cause.class);
        for (Incident.Judged each : incident.breaks()) {
            if (each.blame() != null && each.blame().cause() != null) {
                byCause.computeIfAbsent(each.blame().cause(), cause -> new ArrayList<>())
                        .add(each);
            }
        }
        List<String> faults = new ArrayList<>();
        byCause.forEach((cause, breaks) -> {
            Set<Long> nodes = Flapping.culprits(scene, incident, cause, breaks);
            faults.add(Text.word(cause) + (nodes.isEmpty() ? "" : " (" + Text.nodes(nodes) + ")"));
        });
        return faults;
    }
}
