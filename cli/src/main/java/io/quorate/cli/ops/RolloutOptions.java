package io.quorate.cli.ops;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that {@code upgrade} and {@code migrate} share. */
final class RolloutOptions {
    @Option(
            names = "--exec",
            paramLabel = "CMD",
            required = true,
            description = "Replaces and restarts one node. Runs here, with QUORATE_NODE_ID and QUORATE_NODE_HOST set.")
    String exec = "";

    @Option(
            names = "--rollback",
            paramLabel = "CMD",
            description = "Puts one node back. After a failure it runs for each node that this run has touched.")
    @Nullable
    String rollback;

    @Option(
            names = "--soak",
            paramLabel = "TIME",
            description = "How long the first node must stay well (default 30s).")
    Duration soak = Duration.ofSeconds(30);

    @Option(names = "--backup", paramLabel = "FILE", description = "Where the backup goes (default: with the journal).")
    @Nullable
    Path backup;

    @Option(names = "--no-backup", description = "Take no backup.")
    boolean noBackup;

    @Mixin
    RollOptions roll = new RollOptions();
}
