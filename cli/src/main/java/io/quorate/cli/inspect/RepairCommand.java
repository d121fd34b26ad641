package io.quorate.cli.inspect;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.Cluster;
import io.quorate.cli.inspect.source.Reading;
import io.quorate.cli.inspect.source.Source;
import io.quorate.cli.inspect.source.SourceOptions;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.storage.disk.FileProblem;
import io.quorate.storage.history.Examination;
import io.quorate.storage.rebuild.NodeDirectory;
import io.quorate.storage.rebuild.Purpose;
import io.quorate.storage.rebuild.Repair;
import io.quorate.storage.rebuild.RepairPlan;
import io.quorate.storage.rebuild.RepairPlan.Strategy;
import io.quorate.storage.rebuild.Undo;
import io.quorate.wire.Zxid;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "repair",
        description = "Makes a stopped node's files usable again. The originals are set aside.",
        footer = {"Example:", "  quorate inspect repair /var/lib/zookeeper --dry-run"})
final class RepairCommand implements Command.Changing {
    private static final String UNDONE = "The repair was undone.";

    @Mixin
    private SourceOptions files = new SourceOptions();

    @Option(
            names = "--cut",
            description = "Cut a member's history at the damage, instead of emptying it for its peers to fill.")
    private boolean cut;

    @Option(names = "--undo", description = "Take back the last repair, unless a server has run since.")
    private boolean undo;

    /** A plan; or, with the folder that holds the originals, what was done. */
    record Outcome(
            Strategy strategy,
            List<Finding> problems,
            List<String> steps,
            String lastZxid,
            @Nullable String originals) implements Result {
        @Override
        public void print(Page page) {
            if (originals != null) {
                page.line("Repaired. The originals are in ", originals, "; --undo puts them back.");
            } else {
                problems.forEach(problem -> problem.print(page));
                steps.forEach(step -> page.line("  - ", step));
            }
            page.line(
                    switch (strategy) {
                        case NONE -> "Nothing needs repair.";
                        case TIDY -> "Nothing is lost: the history still ends at " + lastZxid + ".";
                        case RESYNC ->
                            "The node will resync: it starts empty, does not vote, and copies the leader's state.";
                        case CUT -> "All that was written after " + lastZxid + " is lost to this node.";
                    });
        }
    }

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException {
        Source source = files.ofNode().whole();
        Purpose finished = Rebuilding.prepare(invocation, source.layout());
        if (finished == Purpose.UNDO && undo) {
            return new Result.Message(UNDONE);
        }
        try (Reading reading = new Reading(invocation.console())) {
            return Rebuilding.explainingFailures(
                    () -> undo ? undo(invocation, source, reading) : repair(invocation, source, reading));
        }
    }

    private Result repair(Invocation invocation, Source source, Reading reading)
            throws IOException, InterruptedException {
        Repair repair = new Repair(reading.disk(), new NodeDirectory(source.layout(), source.settings(), null));
        Examination found = repair.found();
        FileProblem damage = found.damage();
        if (damage != null && damage.kind() == FileProblem.Kind.MISPLACED_FILE) {
            throw Reading.unusable(damage);
        }
        if (damage != null && source.logs().isEmpty() && !files.namesLogDir() && !RepairPlan.isEmptied(found)) {
            throw CliException.refused("there is no log here, and they may be elsewhere. Nothing was changed.")
                    .advise("Give its zoo.cfg, or its log directory with --log-dir.");
        }
        if (damage != null && source.snapshots().isEmpty() && !found.epochs().onFile() && !files.namesLogDir()) {
            throw CliException.refused("there is no snapshot here, so this may be a dataLogDir. Nothing was changed.")
                    .advise("Give the node's zoo.cfg, or its dataDir and --log-dir, even if they are the same.");
        }
        RepairPlan plan = repair.plan(cut);
        Cluster peers = plan.strategy() == Strategy.RESYNC ? RepairPeers.find(invocation, source.path()) : null;
        if (plan.strategy() == Strategy.RESYNC) {
            requireQuorum(invocation, peers, found);
        }
        List<Finding> problems = found.problems().stream().map(Finding::of).toList();
        Outcome shown = new Outcome(plan.strategy(), problems, plan.steps(), Zxid.hex(plan.lastZxid()), null);
        if (plan.strategy() == Strategy.NONE
                || !invocation.confirm(shown, "Repair " + source.layout().dataDir() + "?")) {
            return shown;
        }
        try (Closeable claim = Rebuilding.claim(List.of(source.layout()))) {
            if (!repair.isCurrent()) {
                throw CliException.refused("the files have changed since the plan was made. Nothing was changed.");
            }
            // The question may have waited long for its answer.
            if (peers != null && !invocation.options().yes()) {
                requireQuorum(invocation, peers, found);
            }
            Path originals = repair.carryOut(plan);
            return new Outcome(plan.strategy(), problems, plan.steps(), shown.lastZxid(), originals.toString());
        }
    }

    /** A dry run shows the plan all the same, unless a cluster was named for it to check. */
    private static void requireQuorum(Invocation invocation, @Nullable Cluster peers, Examination found)
            throws InterruptedException {
        String objection =
                peers == null ? "the other voters are not known" : RepairPeers.objection(peers.observe(), found);
        if (objection == null) {
            return;
        }
        String rule = "a member is emptied only while its cluster serves, and " + objection;
        if (invocation.options().dryRun() && !invocation.options().namesCluster()) {
            invocation.console().warn(rule);
            return;
        }
        throw CliException.refused(rule + ". Nothing was changed.")
                .advise("Start the other voters, and name one with -s HOST:PORT. If they are damaged or lost too,"
                        + " quorate recover finds the best history; --cut keeps this node's up to the damage.");
    }

    private static Result undo(Invocation invocation, Source source, Reading reading) throws IOException {
        String folder = new Undo(reading.disk(), source.layout()).folderName();
        Result plan = new Result.Message("The files in set-aside/" + folder + " go back to their places.");
        if (!invocation.confirm(plan, "Undo the repair?")) {
            return plan;
        }
        try (Closeable claim = Rebuilding.claim(List.of(source.layout()))) {
            new Undo(reading.disk(), source.layout()).carryOut();
        }
        return new Result.Message(UNDONE);
    }
}
