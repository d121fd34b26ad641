package io.quorate.cli.inspect;

import picocli.CommandLine.Command;

/** The group of offline commands. */
@Command(
        name = "inspect",
        description = "Looks inside logs and snapshots, with no server running. Only repair writes.",
        footer = {"Example:", "  quorate inspect verify /var/lib/zookeeper"},
        subcommands = {
            LogCommand.class,
            SnapshotCommand.class,
            TreeCommand.class,
            HistoryCommand.class,
            DuCommand.class,
            SessionsCommand.class,
            DiffCommand.class,
            VerifyCommand.class,
            RepairCommand.class
        })
public final class InspectCommand {}
