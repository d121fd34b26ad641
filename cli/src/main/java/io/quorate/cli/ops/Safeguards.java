package io.quorate.cli.ops;

import io.quorate.cli.Options;
import io.quorate.cli.cluster.ClusterView;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.context.Setting;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import io.quorate.cli.output.Result;
import io.quorate.cli.plan.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The backup before a rollout, and the comparison after it. */
final class Safeguards {
    private Safeguards() {}

    static String backUp(Run run, @Nullable Path chosen) throws IOException, InterruptedException {
        Path file = chosen == null ? run.folder().resolve("backup.tar.gz") : chosen.toAbsolutePath();
        try {
            run.invocation().call(List.of("backup", file.toString()));
            return "the backup is " + file;
        } catch (CliException e) {
            ClusterView view = run.cluster().observeMembers();
            if (e.exitCode() != ExitCode.FAILED || view.nodes().stream().anyMatch(NodeReport::hasAgent)) {
                throw e;
            }
            run.say("exporting the znodes instead of the files: " + e.getMessage());
            return export(run, view, chosen == null ? run.folder().resolve("export.jsonl") : file);
        }
    }

    /** All that can be had of Apache's data from another machine. */
    private static String export(Run run, ClusterView view, Path file) throws IOException, InterruptedException {
        Map<Setting, String> wholeTree = run.cluster().sessionTarget(view).settings();
        Options options = new Options(null, wholeTree, false, true, false, false);
        String advice =
                "Give credentials that can read every znode. Or back up on a node, with 'quorate backup FILE --from ZOO_CFG', and add --no-backup.";
        try {
            if (run.invocation()
                            .withOptions(options)
                            .call(List.of("export", "/", "-o", file.toString()))
                            .exitCode()
                    == ExitCode.OK) {
                return "the znodes are exported to " + file;
            }
        } catch (CliException e) {
            throw CliException.refused("no backup could be taken: " + e.getMessage())
                    .advise(advice);
        }
        throw CliException.refused("no backup could be taken: some znodes cannot be read")
                .advise(advice);
    }

    static String compare(Run run) throws IOException, InterruptedException {
        Result result = run.invocation().call(List.of("consistency"));
        if (result.exitCode() != ExitCode.OK) {
            run.console().show(result);
            throw CliException.failed("the replicas were not found to agree");
        }
        return "the replicas agree";
    }
}
