package io.quorate.cli.doctor.rules;

import io.quorate.cli.doctor.rules.Finding.Severity;
import java.util.List;

/** Nodes through which a client gets at the tree although their peers would turn it away. */
final class Laxities {
    private Laxities() {}

    static List<Suspicion> find(Scene scene) {
        return scene.evidence.laxities().stream()
                .map(lax -> scene.standing(
                        Cause.LAX_NODE, lax.node(), Severity.CRITICAL, lax.summary(), List.of(lax.summary())))
                .toList();
    }
}
