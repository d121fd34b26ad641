package io.quorate.cli.undelete;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.txn.Txn;
import io.quorate.txn.ZnodePath;
import io.quorate.wire.OpCode;
import io.quorate.wire.WireWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BackwardSearchTest {
    private static final long HOUR = 3_600_000;

    private final List<Txn> log = new ArrayList<>();
    private final List<Long> starts = new ArrayList<>(List.of(0L));
    private final List<Long> read = new ArrayList<>();
    private long millis;
    private long holeAfter = -1;

    private WireWriter header(long session, int type) {
        return new WireWriter()
                .writeLong(session)
                .writeInt(1)
                .writeLong(log.size() + 1)
                .writeLong(millis)
                .writeInt(type);
    }

    private void open(long session) {
        log.add(new Txn(header(session, OpCode.CREATE_SESSION).writeInt(1000).toByteArray()));
    }

    private void delete(long session, String path) {
        log.add(new Txn(header(session, OpCode.DELETE).writeString(path).toByteArray()));
    }

    private void quietBases(int count) {
        for (int base = 0; base < count; base++) {
            open(9);
            starts.add((long) log.size());
            open(9);
            millis += HOUR;
        }
    }

    private Findings search(long floorZxid) throws IOException {
        return BackwardSearch.run(ZnodePath.of("/app"), starts, floorZxid, (after, sink) -> {
            read.add(after);
            log.subList((int) after, log.size()).forEach(sink);
            return after > holeAfter;
        });
    }

    @Test
    void itReadsNoFurtherBackThanTheDeletion() throws IOException {
        quietBases(20);
        delete(1, "/app");
        quietBases(1);

        assertThat(search(History.NO_FLOOR).deletion().firstZxid()).isEqualTo(41);
        assertThat(read).containsExactly(42L, 39L);
    }

    @Test
    void norThanAGivenPoint() throws IOException {
        quietBases(20);

        assertThat(search(38).deletion()).isNull();
        assertThat(read).containsExactly(39L, 37L);
    }

    @Test
    void aDeletionThatWasCutShortJustBeforeASnapshotIsPartOfTheOneThatFinishedIt() throws IOException {
        quietBases(2);
        for (int child = 0; child < DeletionSearch.BULK; child++) {
            delete(1, "/app/" + child);
        }
        starts.add((long) log.size());
        open(2);
        delete(2, "/app/last");
        delete(2, "/app");

        assertThat(search(History.NO_FLOOR).deletion().beforeZxid()).isEqualTo(4);
    }

    @Test
    void whatIsBeforeAHoleDoesNotCount() throws IOException {
        delete(1, "/app");
        quietBases(6);
        holeAfter = 5;
        assertThat(search(History.NO_FLOOR).firstZxid()).isEqualTo(7);

        holeAfter = log.size();
        assertThat(search(History.NO_FLOOR)).isNull();
    }
}
