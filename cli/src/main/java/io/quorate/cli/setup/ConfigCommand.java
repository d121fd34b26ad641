package io.quorate.cli.setup;

import picocli.CommandLine;

@CommandLine.Command(
        name = "config",
        description = "Lints zoo.cfg files or a live cluster.",
        footer = {"Example:", "  quorate config check /etc/quorate/zoo.cfg"},
        subcommands = ConfigCheckCommand.class)
final class ConfigCommand {}
