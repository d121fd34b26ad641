package io.quorate.cli.setup;

import io.quorate.cli.output.CliException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The ports, directories and user that the operator may choose for the nodes that {@code init} writes. */
final class Layout {
    @Option(names = "--user", paramLabel = "USER", description = "Who runs the nodes. Default: ${DEFAULT-VALUE}.")
    String user = "quorate";

    @Option(names = "--launcher", paramLabel = "PATH", description = "On each host. Default: ${DEFAULT-VALUE}.")
    Path launcher = Path.of("/usr/bin/quorate");

    @Option(names = "--client-port", paramLabel = "PORT", description = "Default: ${DEFAULT-VALUE}.")
    int clientPort = 2181;

    @Option(names = "--quorum-port", paramLabel = "PORT", description = "Default: ${DEFAULT-VALUE}.")
    int quorumPort = 2888;

    @Option(names = "--election-port", paramLabel = "PORT", description = "Default: ${DEFAULT-VALUE}.")
    int electionPort = 3888;

    @Option(names = "--agent-port", paramLabel = "PORT", description = "Default: ${DEFAULT-VALUE}.")
    int agentPort = 8080;

    @Option(names = "--config-dir", paramLabel = "DIR", description = "On each host. Default: ${DEFAULT-VALUE}.")
    Path configDir = Path.of("/etc/quorate");

    @Option(names = "--data-dir", paramLabel = "DIR", description = "On each host. Default: ${DEFAULT-VALUE}.")
    Path dataDir = Path.of("/var/lib/quorate");

    @Option(names = "--data-log-dir", paramLabel = "DIR", description = "For the log, if it has its own disk.")
    @Nullable
    Path dataLogDir;

    @Option(
            names = "--in-place",
            description = "Nodes run from the folders written here, and those on one host count their ports up.")
    boolean inPlace;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command = CommandSpec.create();

    /** Whether one of the command's options was typed. */
    boolean given(String option) {
        return command.commandLine().getParseResult().hasMatchedOption(option);
    }

    /** Refuses these options, which would have no effect for this reason. */
    void refuse(String reason, String... options) {
        for (String option : options) {
            if (given(option)) {
                throw CliException.usage(reason + ", so " + option + " does not fit");
            }
        }
    }

    void refuseInstallation() {
        refuse("the nodes run in place", "--user", "--launcher", "--config-dir", "--data-dir", "--data-log-dir");
    }

    /** What was chosen, or else what the cluster's {@code earlier} nodes were given. */
    NodeFolders.Service service(NodeFolders.@Nullable Service earlier) {
        return new NodeFolders.Service(
                earlier == null || given("--user") ? user : earlier.user(),
                earlier == null || given("--launcher") ? launcher : earlier.launcher());
    }
}
