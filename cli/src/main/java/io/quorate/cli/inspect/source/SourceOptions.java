package io.quorate.cli.inspect.source;

import io.quorate.cli.Invocation;
import io.quorate.cli.output.CliException;
import io.quorate.storage.history.StopPoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that say which files to read. */
public final class SourceOptions {
    public static final String PATH_HELP =
            "A data directory, its version-2, a zoo.cfg, one log or snapshot, an archive or a store.";
    public static final String LOG_DIR_HELP = "The dataLogDir, if it is separate and PATH is not a zoo.cfg.";

    @Parameters(index = "0", paramLabel = "PATH", description = PATH_HELP)
    private String path = "";

    @Option(names = "--log-dir", paramLabel = "DIR", description = LOG_DIR_HELP)
    private @Nullable Path logDir;

    @Mixin
    private Sources sources = new Sources();

    /** Whether the operator said where the logs are, rather than leaving it to be assumed. */
    public boolean namesLogDir() {
        return logDir != null || Files.isRegularFile(Path.of(path));
    }

    public boolean isBackup() throws IOException {
        return Sources.isBackup(path);
    }

    /** For a command that has no meaning for a backup. */
    public Source ofNode() throws IOException {
        if (isBackup()) {
            throw CliException.usage(path + " is a backup, and this needs the files of a node");
        }
        sources.refuseUnused(path, logDir);
        return Source.find(Path.of(path), logDir);
    }

    public Source whole(Invocation invocation, Reading reading) throws IOException {
        sources.refuseUnused(path, logDir);
        return sources.whole(path, logDir, invocation, reading);
    }

    public Source since(StopPoint from, Invocation invocation, Reading reading) throws IOException {
        sources.refuseUnused(path, logDir);
        return sources.since(path, logDir, from, invocation, reading);
    }

    public Opened at(@Nullable StopPoint point, Invocation invocation, Reading reading) throws IOException {
        sources.refuseUnused(path, logDir);
        return sources.at(path, logDir, point, invocation, reading);
    }

    Opened withClientsAt(@Nullable StopPoint point, Invocation invocation, Reading reading) throws IOException {
        sources.refuseUnused(path, logDir);
        return sources.withClientsAt(path, logDir, point, invocation, reading);
    }
}
