package io.quorate.cli.doctor.diag;

import picocli.CommandLine;

@CommandLine.Command(
        name = "diag",
        description = "Shows the figures on pauses, disks and clients.",
        subcommands = {GcCommand.class, FsyncCommand.class, ClientsCommand.class},
        footer = {"Example:", "  quorate -s zk1:2181 diag fsync"})
final class DiagCommand {}
