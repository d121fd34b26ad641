package io.quorate.cli.playbook;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a run needs to go on later, whatever becomes of the playbook's file or the current context.
 *
 * @param settings the cluster, by option name; secrets stay in their files
 * @param directory where exec steps run
 */
record RunRecord(
        String file,
        String text,
        Map<String, List<String>> values,
        Map<String, String> settings,
        String directory,
        @Nullable String webhook) {}
