package io.quorate.cli.inspect.tree;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.inspect.print.LineFormat;
import io.quorate.cli.inspect.print.Lines;
import io.quorate.cli.inspect.print.ZnodePrinter;
import io.quorate.cli.inspect.source.Reading;
import io.quorate.cli.inspect.source.Source;
import io.quorate.cli.inspect.source.SourceOptions;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Page;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import io.quorate.cli.znode.Typed;
import io.quorate.storage.disk.Compression;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.snapshot.SnapshotInfo;
import io.quorate.storage.snapshot.SnapshotReader;
import io.quorate.tree.DataTree;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "snapshot",
        description = "Sums up a snapshot, or lists what it holds. Of a directory, the newest.",
        footer = {"Example:", "  quorate inspect snapshot /var/lib/zookeeper/version-2/snapshot.1000000af --contents"})
public final class SnapshotCommand implements Command.ReadOnly {
    @Mixin
    private SourceOptions files = new SourceOptions();

    @Option(names = "--contents", description = "List its znodes, with no log applied.")
    private boolean contents;

    @Option(names = "--max-data", paramLabel = "N", description = Lines.MAX_DATA_HELP)
    private int maxData = Lines.DEFAULT_DATA_BYTES;

    /** A snapshot may hold parts of transactions up to {@code fuzzyUntil}, which is null if it does not say. */
    record Summary(
            String file,
            String zxid,
            @Nullable String fuzzyUntil,
            Compression compression,
            long fileBytes,
            long znodes,
            long ephemerals,
            long sessions,
            long acls,
            long pathAndDataBytes,
            @Nullable Long digest,
            List<String> olderSnapshots)
            implements Result {
        @Override
        public void print(Page page) {
            String state = fuzzyUntil == null
                    ? "may hold parts of later transactions"
                    : fuzzyUntil.equals(zxid)
                            ? "complete at that zxid"
                            : "holds parts of transactions up to " + fuzzyUntil;
            page.table()
                    .row("file", file)
                    .row("zxid", zxid + ", " + state)
                    .row("size", Text.bytes(fileBytes))
                    .row("compression", compression)
                    .row("znodes", Text.number(znodes))
                    .row("ephemerals", Text.number(ephemerals))
                    .row("sessions", Text.number(sessions))
                    .row("distinct ACLs", Text.number(acls))
                    .row("paths and data", Text.bytes(pathAndDataBytes))
                    .row("digest", digest)
                    .row("older snapshots", Text.list(olderSnapshots))
                    .end();
        }
    }

    @Override
    public Result run(Invocation invocation) throws IOException {
        try (Reading reading = new Reading(invocation.console())) {
            Source source = files.at(null, invocation, reading).source();
            List<DataFile> snapshots = source.snapshots();
            if (snapshots.isEmpty()) {
                throw CliException.failed(
                        source.path() + (source.isOneFile() ? " is a log, not a snapshot" : " holds no snapshot"));
            }
            DataFile file = snapshots.get(snapshots.size() - 1);
            reading.expect("loading", List.of(file));
            SnapshotReader.Loaded loaded =
                    SnapshotReader.load(reading.disk(), file, source.settings().tree());
            DataTree tree = loaded.tree();
            if (contents) {
                try (Lines lines = LineFormat.open(invocation, Typed.atLeast(0, maxData, "--max-data"))) {
                    new ZnodePrinter(lines).printAll(tree, "/", Integer.MAX_VALUE);
                }
                return Result.NONE;
            }
            SnapshotInfo info = loaded.info();
            return new Summary(
                    file.name(),
                    Zxid.hex(file.zxid()),
                    info.fuzzyUntil() == SnapshotInfo.UNKNOWN ? null : Zxid.hex(info.fuzzyUntil()),
                    Compression.of(file.path()),
                    Files.size(file.path()),
                    tree.nodeCount(),
                    tree.ephemeralCount(),
                    tree.sessions().size(),
                    tree.aclCount() + 1L,
                    tree.approximateDataSize(),
                    info.digest(),
                    snapshots.subList(0, snapshots.size() - 1).stream()
                            .map(DataFile::name)
                            .toList());
        }
    }
}
