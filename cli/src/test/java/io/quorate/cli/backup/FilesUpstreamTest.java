package io.quorate.cli.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.cli.backup.follow.Upstream;
import io.quorate.cli.inspect.NodeFiles;
import io.quorate.cli.inspect.source.Source;
import io.quorate.storage.history.BreakException;
import io.quorate.storage.history.Cursor;
import io.quorate.txn.Txn;
import io.quorate.wire.Zxid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a feed takes from a node's files, given what a server says is committed. The agent's feed reads them in the same way. */
class FilesUpstreamTest {
    @TempDir
    Path folder;

    private NodeFiles node;
    private long committed;

    @BeforeEach
    void writeThree() throws IOException {
        node = new NodeFiles(folder).epoch(1).create("/a", "").create("/b", "").create("/c", "");
        committed = Zxid.of(1, 3);
    }

    private Upstream upstream() throws IOException {
        return new FilesUpstream(Source.find(folder, null), () -> "Zxid: " + Zxid.hex(committed) + "\nMode: follower\n")
                .serving()
                .get(0);
    }

    private static List<String> drain(Upstream.Feed feed) throws Exception {
        List<String> zxids = new ArrayList<>();
        for (long before = feed.completeTick(); feed.completeTick() == before; ) {
            Txn txn = feed.next();
            if (txn != null) {
                zxids.add(Zxid.hex(txn.zxid()));
            }
        }
        return zxids;
    }

    private List<String> after(Cursor cursor) throws Exception {
        try (Upstream.Feed feed = upstream().feed(cursor)) {
            return drain(feed);
        }
    }

    private void assertBreaks(Cursor cursor, BreakException.Kind kind) {
        assertThatThrownBy(() -> after(cursor))
                .isInstanceOfSatisfying(
                        BreakException.class,
                        broken -> assertThat(broken.kind()).isEqualTo(kind));
    }

    private void remove(String... names) throws IOException {
        for (String name : names) {
            Files.delete(folder.resolve("version-2").resolve(name));
        }
    }

    @Test
    void aProposalWaitsForItsCommitAndNoBaseHoldsIt() throws Exception {
        committed = Zxid.of(1, 2);
        assertThat(upstream()
                        .saveImage(Files.createDirectory(folder.resolve("image")))
                        .file()
                        .zxid())
                .isEqualTo(committed);
        try (Upstream.Feed feed = upstream().feed(Cursor.atSnapshot(0))) {
            assertThat(drain(feed)).containsExactly("0x100000001", "0x100000002");
            committed++;
            assertThat(drain(feed)).containsExactly("0x100000003");
        }
    }

    @Test
    void aLaterLeadersZxidVouchesForNothingUntilTheNodeHasJoinedIt() throws Exception {
        committed = Zxid.of(1, 2);
        try (Upstream.Feed feed = upstream().feed(Cursor.atSnapshot(0))) {
            drain(feed);
            committed = Zxid.of(2, 1);
            assertThatThrownBy(feed::next).hasMessageContaining("has not synchronised");
            node.epoch(2);
            assertThatThrownBy(feed::next).hasMessageContaining("new leader");
        }
    }

    @Test
    void aNewEpochFollowsOnlyTheTransactionThatTheFilesShow() throws Exception {
        node.snapshot().epoch(2).create("/d", "");
        committed = Zxid.of(2, 1);
        assertThat(after(Cursor.atSnapshot(Zxid.of(1, 2)))).containsExactly("0x100000003", "0x200000001");
        remove("log.100000001", "snapshot.0");
        assertThat(after(Cursor.atSnapshot(Zxid.of(1, 3)))).containsExactly("0x200000001");
        assertBreaks(Cursor.atSnapshot(Zxid.of(1, 2)), BreakException.Kind.GAP);
        assertBreaks(Cursor.atSnapshot(0), BreakException.Kind.GAP);
        assertBreaks(new Cursor(Zxid.of(1, 3), 1, true), BreakException.Kind.GAP);
    }

    @Test
    void aLogThatIsMissingBeforeAnEpochIsAGap() throws Exception {
        node.snapshot().create("/d", "").snapshot().epoch(2).create("/e", "");
        committed = Zxid.of(2, 1);
        remove("log.100000004", "snapshot.100000004");
        assertBreaks(Cursor.atSnapshot(Zxid.of(1, 3)), BreakException.Kind.GAP);
    }

    @Test
    void theEndOfALogThatASnapshotReplacedIsNotShipped() throws Exception {
        node.snapshot().create("/orphan", "").done();
        node.epoch(2).create("/sent", "").snapshot().create("/later", "");
        remove("log.200000001");
        committed = Zxid.of(2, 2);
        try (Upstream.Feed feed = upstream().feed(Cursor.atSnapshot(Zxid.of(1, 3)))) {
            assertThatThrownBy(feed::next).isInstanceOf(BreakException.class).hasMessageContaining("dropped");
        }
    }

    @Test
    void anotherHistoryIsToldFromAGap() throws Exception {
        node.epoch(2).create("/d", "");
        committed = Zxid.of(2, 1);
        assertBreaks(new Cursor(Zxid.of(1, 2), 1, false), BreakException.Kind.DIVERGED);
        assertBreaks(Cursor.atSnapshot(Zxid.of(1, 9)), BreakException.Kind.DIVERGED);
    }

    @Test
    void aSnapshotInPlaceOfTheLastTransactionsIsNotTakenForCaughtUp() throws Exception {
        node.snapshot().create("/d", "").snapshot();
        committed = Zxid.of(1, 4);
        remove("log.100000004");
        assertBreaks(Cursor.atSnapshot(Zxid.of(1, 3)), BreakException.Kind.GAP);
    }
}
