package io.quorate.cli.backup;

import io.quorate.agent.api.DataApi;
import io.quorate.cli.cluster.AgentClient;
import io.quorate.cli.output.CliException;
import io.quorate.cli.output.Progress;
import io.quorate.cli.store.Streams;
import io.quorate.storage.disk.Compression;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.LocalDisk;
import io.quorate.storage.history.HistorySettings;
import io.quorate.storage.snapshot.SnapshotInfo;
import io.quorate.storage.snapshot.SnapshotReader;
import io.quorate.txn.Txn;
import io.quorate.wire.BigEndian;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A running Quorate node, through its agent. {@code journals} are the agents whose sessions a backup should name. */
record AgentOrigin(long id, AgentClient agent, List<AgentClient> journals, Progress progress) implements Origin {
    private static final Duration SILENCE = Duration.ofSeconds(60);
    private static final Duration JOURNAL_SILENCE = Duration.ofSeconds(3);

    AgentOrigin(long id, AgentClient agent, Progress progress) {
        this(id, agent, List.of(agent), progress);
    }

    @Override
    public String name() {
        return "node " + id;
    }

    @Override
    public HistorySettings settings() throws IOException {
        try {
            Map<String, String> keys =
                    agent.get(DataApi.SNAPSHOTS, DataApi.Snapshots.class).settings();
            return HistorySettings.DEFAULTS.with(keys == null ? Map.of() : keys);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("cancelled");
        }
    }

    @Override
    public DataFile saveImage(Path folder) throws IOException {
        Path unnamed = folder.resolve("image");
        download(DataApi.IMAGE, unnamed);
        long zxid =
                SnapshotReader.verify(new LocalDisk(), new DataFile(unnamed, 0)).fuzzyUntil();
        if (zxid == SnapshotInfo.UNKNOWN) {
            throw new IOException(name() + " sent an image without its zxid");
        }
        return new DataFile(Files.move(unnamed, folder.resolve(DataFile.snapshotName(zxid, Compression.NONE))), zxid);
    }

    @Override
    public List<DataFile> snapshots() throws IOException, InterruptedException {
        return agent.get(DataApi.SNAPSHOTS, DataApi.Snapshots.class).names().stream()
                .map(name -> DataFile.asSnapshot(Path.of(name)))
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public void copySnapshot(DataFile snapshot, Path to) throws IOException {
        download(DataApi.SNAPSHOT + "?zxid=" + snapshot.zxid(), to);
    }

    @Override
    public void copyClients(OutputStream out) {
        journals.forEach(each -> copyClients(each, 0, out));
    }

    @Override
    public void readLog(long after, long upTo, TxnSink sink) throws IOException {
        String path = DataApi.LOG + "?after=" + after + "&upTo=" + upTo;
        try (InputStream in = new BufferedInputStream(agent.stream(path, SILENCE), Streams.BUFFER_BYTES)) {
            byte[] head = new byte[Integer.BYTES];
            for (int count; (count = in.readNBytes(head, 0, head.length)) > 0; ) {
                int length = count == head.length ? BigEndian.getInt(head, 0) : 0;
                byte[] bytes = in.readNBytes(Math.max(0, length));
                if (bytes.length != length || length < Txn.HEADER_BYTES) {
                    throw new IOException(name() + " sent a broken log");
                }
                sink.accept(new Txn(bytes));
            }
        }
    }

    /**
     * Copies a node's journal of sessions from a position on, and returns the next position. Addresses are a help to people, so
     * a node that is down, or too old to tell, costs no backup: the result is then null.
     */
    static @Nullable Long copyClients(@Nullable AgentClient agent, long from, OutputStream out) {
        if (agent == null) {
            return null;
        }
        try (DataInputStream in =
                new DataInputStream(agent.stream(DataApi.CLIENTS + "?from=" + from, JOURNAL_SILENCE))) {
            long next = in.readLong();
            in.transferTo(out);
            return next;
        } catch (IOException | CliException e) {
            return null;
        }
    }

    private void download(String path, Path to) throws IOException {
        try (InputStream in = agent.stream(path, SILENCE);
                OutputStream out = Files.newOutputStream(to)) {
            Streams.copy(in, out, progress);
        }
    }
}
