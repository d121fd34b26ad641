package io.quorate.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.quorate.wire.WireReader;
import io.quorate.wire.WireWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FramesTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFrameArrivesWithItsLastByteHoweverTheStreamIsCut(boolean whole) {
        Random random = new Random(1);
        WireWriter stream = new WireWriter();
        List<byte[]> sent = new ArrayList<>();
        List<Integer> ends = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            byte[] frame = new byte[random.nextInt(1 << random.nextInt(18))];
            random.nextBytes(frame);
            sent.add(frame);
            ends.add(stream.writeBuffer(frame).size());
        }
        List<byte[]> received = new ArrayList<>();
        Frames.Receiver receiver = new Frames.Receiver() {
            @Override
            public void frame(WireReader in) {
                received.add(Arrays.copyOfRange(in.array(), in.position(), in.position() + in.remaining()));
            }

            @Override
            public boolean needsWholeFrames() {
                return whole;
            }
        };

        Frames frames = new Frames();
        for (int at = 0; at < stream.size(); ) {
            int length = Math.min(stream.size() - at, 1 + random.nextInt(1 << random.nextInt(17)));
            frames.feed(Unpooled.wrappedBuffer(stream.array(), at, length), receiver);
            int arrived = at + length;
            assertThat(received)
                    .hasSize((int) ends.stream().filter(end -> end <= arrived).count());
            at = arrived;
        }

        for (int i = 0; i < sent.size(); i++) {
            int least = whole ? sent.get(i).length : Math.min(Frames.HEAD_BYTES, sent.get(i).length);
            assertThat(received.get(i)).hasSizeGreaterThanOrEqualTo(least);
            assertThat(received.get(i)).isEqualTo(Arrays.copyOf(sent.get(i), received.get(i).length));
        }
    }
}
