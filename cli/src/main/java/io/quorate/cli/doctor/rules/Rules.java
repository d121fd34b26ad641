package io.quorate.cli.doctor.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Every rule, in the order in which they run. Those that only say what is missing come last. */
final class Rules {
    /** Looks at the scene, and at what the rules before it have found. */
    private interface Rule {
        List<Suspicion> find(Scene scene, List<Suspicion> known);
    }

    private static final List<Rule> ALL = List.of(
            alone(Failures::find),
            alone(PeerFaults::find),
            alone(Flapping::find),
            alone(Waits::find),
            alone(Rivals::find),
            alone(Configs::find),
            alone(Replicas::find),
            alone(Links::find),
            Dials::find,
            alone(Storms::find),
            LoneLog::find,
            Stranded::find,
            alone(ClientFaults::find),
            Delays::find,
            alone(Outlook::find),
            alone(Capacity::find),
            alone(Settings::find),
            Syncs::find,
            alone(Access::find),
            alone(Departures::find),
            Absences::find,
            Leadership::find,
            Unexplained::find,
            // Neither of these explains an outage, so the rules above are not to know of them.
            alone(Laxities::find),
            alone(Overloads::find));

    private Rules() {}

    private static Rule alone(Function<Scene, List<Suspicion>> rule) {
        return (scene, known) -> rule.apply(scene);
    }

    static List<Suspicion> run(Scene scene) {
        List<Suspicion> found = new ArrayList<>();
        for (Rule rule : ALL) {
            found.addAll(rule.find(scene, List.copyOf(found)));
        }
        return found;
    }
}
