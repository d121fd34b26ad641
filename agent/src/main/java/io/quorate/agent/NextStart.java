package io.quorate.agent;

import io.quorate.config.ConfigException;
import io.quorate.config.Differences;
import io.quorate.config.NodeConfig;
import io.quorate.config.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Whether a running node would come back as the same member. A configuration can be valid and still not allow that. */
final class NextStart {
    private NextStart() {}

    /** What would keep it out, or null. {@code linked} says that it now serves with members that could carry on without it. */
    static @Nullable String obstacle(NodeConfig running, boolean linked, Map<String, String> variables) {
        Startup.Verdict verdict = Startup.check(running.file(), variables);
        ConfigException refusal = verdict.refusal();
        if (refusal != null) {
            return String.valueOf(refusal.getMessage());
        }
        NodeConfig next = Objects.requireNonNull(verdict.config());
        if (!running.standalone() && !next.standalone() && next.id() != running.id()) {
            return "it runs as node " + running.id() + ", but the myid in " + next.dataDir() + " says " + next.id();
        }
        for (Path root : List.of(next.dataDir(), next.dataLogDir())) {
            Path folder = Startup.unwritableIn(root);
            if (folder != null) {
                return "it cannot write in " + folder;
            }
        }
        if (linked && usesTls(running) != usesTls(next) && !takesBoth(running) && !takesBoth(next)) {
            return next.file() + " changes sslQuorum, so it could not talk to the other members."
                    + " First restart every member with portUnification=true and sslQuorum as it was";
        }
        return null;
    }

    /** Such a setting is refused before any other is looked at. */
    static boolean asksForWhatOnlyApacheHas(Path zooCfg) {
        Settings settings;
        try {
            settings = Settings.read(zooCfg, Map.of());
        } catch (ConfigException unreadable) {
            return false;
        }
        try {
            Differences.lostBy(settings);
            return false;
        } catch (ConfigException refused) {
            // Apache has no other election either.
            return settings.get("electionAlg", "3").equals("3");
        }
    }

    private static boolean usesTls(NodeConfig config) {
        return config.settings().flag("sslQuorum", false);
    }

    private static boolean takesBoth(NodeConfig config) {
        return config.settings().flag("portUnification", false);
    }
}
