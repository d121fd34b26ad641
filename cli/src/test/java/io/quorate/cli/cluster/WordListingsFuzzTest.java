package io.quorate.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import com.code_intelligence.jazzer.junit.FuzzTest;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** Whatever a node answers, reading its listings throws nothing. */
@Tag("fuzz")
class WordListingsFuzzTest {
    private static final List<String> PIECES = List.of(
            " /10.0.0.7:",
            " /[::1]:",
            "51234",
            "[1](queued=0,recved=",
            ",sent=1",
            ",sid=0x",
            ",lop=PING,est=",
            ",to=",
            ")\n",
            "ephemeral nodes dump:\n",
            "Connections dump:",
            "0x1:\n",
            "\t/path\n",
            "99999999999");

    @FuzzTest(maxDuration = "20s")
    void readsAnyText(FuzzedDataProvider data) {
        StringBuilder text = new StringBuilder();
        while (data.remainingBytes() > 0) {
            text.append(data.consumeBoolean() ? data.pickValue(PIECES) : data.consumeString(4));
        }
        assertThat(WordListings.connections(text.toString())).allMatch(connection -> connection.requests() >= 0);
        WordListings.Dump dump = WordListings.dump(text.toString());
        assertThat(dump.sessions().containsAll(dump.ephemerals().keySet())).isTrue();
    }
}
