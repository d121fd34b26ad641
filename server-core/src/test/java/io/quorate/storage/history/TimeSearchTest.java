package io.quorate.storage.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.wire.Zxid;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimeSearchTest {
    /** The transactions have the zxids 1, 2 and so on. */
    private static TimeSearch.Place find(long time, boolean fromTheBeginning, long... stamps) throws IOException {
        TimeSearch search = new TimeSearch(time, fromTheBeginning);
        for (int index = 0; index < stamps.length; index++) {
            search.accept(index + 1, stamps[index]);
        }
        return search.finish();
    }

    @Test
    void aTimeThatCameTwiceIsNamedWithBothZxids() {
        assertThatThrownBy(() -> find(2500, false, 1000, 2000, 3000, 1500, 2500, 3500))
                .hasMessage("1970-01-01T00:00:02.500Z is ambiguous, because at 0x4 the leader's clock went back from"
                        + " 1970-01-01T00:00:03Z to 1970-01-01T00:00:01.500Z. Give a zxid instead. It may mean"
                        + " 0x2 (stamped 1970-01-01T00:00:02Z; the next is stamped 1970-01-01T00:00:03Z), or"
                        + " 0x5 (stamped 1970-01-01T00:00:02.500Z; the next is stamped 1970-01-01T00:00:03.500Z)");
    }

    @Test
    void oneOfTheMeaningsMayLieBeforeTheLogsOrAtTheirEnd() {
        assertThatThrownBy(() -> find(20, false, 30, 10))
                .hasMessageContainingAll("ambiguous", "a point before the logs begin", "0x2 (", "it is the last");
        assertThatThrownBy(() -> find(20, false, 30, 40)).isInstanceOf(OutOfReachException.class);
        assertThatThrownBy(() -> find(20, false)).isInstanceOf(OutOfReachException.class);
    }

    @Test
    void aClockThatKeepsJumpingGivesAShortMessage() {
        long[] stamps =
                IntStream.range(0, 2000).mapToLong(index -> index % 2 * 10L).toArray();
        assertThatThrownBy(() -> find(5, true, stamps)).hasMessageEndingWith(", or one of 992 later points");
    }

    @Test
    void aTimeIsTakenExactlyIfItDividesTheHistoryInTwo() throws IOException {
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 2000; round++) {
            long[] stamps = new long[random.nextInt(12)];
            Arrays.setAll(stamps, index -> (index == 0 ? 100 : stamps[index - 1]) + random.nextInt(-6, 10));
            long time = random.nextInt(95, 125);
            long early = Arrays.stream(stamps).takeWhile(stamp -> stamp <= time).count();
            if (Arrays.stream(stamps).skip(early).allMatch(stamp -> stamp > time)) {
                assertThat(find(time, true, stamps))
                        .isEqualTo(new TimeSearch.Place(early, early == stamps.length ? Long.MAX_VALUE : early + 1));
            } else {
                refused++;
                assertThatThrownBy(() -> find(time, true, stamps))
                        .hasMessageContainingAll("ambiguous", "mean " + Zxid.hex(early));
            }
        }
        assertThat(refused).isBetween(100, 1900);
    }
}
