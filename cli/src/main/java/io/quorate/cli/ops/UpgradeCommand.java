package io.quorate.cli.ops;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.cluster.NodeReport;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Result;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "upgrade",
        description = "Moves every node to another version: checks, a backup, one canary, then the rest.",
        footer = {"Example:", "  quorate upgrade --to 3.9.6 --exec './install 3.9.6' --rollback './install 3.8.6'"})
final class UpgradeCommand implements Command.Changing {
    private static final String APACHE_VERSIONS = "3.";

    @Option(
            names = "--to",
            paramLabel = "VERSION",
            required = true,
            description = "What each node must then report, as status shows it.")
    private String version = "";

    @Mixin
    private RolloutOptions options = new RolloutOptions();

    @Override
    public Result run(Invocation invocation) throws IOException, InterruptedException {
        String wanted = version.strip().replaceFirst("^v(?=[0-9])", "");
        Rollout rollout = new Rollout(invocation, options, null, wanted);
        for (NodeReport node : rollout.engine().view().nodes()) {
            if (wanted.startsWith(APACHE_VERSIONS) && node.implementation() == NodeReport.Implementation.QUORATE) {
                throw CliException.refused("node " + node.id() + " runs Quorate, and " + wanted
                                + " is a version of Apache ZooKeeper")
                        .advise("Use 'quorate migrate --to apache', which checks the way back and keeps the sessions.");
            }
        }
        return rollout.carryOut(List.of(), plan -> {});
    }
}
