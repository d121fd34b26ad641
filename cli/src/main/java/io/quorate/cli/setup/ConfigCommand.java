package io.quorate.cli.setup;

import picocli.CommandLine;

@CommandLine.Command(
        name = "config",
        description = "Shows, compares and checks the settings of a cluster, or checks zoo.cfg files.",
        footer = {"Example:", "  quorate config check /etc/quorate/zoo.cfg"},
        subcommands = {ConfigShowCommand.class, ConfigDiffCommand.class, ConfigCheckCommand.class})
final class ConfigCommand {}
