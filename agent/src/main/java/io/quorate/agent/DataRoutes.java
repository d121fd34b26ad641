package io.quorate.agent;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import io.quorate.agent.api.DataApi;
import io.quorate.agent.api.Deadline;
import io.quorate.agent.api.FeedApi;
import io.quorate.agent.http.HttpFailure;
import io.quorate.agent.http.Reply;
import io.quorate.agent.http.Request;
import io.quorate.agent.http.Routes;
import io.quorate.agent.http.Routes.Access;
import io.quorate.config.PartSettings;
import io.quorate.server.Server;
import io.quorate.storage.SessionJournal;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.Disk;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.disk.LocalDisk;
import io.quorate.storage.history.StoredHistory;
import io.quorate.storage.log.LogFollower;
import io.quorate.storage.snapshot.SnapshotEncoder;
import io.quorate.tree.TreeImage;
import io.quorate.txn.Txn;
import io.quorate.wire.WireWriter;
import io.quorate.wire.Zxid;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Serves {@link DataApi}, for backups and for comparing replicas. Writes go on meanwhile. */
final class DataRoutes {
    private static final String BINARY = "application/octet-stream";
    private static final int PATIENCE_MILLIS = 10_000;
    private static final Duration POLL = Duration.ofMillis(20);
    private static final int CHUNK_BYTES = 64 << 10;

    private final Server server;
    private final Layout layout;
    private final Disk disk = new LocalDisk();

    DataRoutes(Server server) {
        this.server = server;
        layout = Layout.of(server.config().dataDir(), server.config().dataLogDir());
    }

    void addTo(Routes routes) {
        routes.get(DataApi.IMAGE, Access.BACKUP, request -> image());
        routes.get(DataApi.SNAPSHOTS, Access.BACKUP, request -> snapshots());
        routes.get(DataApi.SNAPSHOT, Access.BACKUP, this::snapshot);
        routes.get(DataApi.LOG, Access.BACKUP, this::log);
        routes.get(DataApi.CLIENTS, Access.BACKUP, this::clients);
        routes.get(FeedApi.PATH, Access.BACKUP, new FeedRoute(server, layout)::open);
        routes.get(DataApi.CHECK, Access.READ, request -> Reply.json(check()));
    }

    private Reply image() throws InterruptedException, ExecutionException {
        CompletableFuture<Optional<TreeImage>> frozen = server.ask(replica ->
                replica.status().serving() ? Optional.of(replica.tree().freeze()) : Optional.empty());
        try {
            TreeImage image = frozen.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                    .orElseThrow(() -> new HttpFailure(
                            HTTP_UNAVAILABLE, "the node is not serving, so it cannot tell what is committed"));
            return Reply.stream(BINARY, out -> {
                try (image) {
                    SnapshotEncoder.write(image, out);
                }
            });
        } catch (TimeoutException e) {
            var unused = frozen.thenAccept(late -> late.ifPresent(TreeImage::close));
            throw new HttpFailure(HTTP_UNAVAILABLE, "the node's replica thread does not answer");
        }
    }

    private Reply snapshots() throws IOException {
        return Reply.json(new DataApi.Snapshots(
                layout.snapshots(disk).stream().map(DataFile::name).toList(),
                new PartSettings(server.config()).history().keys()));
    }

    private Reply snapshot(Request request) throws IOException {
        long zxid = request.number("zxid", -1);
        DataFile file = layout.snapshots(disk).stream()
                .filter(snapshot -> snapshot.zxid() == zxid)
                .findFirst()
                .orElseThrow(() -> new HttpFailure(HTTP_NOT_FOUND, "there is no snapshot at " + Zxid.hex(zxid)));
        return Reply.stream(BINARY, out -> Files.copy(file.path(), out));
    }

    private Reply clients(Request request) throws IOException {
        long from = Math.max(0, request.number("from", 0));
        long to = SessionJournal.end(layout);
        return Reply.stream(BINARY, out -> {
            new DataOutputStream(out).writeLong(to);
            SessionJournal.copy(layout, from, to, out);
        });
    }

    private Reply log(Request request) {
        long after = request.number("after", 0);
        long upTo = request.number("upTo", 0);
        return Reply.stream(BINARY, out -> {
            try (LogFollower log = new LogFollower(disk, layout, after)) {
                sendLog(log, after, upTo, out);
            } catch (InterruptedException e) {
                throw new InterruptedIOException("the node is stopping");
            }
        });
    }

    private static void sendLog(LogFollower log, long after, long upTo, OutputStream out)
            throws IOException, InterruptedException {
        WireWriter chunk = new WireWriter();
        Deadline patience = Deadline.after(Duration.ofMillis(PATIENCE_MILLIS));
        for (long last = after; last < upTo; ) {
            Txn txn = log.next();
            if (txn == null && patience.pause(POLL)) {
                continue;
            }
            if (txn == null || txn.zxid() > upTo || !Zxid.follows(last, txn.zxid())) {
                break;
            }
            last = txn.zxid();
            patience = Deadline.after(Duration.ofMillis(PATIENCE_MILLIS));
            if (chunk.writeBuffer(txn.bytes()).size() >= CHUNK_BYTES) {
                out.write(chunk.array(), 0, chunk.size());
                chunk.truncate(0);
            }
        }
        out.write(chunk.array(), 0, chunk.size());
    }

    /** One at a time, since each reads all the files. */
    synchronized DataApi.Check check() throws IOException {
        return DataApi.Check.of(new StoredHistory(disk, layout, new PartSettings(server.config()).history()).check());
    }
}
