package io.quorate.cli.backup;

import io.quorate.agent.api.Deadline;
import io.quorate.agent.api.FeedApi;
import io.quorate.agent.api.NoAnswerException;
import io.quorate.agent.api.NodeClient;
import io.quorate.cli.backup.follow.Clock;
import io.quorate.cli.backup.follow.Upstream;
import io.quorate.cli.inspect.source.Source;
import io.quorate.membership.Endpoint;
import io.quorate.storage.SessionJournal;
import io.quorate.storage.disk.DataFile;
import io.quorate.storage.disk.Disk;
import io.quorate.storage.disk.FileProblem;
import io.quorate.storage.disk.Layout;
import io.quorate.storage.disk.LocalDisk;
import io.quorate.storage.history.CommittedLog;
import io.quorate.storage.history.Cursor;
import io.quorate.storage.history.Epochs;
import io.quorate.storage.history.HistorySettings;
import io.quorate.storage.history.LineageFile;
import io.quorate.storage.history.Replayed;
import io.quorate.storage.history.StopPoint;
import io.quorate.storage.history.StoredHistory;
import io.quorate.storage.log.LogFollower;
import io.quorate.storage.snapshot.SnapshotWriter;
import io.quorate.txn.Txn;
import io.quorate.wire.MalformedException;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A running node's files on this machine, Apache's too. A log also holds proposals that may yet be dropped, and only a server
 * knows which. So a serving node is asked for its zxid. That says what is committed in these files only once their node has
 * synchronised with a leader of that epoch or a later one.
 */
final class FilesUpstream implements Upstream.Finder {
    private static final Duration POLL = Duration.ofMillis(150);
    private static final Duration TIMEOUT = Duration.ofSeconds(3);
    private static final Pattern SERVING =
            Pattern.compile("(?ms)^Zxid: 0x([0-7]?[0-9a-f]{1,15})$.*^Mode: (leader|follower|observer|standalone)$");

    /** Says what is committed. */
    interface Witness {
        /** The reply to {@code srvr}. */
        String srvr() throws IOException;
    }

    /** {@code syncedEpoch} is that of the files, which was read after the zxid. */
    private record Commit(long zxid, long syncedEpoch, boolean standalone) {}

    private final Disk disk = new LocalDisk();
    private final Source source;
    private final Layout layout;
    private final Witness witness;
    private long journalPosition;

    FilesUpstream(Source source, Witness witness) {
        this.source = source;
        this.layout = source.layout();
        this.witness = witness;
    }

    /** The first of these servers that serves. */
    static Witness anyOf(NodeClient client, List<Endpoint> servers) {
        return () -> {
            List<String> reasons = new ArrayList<>();
            for (Endpoint server : servers) {
                try {
                    String reply = client.ask(server, "srvr", TIMEOUT);
                    if (SERVING.matcher(reply).find()) {
                        return reply;
                    }
                    reasons.add(server + " is not serving, or does not answer srvr");
                } catch (NoAnswerException e) {
                    reasons.add(server + ": " + e.getMessage());
                }
            }
            throw new IOException("nothing says what is committed (" + String.join("; ", reasons) + ")");
        };
    }

    private Commit commit() throws IOException {
        Matcher reply = SERVING.matcher(witness.srvr());
        if (!reply.find()) {
            throw new IOException("nothing says what is committed");
        }
        long zxid = Long.parseLong(reply.group(1), 16);
        long synced = Epochs.read(disk, layout, 0, problem -> {}).current();
        if (reply.group(2).equals("standalone")) {
            return new Commit(zxid, Math.max(synced, Zxid.epoch(zxid)), true);
        }

        if (synced < Zxid.epoch(zxid)) {
            throw new IOException("the node of " + layout.dataDir() + " has not synchronised with the leader of epoch "
                    + Zxid.epoch(zxid));
        }
        return new Commit(zxid, synced, false);
    }

    private @Nullable String cluster() throws IOException {
        try {
            return Objects.toString(LineageFile.read(disk, layout).lineage().cluster(), null);
        } catch (MalformedException e) {
            throw new IOException(LineageFile.NAME + " is damaged: " + e.getMessage(), e);
        }
    }

