package io.quorate.cli.undelete;

import io.quorate.cli.Invocation;
import io.quorate.cli.inspect.source.Reading;
import io.quorate.cli.inspect.source.SessionClients;
import io.quorate.cli.inspect.source.Source;
import io.quorate.cli.inspect.source.Sources;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.ExitCode;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.history.StopPoint;
import io.quorate.storage.log.LogChain;
import io.quorate.tree.DataTree;
import io.quorate.txn.Txn;
import io.quorate.txn.TxnOp;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A node's files, or an archive. */
final class FileHistory implements History {
    private final String location;
    private final Reading reading;
    private final Source source;

    private FileHistory(String location, Reading reading, Source source) {
        this.location = location;
        this.reading = reading;
        this.source = source;
    }

    static FileHistory open(Invocation invocation, Sources sources, String location, @Nullable Path logDir)
            throws IOException {
        Reading reading = new Reading(invocation.console());
        try {
            return new FileHistory(location, reading, sources.whole(location, logDir, invocation, reading));
        } catch (IOException | RuntimeException e) {
            reading.close();
            throw e;
        }
    }

    @Override
    public String name() {
        return location;
    }

    @Override
    public Findings search(ZnodePath top, long floorZxid) throws IOException {
        List<DataFile> logs = source.logs();
        DeletionSearch search = new DeletionSearch(top, Layout.startsAtTheBeginning(logs));
        try (LogChain chain = reading.chain(logs)) {
            long last = -1;
            for (Txn txn; (txn = chain.next()) != null; ) {
                TxnOp op = reading.decode(txn, chain);
                if (op == null) {
                    continue;
                }
                if (last >= 0 && !Zxid.follows(last, txn.zxid())) {
                    // What came before a gap says nothing of the state after it.
                    search = new DeletionSearch(top, false);
                }
                search.accept(txn, op);
                last = txn.zxid();
            }
        }
        return search.finish();
    }

    @Override
    public DataTree treeAt(StopPoint point, ZnodePath top) throws IOException {
        if (!point.equals(StopPoint.END)) {
            return reading.tree(source, point, top);
        }
        DataTree tree = reading.tree(source, null, top);
        if (reading.outcome() != ExitCode.OK) {
            throw CliException.refused(location + " is damaged, so its last state is not known. Nothing was changed.")
                    .advise("To bring back the last that can be read: --at " + Zxid.hex(tree.lastZxid()));
        }
        return tree;
    }

    @Override
    public SessionClients clients(Set<Long> sessions) throws IOException {
        SessionClients clients = SessionClients.of(source);
        clients.load(sessions::contains);
        return clients;
    }

    @Override
    public void close() {
        reading.close();
    }
}
