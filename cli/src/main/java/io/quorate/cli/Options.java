package io.quorate.cli;

import io.quorate.cli.context.Setting;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The global options, as they were typed. */
public record Options(
        @Nullable String context,
        Map<Setting, String> settings,
        boolean json,
        boolean yes,
        boolean dryRun,
        boolean debug) {
    static final Options NONE = new Options(null, Map.of(), false, false, false, false);

    /** The options of a command that runs inside another. One that names its own cluster inherits no credentials. */
    Options within(Options outer) {
        boolean ownCluster = namesCluster();
        Map<Setting, String> merged = new EnumMap<>(Setting.class);
        if (!ownCluster) {
            merged.putAll(outer.settings);
        }
        merged.putAll(settings);
        return new Options(
                ownCluster ? context : outer.context,
                merged,
                json || outer.json,
                yes || outer.yes,
                dryRun || outer.dryRun,
                debug || outer.debug);
    }

    /** Whether a cluster was named in so many words, and not left to the environment or the current context. */
    public boolean namesCluster() {
        return context != null || settings.containsKey(Setting.SERVER);
    }
}
