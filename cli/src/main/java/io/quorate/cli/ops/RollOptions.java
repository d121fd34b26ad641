package io.quorate.cli.ops;

import java.time.Duration;
import picocli.CommandLine.Option;

/** The options of every command that restarts nodes. */
final class RollOptions {
    @Option(names = "--timeout", paramLabel = "TIME", description = "How long to wait for each node (default 90s).")
    Duration timeout = Duration.ofSeconds(90);

    @Option(
            names = "--accept-downtime",
            description = "Go ahead in a cluster of one or two voters, which is down meanwhile.")
    boolean acceptDowntime;
}
