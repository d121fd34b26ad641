package io.quorate.cli.kube;

import picocli.CommandLine;

@CommandLine.Command(
        name = "kube",
        description = "Rolls and scales a Kubernetes StatefulSet without losing the quorum.",
        subcommands = {RollCommand.class, ScaleCommand.class},
        footer = {"Example:", "  quorate kube roll zk --namespace data"})
final class KubeCommand {}
