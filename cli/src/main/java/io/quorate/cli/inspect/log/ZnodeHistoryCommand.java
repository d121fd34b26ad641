package io.quorate.cli.inspect.log;

import io.quorate.cli.Command;
import io.quorate.cli.Invocation;
import io.quorate.cli.inspect.print.LineFormat;
import io.quorate.cli.inspect.print.Lines;
import io.quorate.cli.inspect.print.LogTerms;
import io.quorate.cli.inspect.print.TxnPrinter;
import io.quorate.cli.inspect.source.Reading;
import io.quorate.cli.inspect.source.SessionClients;
import io.quorate.cli.inspect.source.Source;
import io.quorate.cli.inspect.source.SourceOptions;
import io.quorate.cli.inspect.source.Sources;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Result;
import io.quorate.cli.output.Text;
import io.quorate.cli.znode.Typed;
import io.quorate.cli.znode.ZnodePaths;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.log.LogChain;
import io.quorate.storage.snapshot.SnapshotReader;
import io.quorate.tree.Znode;
import io.quorate.txn.NodeKind;
import io.quorate.txn.Txn;
import io.quorate.txn.TxnOp;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.OpCode;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@CommandLine.Command(
        name = "history",
        description = "Shows who created, changed and deleted a znode.",
        footer = {"Example:", "  quorate inspect history /var/lib/zookeeper /controller"})
public final class ZnodeHistoryCommand implements Command.ReadOnly {
    @Parameters(index = "0", paramLabel = "PATH", description = SourceOptions.PATH_HELP)
    private String first = "";

    @Parameters(index = "1", paramLabel = "ZNODE", description = "The znode. It may also come before PATH.")
    private String second = "";

    @Option(names = "--log-dir", paramLabel = "DIR", description = SourceOptions.LOG_DIR_HELP)
    private @Nullable Path logDir;

    @Option(names = "--clients-from", paramLabel = "PATH", description = SessionClients.MORE_HELP)
    private List<Path> otherNodes = new ArrayList<>();

    @Option(names = "--max-data", paramLabel = "N", description = Lines.MAX_DATA_HELP)
    private int maxData = Lines.DEFAULT_DATA_BYTES;

    @Mixin
    private Sources sources = new Sources();

    /** The session that owns the znode, or 0; null until the log or a snapshot has shown it. */
    private @Nullable Long owner;

    @Override
    public Result run(Invocation invocation) throws IOException {
        boolean swapped = !holdsFiles(first) && holdsFiles(second);
        ZnodePath znode = ZnodePath.of(ZnodePaths.resolve(ZnodePaths.ROOT, swapped ? first : second));
        sources.refuseUnused(swapped ? second : first, logDir);
        try (Reading reading = new Reading(invocation.console())) {
            return show(
                    znode, sources.whole(swapped ? second : first, logDir, invocation, reading), invocation, reading);
        }
    }

    private Result show(ZnodePath znode, Source source, Invocation invocation, Reading reading) throws IOException {
        List<DataFile> logs = source.requireLogs();
        SessionClients clients = SessionClients.of(source).and(otherNodes);
        clients.load(session -> true);
        long changes = 0;
        try (Lines lines = LineFormat.open(invocation, Typed.atLeast(0, maxData, "--max-data"));
                LogChain chain = reading.chain(logs)) {
            TxnPrinter printer = new TxnPrinter(lines);
            for (Txn txn; (txn = chain.next()) != null; ) {
                TxnOp op = reading.decode(txn, chain);
                if (op instanceof TxnOp.CloseSession close && close.ephemerals().isEmpty() && owner == null) {
                    owner = ownerBefore(txn, znode, source, reading);
                }
                for (TxnOp step : steps(op)) {
                    String event = event(txn, step, znode);
                    if (event != null) {
                        printer.printChange(txn, step, znode, event, clients.at(txn.session(), txn.timeMillis()));
                        changes++;
                    }
                }
            }
            if (changes == 0) {
                invocation
                        .console()
                        .remark("None of " + Text.count(chain.count(), "transaction") + " from "
                                + Zxid.hex(logs.get(0).zxid()) + " on changed " + znode + ".");
            }
            return new Result.Silent(reading.outcome());
        }
    }

    private boolean holdsFiles(String path) {
        try {
            if (!Sources.isBackup(path)) {
                Source.find(Path.of(path), logDir);
            }
            return true;
        } catch (IOException | CliException e) {
            return false;
        }
    }

    private static List<TxnOp> steps(@Nullable TxnOp op) {
        if (op instanceof TxnOp.Multi multi) {
            return multi.failed() ? List.of() : multi.steps();
        }
        return op == null ? List.of() : List.of(op);
    }

    /** Before 3.6 a closeSession does not list what it deletes, and the create may be older than the logs. */
    private static long ownerBefore(Txn txn, ZnodePath znode, Source source, Reading reading) throws IOException {
        List<DataFile> older = source.snapshots().stream()
                .filter(snapshot -> snapshot.zxid() < txn.zxid())
                .toList();
        try {
            Znode node = older.isEmpty()
                    ? null
                    : SnapshotReader.load(
                                    reading.disk(),
                                    older.get(older.size() - 1),
                                    source.settings().tree())
                            .tree()
                            .find(znode);
            return node == null ? 0 : node.ephemeralOwner();
        } catch (SnapshotReader.DamagedException e) {
            reading.report(e.problem());
            return 0;
        }
    }

    /** What the step did to the znode, if anything. */
    private @Nullable String event(Txn txn, TxnOp step, ZnodePath znode) {
        if (step instanceof TxnOp.CloseSession close) {
            boolean owned = owner != null && owner != 0 && owner == txn.session();
            if (!owned && !close.ephemerals().contains(znode)) {
                return null;
            }
            owner = 0L;
            return LogTerms.isExpiry(txn) ? "deleted-by-session-expiry" : "deleted-by-session-close";
        }
        if (!(step instanceof TxnOp.OnNode onNode) || !onNode.path().equals(znode) || step instanceof TxnOp.Check) {
            return null;
        }
        if (step instanceof TxnOp.Create create) {
            owner = create.kind() == NodeKind.EPHEMERAL ? txn.session() : 0;
            return "created";
        }
        if (step instanceof TxnOp.Delete) {
            owner = 0L;
            return step.type() == OpCode.DELETE_CONTAINER ? "deleted-by-server" : "deleted";
        }
        return step instanceof TxnOp.SetAcl ? "acl-changed" : "changed";
    }
}
