package io.quorate.cli.inspect.source;

import io.quorate.cli.Invocation;
import io.quorate.tree.DataTree;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The arguments that say which tree to look at. */
public final class StateOptions {
    @Mixin
    private SourceOptions files = new SourceOptions();

    @Option(names = "--at", paramLabel = "ZXID|TIME", description = "As it was then. " + Point.HELP)
    private @Nullable String at;

    public Opened withClients(Invocation invocation, Reading reading) throws IOException {
        return files.withClientsAt(Point.parse(at), invocation, reading);
    }

    public DataTree tree(Invocation invocation, Reading reading) throws IOException {
        return files.at(Point.parse(at), invocation, reading).tree(reading);
    }
}
