package io.quorate.cli.inspect.tree;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.inspect.print.LineFormat;
import io.quorate.cli.inspect.print.Lines;
import io.quorate.cli.inspect.print.ZnodePrinter;
import io.quorate.cli.inspect.source.Reading;
import io.quorate.cli.inspect.source.StateOptions;
import io.quorate.cli.output.Result;
import io.quorate.cli.znode.Typed;
import io.quorate.tree.DataTree;
import io.quorate.wire.Zxid;
import java.io.IOException;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "tree",
        description = "Lists every znode as a server would load it, or as it was at some point.",
        footer = {"Example:", "  quorate inspect tree /var/lib/zookeeper /brokers --at 2025-03-01T12:00:00Z"})
public final class TreeCommand implements Command.ReadOnly {
    @Mixin
    private StateOptions state = new StateOptions();

    @Parameters(index = "1", arity = "0..1", paramLabel = "ZNODE", description = "Only this subtree.")
    private String top = "/";

    @Option(names = "--depth", paramLabel = "N", description = "Go at most N levels down.")
    private int depth = Integer.MAX_VALUE;

    @Option(names = "--max-data", paramLabel = "N", description = Lines.MAX_DATA_HELP)
    private int maxData = Lines.DEFAULT_DATA_BYTES;

    @Override
    public Result run(Invocation invocation) throws IOException {
        try (Reading reading = new Reading(invocation.console());
                Lines lines = LineFormat.open(invocation, Typed.atLeast(0, maxData, "--max-data"))) {
            DataTree tree = state.tree(invocation, reading);
            if (invocation.console().terminal()) {
                invocation.console().remark("At ", Zxid.hex(tree.lastZxid()), ":");
            }
            new ZnodePrinter(lines).printAll(tree, top, Typed.atLeast(0, depth, "--depth"));
            return new Result.Silent(reading.outcome());
        }
    }
}
