package io.quorate.net;

import io.quorate.wire.WireWriter;
import java.util.ArrayDeque;

/** The arrays that a loop's links share, so that an idle link owns none and a busy one allocates none. */
final class Buffers {
    private static final int MAX_SPARE_BYTES = 16 << 20;
    private static final int MAX_SPARE_COUNT = 4096;
    private static final int MAX_KEPT_ARRAY_BYTES = 4 << 20;

    /** Holds one link's input for the length of one callback. */
    final WireWriter scratch = new WireWriter(4096);

    final SharedReadBuffer clientReads = new SharedReadBuffer(128 << 10);
    final SharedReadBuffer peerReads = new SharedReadBuffer(512 << 10);

    private final ArrayDeque<WireWriter> spare = new ArrayDeque<>();
    private int spareBytes;

    WireWriter take() {
        WireWriter writer = spare.pollLast();
        if (writer == null) {
            return new WireWriter();
        }
        spareBytes -= writer.array().length;
        return writer;
    }

    void giveBack(WireWriter writer) {
        int capacity = writer.array().length;
        if (capacity <= MAX_KEPT_ARRAY_BYTES
                && spareBytes + capacity <= MAX_SPARE_BYTES
                && spare.size() < MAX_SPARE_COUNT) {
            writer.truncate(0);
            spare.addLast(writer);
            spareBytes += capacity;
        }
    }
}
