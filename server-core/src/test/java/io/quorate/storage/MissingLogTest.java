package io.quorate.storage;

import static io.quorate.primary.Write.createNode;
import static io.quorate.primary.Write.setData;
import static io.quorate.storage.Rig.LAYOUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.primary.Standalone;
import io.quorate.primary.Write;
import io.quorate.replica.Recovered;
import io.quorate.storage.disk.Compression;
import io.quorate.storage.history.HistorySettings;
import io.quorate.storage.history.OutOfReachException;
import io.quorate.storage.history.Replayed;
import io.quorate.storage.history.StopPoint;
import io.quorate.storage.history.StoredHistory;
import io.quorate.storage.log.LogAppender;
import io.quorate.storage.log.LogChain;
import io.quorate.storage.log.LogFormat;
import io.quorate.storage.snapshot.SnapshotWriter;
import io.quorate.tree.DataTree;
import io.quorate.tree.TreeListener;
import io.quorate.tree.TreeSettings;
import io.quorate.txn.Txn;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.BigEndian;
import io.quorate.wire.WireWriter;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.Adler32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Apache's logs do not say which zxid they follow, so the loss of an epoch's last log has to show in other ways. */
class MissingLogTest {
    private final FakeDisk disk = new FakeDisk(1);
    private Standalone leader;

    private void found(boolean digests) throws IOException {
        leader = new Standalone(new DataTree(new TreeSettings(digests, false, 0)), Standalone.EVERYTHING_ON);
        disk.createDirectories(LAYOUT.logDir());
        disk.createDirectories(LAYOUT.snapshotDir());
        snapshot();
        leader.enterEpoch(1);
        log(Write.openSession(1000), createNode("/a"), createNode("/b"));
    }

    /** Commits the writes, and puts them in a new log as Apache writes it. */
    private Path log(Write... writes) throws IOException {
        try (LogAppender appender = new LogAppender(disk, LAYOUT.logDir(), 1 << 20)) {
            for (Write write : writes) {
                appender.add(leader.propose(write));
            }
            appender.sync();
        }
        leader.commit();
        Path log = LAYOUT.logs(disk).get(LAYOUT.logs(disk).size() - 1).path();
        byte[] content = disk.content(log);
        BigEndian.setLong(content, Long.BYTES, 0);
        disk.put(log, content);
        return log;
    }

    private Path snapshot() throws IOException {
        return SnapshotWriter.save(disk, LAYOUT.snapshotDir(), leader.tree, leader.tree.lastZxid())
                .path();
    }

