package io.quorate.cli.store;

import io.quorate.cli.output.CliException;
import io.quorate.cli.store.catalog.History;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.LocalDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach a store. */
public final class StoreOptions {
    @Option(
            names = "--s3-endpoint",
            paramLabel = "URL",
            description = "The server for s3://, if it is not Amazon's. By default, AWS_ENDPOINT_URL.")
    private @Nullable String endpoint;

    public static boolean isBucket(String location) {
        return location.regionMatches(true, 0, S3Store.SCHEME, 0, S3Store.SCHEME.length());
    }

    /** Whether the location names a store, or one history in it, rather than a node's files. */
    public static boolean isStore(String location) throws IOException {
        if (isBucket(location)) {
            return true;
        }
        Path path = Path.of(location);
        return Files.isDirectory(path)
                && (History.parse(DataFile.nameOf(path)) != null
                        || new LocalDisk()
                                .list(path).stream()
                                        .anyMatch(name -> name.equals(Heartbeat.KEY) || History.parse(name) != null));
    }

    /** For a command that is to use these locations, and no others. */
    public void refuseUnused(List<String> locations) {
        if (endpoint != null && locations.stream().noneMatch(StoreOptions::isBucket)) {
            throw CliException.usage("--s3-endpoint has no effect without s3://BUCKET/PREFIX")
                    .advise("Leave it out, or name a bucket.");
        }
    }

    /** It is neither read nor created yet. */
    public ObjectStore open(String location, Map<String, String> environment) {
        if (isBucket(location)) {
            return S3Store.open(location, endpoint, environment);
        }
        if (location.isBlank() || location.matches("[A-Za-z0-9+]+://.*")) {
            throw CliException.usage("'" + location + "' is neither a directory nor s3://BUCKET/PREFIX");
        }
        return new DirectoryStore(Path.of(location).toAbsolutePath().normalize());
    }
}