    @Override
    public List<Upstream> serving() throws IOException {
        Commit commit = commit();
        return List.of(new Node(new Upstream.Standing(
                layout.dataDir().toString(), cluster(), commit.syncedEpoch, commit.zxid, commit.standalone)));
    }

    @Override
    public void copyClients(boolean all, OutputStream out) throws IOException {
        long end = SessionJournal.end(layout);
        SessionJournal.copy(layout, all ? 0 : journalPosition, end, out);
        journalPosition = end;
    }

    private final class Node implements Upstream {
        private final Standing standing;

        Node(Standing standing) {
            this.standing = standing;
        }

        @Override
        public Standing standing() {
            return standing;
        }

        @Override
        public Feed feed(Cursor cursor) {
            return new Tail(standing, new CommittedLog(disk, layout, cursor));
        }

        @Override
        public Image saveImage(Path folder) throws IOException {
            long zxid = lastHeld(commit().zxid);
            HistorySettings settings = source.settings();
            Replayed replayed =
                    new StoredHistory(disk, layout, settings.trustingEmptySnapshot()).replay(StopPoint.zxid(zxid));
            FileProblem damage = replayed.found().damage();
            String fault = damage == null ? replayed.digestAlarm() : damage.describe();
            if (fault != null) {
                throw new IOException("no base can be taken from " + layout.dataDir() + ": " + fault);
            }
            return new Image(
                    SnapshotWriter.save(
                            disk, folder, replayed.tree(), replayed.tree().lastZxid()),
                    settings.keys());
        }

        /** The log may be behind the commit point, and that point need not be a transaction. */
        private long lastHeld(long committed) throws IOException {
            long last = source.snapshots().stream()
                    .mapToLong(DataFile::zxid)
                    .filter(zxid -> zxid <= committed)
                    .max()
                    .orElse(0);
            try (LogFollower log = new LogFollower(disk, layout, last)) {
                for (Txn txn; (txn = log.next()) != null && txn.zxid() <= committed; ) {
                    last = txn.zxid();
                }
            }
            return last;
        }
    }

    private final class Tail implements Upstream.Feed {
        private final Upstream.Standing opened;
        private final CommittedLog log;
        private long committed = -1;
        private long askedTick;
        private long completeTick = Long.MIN_VALUE;
        private boolean moved;
        private Deadline patience = Deadline.after(FeedApi.LOG_PATIENCE);

        Tail(Upstream.Standing opened, CommittedLog log) {
            this.opened = opened;
            this.log = log;
        }

        @Override
        public @Nullable Txn next() throws IOException, InterruptedException {
            if (committed < 0) {
                ask();
            }
            Txn txn = log.next(committed);
            if (txn != null) {
                moved = true;
                return txn;
            }
            boolean overdue = !moved && patience.passed();
            if (log.reached(committed, overdue)) {
                completeTick = askedTick;
                committed = -1;
                moved = true;
            } else if (overdue) {
                throw new IOException("the log in " + layout.logDir() + " stays behind " + Zxid.hex(committed)
                        + ", which is committed");
            } else {
                Thread.sleep(POLL.toMillis());
            }
            patience = moved ? Deadline.after(FeedApi.LOG_PATIENCE) : patience;
            moved = false;
            return null;
        }

        private void ask() throws IOException, InterruptedException {
            Thread.sleep(
                    completeTick == Long.MIN_VALUE
                            ? 0
                            : Math.max(0, askedTick + POLL.toMillis() - Clock.SYSTEM.tick()));
            askedTick = Clock.SYSTEM.tick();
            Commit commit = commit();
            if (commit.syncedEpoch != opened.epoch()
                    || commit.zxid < opened.committed()
                    || !Objects.equals(cluster(), opened.cluster())) {
                throw new IOException("the node of " + layout.dataDir() + " has a new leader");
            }
            committed = commit.zxid;
        }

        @Override
        public long completeTick() {
            return completeTick;
        }

        @Override
        public void close() throws IOException {
            log.close();
        }
    }
}
