package io.quorate.cli.backup;

import io.quorate.cli.inspect.source.Reading;
import io.quorate.cli.inspect.source.Source;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Console;
import io.quorate.cli.output.ExitCode;
import io.quorate.storage.SessionJournal;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.LocalDisk;
import io.quorate.storage.history.HistorySettings;
import io.quorate.storage.log.LogFollower;
import io.quorate.storage.snapshot.SnapshotWriter;
import io.quorate.tree.DataTree;
import io.quorate.txn.Txn;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A node's directories on this machine, and the tree that was rebuilt from them. Its server may be running. */
record FilesOrigin(Source source, DataTree tree) implements Origin {
    static FilesOrigin read(Source source, Console console) throws IOException {
        try (Reading reading = new Reading(console)) {
            DataTree tree = reading.tree(source.whole(), null);
            if (reading.outcome() != ExitCode.OK) {
                throw CliException.failed("the files in " + source.layout().dataDir() + " are damaged")
                        .advise("Back up another node, or see: quorate inspect verify " + source.path());
            }
            return new FilesOrigin(source, tree);
        }
    }

    @Override
    public String name() {
        return source.layout().dataDir().toString();
    }

    @Override
    public HistorySettings settings() throws IOException {
        return source.settings();
    }

    @Override
    public DataFile saveImage(Path folder) throws IOException {
        return SnapshotWriter.save(new LocalDisk(), folder, tree, tree.lastZxid());
    }

    @Override
    public List<DataFile> snapshots() throws IOException {
        return source.snapshots();
    }

    @Override
    public void copySnapshot(DataFile snapshot, Path to) throws IOException {
        Files.copy(snapshot.path(), to);
    }

    @Override
    public void copyClients(OutputStream out) throws IOException {
        SessionJournal.copy(source.layout(), 0, SessionJournal.end(source.layout()), out);
    }

    @Override
    public void readLog(long after, long upTo, TxnSink sink) throws IOException {
        try (LogFollower log = new LogFollower(new LocalDisk(), source.layout(), after)) {
            for (Txn txn; (txn = log.next()) != null && txn.zxid() <= upTo; ) {
                sink.accept(txn);
            }
        }
    }
}