    private Recovered start() throws IOException {
        disk.kill();
        return new Rig(disk, Rig.settings(Compression.NONE, 0), 100, 0).recovered;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatApacheLoggedTwiceCountsOnceUnlessTheCopiesDiffer(boolean alike) throws IOException {
        found(true);
        Path log = LAYOUT.logs(disk).get(0).path();
        List<byte[]> records = new ArrayList<>();
        try (LogChain chain = new LogChain(disk, LAYOUT.logs(disk), LogChain.NO_BASE, problem -> {})) {
            for (Txn txn = chain.next(); txn != null; txn = chain.next()) {
                records.add(txn.bytes());
            }
        }
        byte[] again = records.get(1).clone();
        again[Long.BYTES] ^= (byte) (alike ? 0 : 1);
        records.addAll(
                List.of(again, records.get(2), leader.propose(createNode("/c")).bytes()));
        WireWriter file = new WireWriter().writeRaw(disk.content(log), 0, LogFormat.FILE_HEADER_BYTES);
        for (byte[] record : records) {
            Adler32 checksum = new Adler32();
            checksum.update(record);
            file.writeLong(checksum.getValue()).writeBuffer(record).writeByte('B');
        }
        disk.put(log, file.toByteArray());

        if (alike) {
            Recovered recovered = start();
            assertThat(recovered.damage()).isNull();
            assertThat(recovered.tail())
                    .extracting(txn -> Zxid.counter(txn.zxid()))
                    .containsExactly(1L, 2L, 3L, 4L);
        } else {
            assertThat(start().damage()).contains("out-of-order");
        }
    }

    private void assertMissed(Path lost) throws IOException {
        assertThat(start().damage()).isNull();
        disk.delete(lost);

        assertThat(start().damage()).contains("log-gap in " + lost, "between 0x100000003 and 0x200000001");
        for (StopPoint stop : List.of(StopPoint.END, StopPoint.zxid(Zxid.of(1, 4)), StopPoint.zxid(Zxid.of(2, 1)))) {
            Replayed replayed = files().replay(stop);
            assertThat(replayed.found().damage()).as("up to %s", stop).isNotNull();
            assertThat(replayed.found().lastZxid()).isEqualTo(Zxid.of(1, 3));
            assertThat(replayed.tree().find("/b").version()).isZero();
            assertThat(replayed.tree().find("/a").version()).isZero();
            assertThat(files().replay(stop, ZnodePath.of("/elsewhere")).found().damage())
                    .isNotNull();
        }
        Replayed before = files().replay(StopPoint.zxid(Zxid.of(1, 3)));
        assertThat(before.found().problems()).isEmpty();
        assertThat(before.tree().lastZxid()).isEqualTo(Zxid.of(1, 3));
    }

    private StoredHistory files() {
        return new StoredHistory(disk, LAYOUT, HistorySettings.DEFAULTS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyPointOfASoundHistoryGivesItsTree(boolean digests) throws IOException {
        found(digests);
        Map<Long, Long> digestAt = new TreeMap<>();
        for (int epoch = 2; epoch <= 4; epoch++) {
            leader.enterEpoch(epoch);
            for (int write = 0; write < 2; write++) {
                log(setData("/a", epoch + "." + write, -1));
                digestAt.put(leader.tree.lastZxid(), leader.tree.digest());
            }
            if (epoch == 3) {
                snapshot();
            }
        }
        for (Map.Entry<Long, Long> point : digestAt.entrySet()) {
            Replayed replayed = files().replay(StopPoint.zxid(point.getKey()));
            assertThat(replayed.found().problems()).isEmpty();
            assertThat(replayed.tree().lastZxid()).isEqualTo(point.getKey());
            assertThat(replayed.tree().digest()).isEqualTo(point.getValue());
        }
        assertThat(files().replay(StopPoint.END).caveats()).hasSize(digests ? 0 : 1);
        assertThatThrownBy(() -> files().replay(StopPoint.zxid(Zxid.of(4, 3))))
                .isInstanceOf(OutOfReachException.class)
                .hasMessageContaining("end at 0x400000002");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theDigestShowsIt(boolean afterSnapshot) throws IOException {
        found(true);
        if (afterSnapshot) {
            snapshot();
        }
        Path lost = log(setData("/a", "lost", -1));
        leader.enterEpoch(2);
        log(setData("/b", "", -1));

        assertMissed(lost);
    }

    @Test
    void theDigestShowsThatAllOfTheFirstEpochIsGone() throws IOException {
        found(true);
        leader.enterEpoch(2);
        log(setData("/b", "", -1));
        disk.delete(LAYOUT.logs(disk).get(0).path());

        assertThat(start().damage()).contains("log-gap", "between 0x0 and 0x200000001");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withoutDigestsAVersionThatSkipsShowsItEvenEpochsLater(boolean ofChildren) throws IOException {
        found(false);
        Path lost = log(setData("/a", "lost", -1), createNode("/a/lost"));
        leader.enterEpoch(2);
        log(Write.multi(setData("/b", "", -1), setData("/b", "", -1)), createNode("/b/child"));
        leader.enterEpoch(3);
        log(ofChildren ? createNode("/a/next") : Write.multi(setData("/a", "", -1)));

        assertMissed(lost);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSnapshotOfWhatTheLogsPassOverShowsIt(boolean damaged) throws IOException {
        found(false);
        Path lost = log(setData("/a", "lost", -1));
        Path snapshot = snapshot();
        if (damaged) {
            disk.flipBit(snapshot, 800);
        } else {
            // Apache names a snapshot after the zxid at which it was begun.
            disk.rename(snapshot, snapshot.resolveSibling("snapshot.100000003"));
        }
        leader.enterEpoch(2);
        log(setData("/b", "", -1));

        assertMissed(lost);
    }

    @Test
    void anEarlierEpochThatTheDigestVouchedForIsKept() throws IOException {
        found(true);
        leader.enterEpoch(2);
        log(setData("/b", "kept", -1));
        Path lost = log(setData("/a", "lost", -1));
        leader.enterEpoch(3);
        log(setData("/a", "", -1));
        disk.delete(lost);

        assertThat(start().damage()).contains("log-gap in " + lost, "between 0x200000001 and 0x300000001");
    }

    @Test
    void aSnapshotThatWasFinishedInTheNextEpochIsNoSign() throws IOException {
        found(true);
        leader.enterEpoch(2);
        log(setData("/a", "", -1), setData("/b", "", -1));
        Path snapshot = snapshot();
        disk.rename(snapshot, snapshot.resolveSibling("snapshot.100000003"));

        Recovered recovered = start();
        assertThat(recovered.damage()).isNull();
        assertThat(recovered.tree().digest()).isEqualTo(leader.tree.digest());
    }

    @Test
    void aTreeThatDifferedBeforeTheEpochEndedProvesNothing() throws IOException {
        found(true);
        Txn stray = Rig.create(leader.tree.lastZxid(), new byte[0]);
        leader.tree.apply(stray, TreeListener.NONE);
        log(setData("/a", "", -1));
        leader.enterEpoch(2);
        log(setData("/b", "", -1));

        Recovered recovered = start();
        assertThat(recovered.damage()).isNull();
        assertThat(recovered.tree().digestMismatches()).isPositive();
    }

    @Test
    void theTailIsHeldBackAgainOnceADigestHasMatched() throws IOException {
        found(true);
        leader.enterEpoch(2);
        log(setData("/a", "", -1), setData("/b", "", -1));

        assertThat(start().tail()).extracting(Txn::zxid).containsExactly(Zxid.of(2, 2));
    }
}
