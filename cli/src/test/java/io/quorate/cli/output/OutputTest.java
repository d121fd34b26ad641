package io.quorate.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OutputTest {
    enum Kind {
        WRONG_PEER
    }

    record Part(int size) {}

    @SuppressWarnings("ArrayRecordComponent")
    record Sample(
            String zebra, Kind kind, Long absent, Instant time, byte[] data, List<Part> parts, Map<Long, Kind> byId)
            implements Result {
        @Override
        public void print(Page page) {}

        public boolean isDerived() {
            return true;
        }
    }

    @Test
    void jsonHasExactlyTheComponentsInOrder() {
        Sample sample = new Sample(
                "\u009b",
                Kind.WRONG_PEER,
                null,
                Instant.EPOCH,
                "hi".getBytes(UTF_8),
                List.of(new Part(1)),
                Map.of(1L, Kind.WRONG_PEER));
        assertThat(Json.write(sample))
                .isEqualTo("{\"zebra\":\"\\u009B\",\"kind\":\"wrong-peer\",\"absent\":null,"
                        + "\"time\":\"1970-01-01T00:00:00Z\",\"data\":\"aGk=\",\"parts\":[{\"size\":1}],"
                        + "\"byId\":{\"1\":\"wrong-peer\"}}");
    }

    @Test
    void tablesAlignAndKeepControlCharactersOut() {
        Page page = new Page(false)
                .table("ID", "NAME", "NOTE")
                .row(100, "a\033[2J\nb", "")
                .row(null, Kind.WRONG_PEER, "x")
                .end();
        assertThat(page.toString().lines())
                .containsExactly("ID   NAME           NOTE", "100  a\\u001b[2J\\nb", "-    wrong-peer     x");
    }

    @Test
    void quantitiesReadNaturally() {
        assertThat(Text.number(-123456)).isEqualTo("-123,456");
        assertThat(Text.bytes(1536)).isEqualTo("1.5 KiB");
        assertThat(Text.duration(Duration.ofMillis(2540))).isEqualTo("2.5 s");
        assertThat(Text.duration(Duration.ofSeconds(250))).isEqualTo("4m 10s");
    }

    @Test
    void aClosedPipeIsQuietAndAFullDiskIsNot() {
        assertThatThrownBy(() -> failingWith("Broken pipe").write(new byte[1])).isInstanceOf(ClosedPipeException.class);
        assertThatThrownBy(() -> failingWith("No space left on device").write(new byte[1]))
                .isInstanceOf(CliException.class)
                .hasMessageContaining("No space");
    }

    private static Console failingWith(String message) {
        OutputStream out = new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                throw new IOException(message);
            }
        };
        return new Console(InputStream.nullInputStream(), out, OutputStream.nullOutputStream(), false, false);
    }
}
